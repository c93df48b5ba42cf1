package facades_test

import (
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

func TestAReaderSeesAProxyInUnitsInfoOnEachRelease(t *testing.T) {
	for _, release := range []string{"3.1", "3.3", "3.5", "3.6.0", "3.6"} {
		t.Run(release, func(t *testing.T) {
			s := newSiteOf(t, release, state.Machines)
			admin, ctl := s.as(state.Admin)
			admin.deployDB()
			ctl.expect("ApplicationOffers.Offer", dbOffer, succeeded)
			s.ok(s.model.Do(func(st *state.State) error {
				web := state.Endpoint{Application: "web", Relation: charm.Relation{Name: "data", Role: charm.Requirer}}
				st.SetConsumers(st.Offers["pg"], "other", []state.Consumer{{ModelUUID: "other", Endpoint: web, Units: []int{3}, OfferEndpoint: "sql"}}, false)
				return nil
			}))
			c, _ := s.as(state.Read)
			c.expect("Application.UnitsInfo", dbTag, `"tag":"unit-db-0"`, `"password":"relation-secret"`, `/3":{"InScope":true`,
				`"relation-id":0,"endpoint":"sql","related-endpoint":"data","cross-model":true`)
			c.expect("Application.UnitsInfo", `{"entities":[{"tag":"unit-db-9"},{"tag":"machine-0"},{"tag":"unit-db-0"}]}`,
				`{"message":"unit \"db/9\" not found","code":"not found"}`, "neither unit nor application", `"tag":"unit-db-0"`)
			c.expect("Client.FullStatus", `{}`, `"remote-applications":null`, `"offers":null,"relations":null`, `"life":"","relations":null`)
		})
	}
}
