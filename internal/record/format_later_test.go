package record_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/juju-bundler/juju-bundler/internal/record"
)

func TestLaterFormatsAreReadAndWrittenAsTheyWereFrozen(t *testing.T) {
	for name, frozen := range map[string]record.Record{
		"record-v3.yaml": {Floats: map[string]map[string]string{"db": {"cache-ratio": "0.25"}}},
		"record-v4.yaml": {Deployments: map[string]record.Deployment{
			"shop": {Name: "shop", Applications: []string{"db"}, Grants: []record.Grant{{Secret: "db-users", Application: "db"}}},
		}},
	} {
		stored := fixture(t, name)
		if diff := cmp.Diff(frozen, parseRecord(t, stored), cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
		if diff := cmp.Diff(stored, frozen.Annotations()); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}
