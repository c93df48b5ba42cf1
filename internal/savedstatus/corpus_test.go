package savedstatus_test

import (
	"os"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/bundletest"
	"github.com/juju-bundler/juju-bundler/internal/juju/status"
	"github.com/juju-bundler/juju-bundler/internal/savedstatus"
)

func TestSaasStatusIsReadFromRealStatus(t *testing.T) {
	data, err := os.ReadFile(bundletest.CorpusPath(t, "status/sunbeam-machines.json"))
	if err != nil {
		t.Fatal(err)
	}
	s, _, err := savedstatus.Parse("status.json", data, nil)
	if err != nil {
		t.Fatal(err)
	}
	if saas := s.Saas["cert-distributor"]; saas == nil || saas.Status.Value != status.Active {
		t.Errorf("got the saas %+v, want an active one", saas)
	}
}
