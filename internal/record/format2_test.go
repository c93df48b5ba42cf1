package record_test

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

func frozenFormatTwo() record.Record {
	relation := object.Between(object.Endpoint{Application: "db", Name: "sql"}, object.Endpoint{Application: "web", Name: "backend"})
	return record.Record{
		Mappings:   map[string][]record.Mapping{"0": {{ID: "0", Machine: "4", Applications: []string{"db"}, Created: true}}},
		Directives: map[string]string{"4": "zone=az1"},
		Deployments: map[string]record.Deployment{"shop": {
			Name: "shop", Applications: []string{"db", "web"}, Relations: []object.Relation{relation}, Secrets: []string{"db-users"},
			Charms: map[string]string{"db": "mysql", "web": "wordpress"},
		}, "blog": {
			Name: "blog", Saas: []string{"logs"}, SaasURLs: map[string]string{"logs": "admin/cos.loki"},
		}},
		Sources: []record.Sources{
			{Deployment: "shop", List: []record.Source{{
				Kind: record.Overlay, Name: "ha.yaml", Objects: []object.Object{object.Application("web"), relation.Object()}, UnitCounts: []string{"db"},
			}}},
			{Applications: []string{"kafka"}, List: []record.Source{{Kind: record.Variable, Name: "brokers", UnitCounts: []string{"kafka"}}}},
		},
		Sensitive: map[string]record.Sensitive{"web": {Application: "web", Options: []string{"cert"}, Annotations: []string{"note"}}},
		Intents: []record.Intent{{
			Applications: []string{"db", "web"}, Run: "k3j2", Seen: []string{"4"}, Units: map[string]int{"web": 3}, Answered: true,
			Requests: []record.Request{{Base: "ubuntu@22.04", Directive: "node-9", BundleMachine: "1"}, {Base: "ubuntu@22.04", Application: "web", Machine: "6"}},
		}},
		Leases: []record.Lease{{
			ID: "k3j2-1", Run: "k3j2", User: "admin", Host: "bastion", PID: 4242, Expires: time.Date(2026, time.December, 25, 20, 0, 50, 0, time.UTC),
		}},
	}
}

func TestFormatTwoStaysReadable(t *testing.T) {
	if diff := cmp.Diff(frozenFormatTwo(), parseRecord(t, fixture(t, "record-v2.yaml")), cmpopts.EquateEmpty()); diff != "" {
		t.Error(diff)
	}
}

func TestFormatTwoIsWrittenAsItWasFrozen(t *testing.T) {
	r := frozenFormatTwo()
	written := r.Annotations()
	written[r.Leases[0].Key()] = r.Leases[0].Value()
	if diff := cmp.Diff(fixture(t, "record-v2.yaml"), written); diff != "" {
		t.Error(diff)
	}
}

func TestLeaseIsOutsideThePrefixThatTheFirstReleaseReads(t *testing.T) {
	if key := frozenFormatTwo().Leases[0].Key(); strings.HasPrefix(key, "bundler-") {
		t.Errorf("the first release would call %s a damaged entry", key)
	}
}

func TestLeaseThatCannotBeReadHasExpired(t *testing.T) {
	r := parseRecord(t, map[string]string{"lease-bundler-x": `{"expires":"2999-01-01T00:00:00Z","pid":"one"}`})
	if diff := cmp.Diff([]record.Lease{{ID: "x"}}, r.Leases); diff != "" || len(r.Damaged) > 0 {
		t.Errorf("damaged: %v\n%s", r.Damaged, diff)
	}
}

func TestDamagedEntryIsErasedOnlyWhenItIsDropped(t *testing.T) {
	r := parseRecord(t, map[string]string{"bundler-deployment-shop": "{"})
	if diff := cmp.Diff([]record.DamagedEntry{{Key: "bundler-deployment-shop", Kind: record.DeploymentEntry}}, r.Damaged); diff != "" {
		t.Error(diff)
	}
	if patch := r.Patch(r.Clone()); len(patch) > 0 {
		t.Errorf("a record that is left alone has the patch %v", patch)
	}
	if diff := cmp.Diff(map[string]string{"bundler-deployment-shop": ""}, r.Patch(record.Record{})); diff != "" {
		t.Error(diff)
	}
}
