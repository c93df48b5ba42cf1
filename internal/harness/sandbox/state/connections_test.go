package state

import "testing"

func offerOnly(endpoint string) OfferArgs {
	return OfferArgs{Name: "shared", Application: "db", Endpoints: map[string]string{endpoint: endpoint}}
}

func consumer(relationID int, units ...int) Consumer {
	return Consumer{ModelUUID: "other", RelationID: relationID, OfferEndpoint: "sql", Units: units}
}

// migrated has an offer of db, which has no units, with one forgotten connection.
func migrated(t *testing.T, c Consumer) (fixture, *Offer) {
	f := newFixture(t, Machines)
	f.app("db", "provides: {sql: mysql, metrics: metrics}")
	f.ok(f.Offer(offerOnly("sql")))
	offer := f.Offers["shared"]
	f.SetConsumers(offer, "other", []Consumer{c}, false)
	f.ForgetConnections()
	return f, offer
}

func TestOnlyLaterConnectionsCountAfterAMigration(t *testing.T) {
	f, offer := migrated(t, consumer(7, 0))
	f.SetConsumers(offer, "other", []Consumer{consumer(7, 0), consumer(8, 0)}, false)
	f.equal([]int{len(f.Connections), len(f.ConnectionsOf(offer)), f.ConnectionsOf(offer)[0].Relation.ID}, []int{2, 1, 1})
	f.refused(f.RemoveOffer(offer, false), "", "offer has 1 relation")
	f.refused(f.DestroyApplication(offer.Application, Removal{}), "", "used by 2 consumers")
	f.ok(f.RemoveOffer(offer, true))
	f.equal([]int{len(f.Connections), f.Connections[0].Relation.ID}, []int{1, 0})
}

func TestAForgottenConnectionProtectsNothing(t *testing.T) {
	for _, force := range []bool{false, true} {
		f, offer := migrated(t, consumer(0, 0))
		f.ok(f.Offer(offerOnly("metrics")))
		f.ok(f.RemoveOffer(offer, force))
		f.equal(len(f.Connections), 1)

		f, offer = migrated(t, consumer(0, 0))
		f.ok(f.DestroyApplication(offer.Application, Removal{Force: force}))
		f.equal([]int{len(f.Applications), len(f.Offers), len(f.Connections)}, []int{0, 0, 0})
	}
}

func TestAForgottenRelationWithNoUnitsKeepsItsApplication(t *testing.T) {
	f, offer := migrated(t, consumer(0))
	f.refused(f.DestroyApplication(offer.Application, Removal{Force: true}), NotSupported, "state changing too quickly")
	f.unit(offer.Application, nil)
	f.ok(f.DestroyApplication(offer.Application, Removal{}))
}
