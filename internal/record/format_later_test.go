package record_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

func TestLaterFormatsAreReadAndWrittenAsTheyWereFrozen(t *testing.T) {
	for name, frozen := range map[string]record.Record{
		"record-v3.yaml": {Floats: map[string]map[string]string{"db": {"cache-ratio": "0.25"}}},
		"record-v6.yaml": {
			Digests:   map[string]string{"local:db-0": "sha256:0a1b"},
			Originals: map[string]record.Original{"local:db-0": {Name: "db", Revision: 7, Track: "14"}},
		},
		"record-v5.yaml": {
			Deployments: map[string]record.Deployment{"shop": {Name: "shop", Applications: []string{"db"}, Settings: []record.Setting{
				{Setting: object.ModelConfig("juju-https-proxy"), Masked: true},
				{Setting: object.ModelConstraints(), Value: "arch=amd64"},
				{Setting: object.PoolSetting("fast", "provider"), Value: "maas"},
			}}},
			Sensitive: map[string]record.Sensitive{record.TheModel: {Application: record.TheModel, Options: []string{"fast/password", "juju-https-proxy"}}},
		},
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
