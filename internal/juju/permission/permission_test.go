package permission_test

import (
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/juju/permission"
)

func TestOfferAccessRisesFromReadToAdmin(t *testing.T) {
	rising := []permission.Access{"", "read", "consume", "admin"}
	for i, a := range rising {
		if err := permission.ValidateOfferAccess(a); (err == nil) != (a != "") {
			t.Errorf("%q: got error %v", a, err)
		}
		for j, b := range rising {
			if got := a.GreaterOfferAccessThan(b); got != (i > j) {
				t.Errorf("%q is greater than %q: got %t", a, b, got)
			}
		}
	}
	if permission.ValidateOfferAccess("superuser") == nil {
		t.Error("a controller's level is taken for an offer's")
	}
}
