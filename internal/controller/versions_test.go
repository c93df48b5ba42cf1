package controller

import (
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/juju/version"
)

// lacking is a controller that offers every facade but the one named.
type lacking string

func (l lacking) BestFacadeVersion(facade string) int {
	if facade == string(l) {
		return 0
	}
	return 1
}

func (lacking) ServerVersion() (version.Number, bool) { return version.MustParse("5.0.0"), true }

func TestControllerWithoutANeededFacadeIsRefused(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		facade              lacking
		kubernetes, refused bool
	}{
		{"MachineManager", false, true},
		{"MachineManager", true, false},
		{"Application", true, true},
		{"Resources", true, true},
		{"Bundle", false, false},
	} {
		err := checkFacades(test.facade, test.kubernetes)
		if refused := err != nil && strings.Contains(err.Error(), string(test.facade)); refused != test.refused {
			t.Errorf("%+v: got %v", test, err)
		}
	}
}

func TestOnlyALaterSeriesIsUntested(t *testing.T) {
	t.Parallel()
	for number, want := range map[string]bool{"3.6.11": false, "3.6.20": false, "4.0.3": false, "4.1-beta2": false, "4.1.5": false, "4.2-beta1": true, "5.0.0": true} {
		if got := isUntested(version.MustParse(number)); got != want {
			t.Errorf("%s is untested: %t, want %t", number, got, want)
		}
	}
}
