package state

import "testing"

func TestRepeatingARelationSaysItExistsEvenWhileItIsDying(t *testing.T) {
	f := newFixture(t, Machines)
	f.unit(f.app("db", providesSQL), nil)
	f.app("web", requiresSQL)
	r := f.relate("db", "web")
	f.equal(r.Key(), "web:db db:sql")
	f.refused(errorOf(f.AddRelation([]string{"web", "db"})), AlreadyExists, "already exists")
	r.Status = NewStatus(Joined, "")
	f.DestroyRelation(r)
	f.refused(errorOf(f.AddRelation([]string{"web", "db"})), AlreadyExists, "dying")
	f.RemoveRelation(r)
	f.equal(f.relate("web", "db").ID, 1)
}

func TestEndpointsAreInferred(t *testing.T) {
	f := newFixture(t, Machines)
	f.app("db", providesSQL)
	f.app("twice", "requires: {a: mysql, b: mysql}")
	f.app("log", subordinate)
	f.app("backup", "subordinate: true, requires: {host: {interface: juju-info, scope: container}, db: mysql}")
	f.equal(f.relate("log", "db").Key(), "log:host db:juju-info")
	f.equal(f.relate("backup", "db").Key(), "backup:db db:sql")
	f.refused(errorOf(f.AddRelation([]string{"twice", "db"})), "", "ambiguous relation")
	f.refused(errorOf(f.AddRelation([]string{"twice:c", "db"})), "", `has no "c" relation`)
	f.refused(errorOf(f.AddRelation([]string{"twice:a", "log"})), "", "no relations found")
}

func TestAnEndpointKeepsToItsLimit(t *testing.T) {
	f := newFixture(t, Machines)
	f.app("db", "provides: {sql: {interface: mysql, limit: 1}}")
	f.app("web", requiresSQL)
	f.app("blog", requiresSQL)
	f.relate("web", "db")
	f.refused(errorOf(f.AddRelation([]string{"blog", "db"})), QuotaExceeded, "limit of 1")
}

func TestASubordinateNeedsABaseInCommon(t *testing.T) {
	f := newFixture(t, Machines)
	f.app("db", "series: [jammy]")
	f.app("log", "series: [noble], "+subordinate)
	f.refused(errorOf(f.AddRelation([]string{"log", "db"})), "", "bases must match")
}

func TestOfferAccess(t *testing.T) {
	f := newFixture(t, Machines)
	f.app("db", providesSQL)
	f.ok(f.Offer(OfferArgs{Name: "shared", Application: "db", Owner: "admin", Endpoints: map[string]string{"sql": "sql"}}))
	offer := f.Offers["shared"]
	f.ok(f.Grant(offer, "ann", Admin))
	f.refused(f.Grant(offer, "ann", Consume), "", "user already has")
	f.ok(offer.Revoke("ann", Admin))
	f.equal(offer.Users, map[string]Access{"admin": Admin, "ann": Consume, Everyone: Read})
	f.ok(offer.Revoke("ann", Read))
	f.refused(offer.Revoke("ann", Read), NotFound, "ann")
}

func TestAnOfferInUseStays(t *testing.T) {
	f := newFixture(t, Machines)
	app := f.app("db", "provides: {sql: mysql, metrics: metrics}")
	only := func(endpoint string) OfferArgs {
		return OfferArgs{Name: "shared", Application: "db", Endpoints: map[string]string{endpoint: endpoint}}
	}
	f.ok(f.Offer(only("sql")))
	offer := f.Offers["shared"]
	f.SetConsumers(offer, "other", []Consumer{{ModelUUID: "other", OfferEndpoint: "sql"}}, false)
	f.refused(f.Offer(only("metrics")), "", `endpoint "sql" has active consumers`)
	f.refused(f.RemoveOffer(offer, false), "", "offer has 1 relation")
	f.refused(f.DestroyApplication(app, Removal{}), "", "used by 1 consumer")
	f.refused(f.DestroyApplication(app, Removal{Force: true}), "", "used by 1 consumer")
	f.SetConsumers(offer, "other", nil, false)
	f.ok(f.DestroyApplication(app, Removal{}))
	f.equal(len(f.Offers), 0)
}

func TestConsumingAgainIsSafeOnlyFromTheSameModel(t *testing.T) {
	f := newFixture(t, Machines)
	f.ok(f.Consume(Saas{Name: "db", ModelUUID: "one"}))
	f.ok(f.Consume(Saas{Name: "db", ModelUUID: "one"}))
	f.refused(f.Consume(Saas{Name: "db", ModelUUID: "two"}), AlreadyExists, "from a different model")
	f.refused(f.model.Deploy(f.deployment("db", "")), AlreadyExists, "saas application with same name")
}
