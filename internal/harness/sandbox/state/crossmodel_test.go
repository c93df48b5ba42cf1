package state

import (
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
)

// consumed returns an application whose endpoint sql has two consumers.
func (f fixture) consumed(metadata string) *Application {
	f.Helper()
	app := f.app("db", metadata)
	f.ok(f.Offer(OfferArgs{Name: "db", Application: "db", Owner: "admin", Endpoints: map[string]string{"sql": "sql"}}))
	f.SetConsumers(f.Offers["db"], "other", []Consumer{consumer(0), consumer(1)}, false)
	return app
}

func TestARefreshHeedsConsumers(t *testing.T) {
	for _, test := range []struct {
		metadata string
		code     Code
		words    string
	}{
		{"", "", "would break relation"},
		{"provides: {sql: pgsql}", "", "would break relation"},
		{"provides: {sql: {interface: mysql, limit: 1}}", QuotaExceeded, "established relations (2)"},
	} {
		f := newFixture(t, Machines)
		f.refused(f.SetCharm(f.consumed(providesSQL), Refresh{CharmURL: f.upload("db", test.metadata), Origin: local}), test.code, test.words)
	}
}

func TestConsumersCountTowardsALimit(t *testing.T) {
	f := newFixture(t, Machines)
	f.consumed("provides: {sql: {interface: mysql, limit: 2}}")
	f.app("web", requiresSQL)
	f.refused(errorOf(f.AddRelation([]string{"web", "db"})), QuotaExceeded, "limit of 2")
}

func saasProviding(name, iface string) Saas {
	return Saas{Name: "db", ModelUUID: "one", Endpoints: []charm.Relation{{Name: name, Role: charm.Provider, Interface: iface, Scope: charm.GlobalScope}}}
}

func TestConsumingAgainOnlyAddsEndpoints(t *testing.T) {
	f := newFixture(t, Machines)
	f.ok(f.Consume(saasProviding("sql", "mysql")))
	f.ok(f.Consume(saasProviding("metrics", "http")))
	f.refused(f.Consume(saasProviding("sql", "pgsql")), "", "conflicting endpoint sql")
	f.equal(len(f.Saas["db"].Endpoints), 2)
}

func TestATerminatedSaasGivesWayOnlyToItsOwnModel(t *testing.T) {
	f := newFixture(t, Machines)
	f.app("web", requiresSQL)
	f.ok(f.Consume(saasProviding("sql", "mysql")))
	f.Saas["db"].Status = NewStatus(Terminated, "")
	f.refused(errorOf(f.AddRelation([]string{"web", "db"})), "", "remote offer db is terminated")
	f.refused(f.Consume(Saas{Name: "db", ModelUUID: "two"}), AlreadyExists, "from a different model")
	f.ok(f.Consume(saasProviding("sql", "mysql")))
	f.relate("web", "db")
}

func TestASubordinateCannotAttachToASaas(t *testing.T) {
	f := newFixture(t, Machines)
	f.app("logger", subordinate)
	f.ok(f.Consume(saasProviding("info", "juju-info")))
	f.refused(errorOf(f.AddRelation([]string{"logger", "db"})), "", "no relations found")
}
