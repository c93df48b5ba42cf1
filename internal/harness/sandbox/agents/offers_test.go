package agents

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

// acrossModels relates web, in the consumer, to an offer of db.
func acrossModels(t *testing.T, test func(provider, consumer world)) {
	inLab(t, func(provider world) {
		provider.deployScripted("db", providesSQL, nil)
		var offer *state.Offer
		provider.write(func(s *state.State) error {
			err := s.Offer(state.OfferArgs{Name: "db", Application: "db", Endpoints: map[string]string{"db": "db"}})
			offer = s.Offers["db"]
			return err
		})
		consumer := provider.another("second", state.Machines)
		_, err := consumer.AddMachine(origin.Base, Instance{})
		consumer.ok(err)
		consumer.deployScripted("web", requiresSQL, nil)
		consumer.write(func(s *state.State) error {
			return s.Consume(state.Saas{Name: "db", ModelUUID: "first", OfferUUID: offer.UUID, Endpoints: state.Sorted(offer.Endpoints)})
		})
		consumer.relate("web", "db")
		time.Sleep(time.Second)
		test(provider, consumer)
		provider.expectNoTimer()
		consumer.expectNoTimer()
	})
}

func (w world) status(pick func(*state.State) state.Status) string {
	status, err := state.Get(w.model, func(s *state.State) (state.Status, error) { return pick(s), nil })
	w.ok(err)
	return strings.TrimSpace(string(status.Value) + " " + status.Message)
}

func (w world) relationStatus() string {
	return w.status(func(s *state.State) state.Status {
		if len(s.Connections) > 0 {
			return s.Connections[0].Relation.Status
		}
		return s.Relations[0].Status
	})
}

func (w world) saasStatus() string {
	return w.status(func(s *state.State) state.Status { return s.Saas["db"].Status })
}

func TestASaasMirrorsItsOfferWhileItCanReachIt(t *testing.T) {
	acrossModels(t, func(provider, consumer world) {
		consumer.ok(consumer.FailSaas("db", "no route"))
		provider.ok(provider.SetCondition("db", Condition{Workload: state.Blocked, Message: "sealed"}))
		time.Sleep(time.Second)
		consumer.equal(consumer.saasStatus(), "error cannot connect to external controller: no route")
		consumer.equal(consumer.relationStatus(), "joined")
		consumer.ok(consumer.FailSaas("db", ""))
		consumer.equal(consumer.saasStatus(), "blocked sealed")
		provider.ok(provider.SetCondition("db", Condition{}))
		time.Sleep(time.Second)
		consumer.equal(consumer.saasStatus(), "active")
	})
}

func TestUnitsOfBothModelsLeaveASuspendedRelation(t *testing.T) {
	acrossModels(t, func(provider, consumer world) {
		ends := []string{"web", "db"}
		consumer.ok(consumer.SetSuspended(ends, true, ""))
		consumer.equal(consumer.relationStatus(), "suspending suspending after update from remote model")
		time.Sleep(time.Second)
		consumer.equal(consumer.relationStatus(), "suspended suspending after update from remote model")
		provider.equal(provider.relationStatus(), "suspended")
		consumer.expectAgent("web/0", "idle")

		consumer.ok(consumer.SetSuspended(ends, false, ""))
		time.Sleep(time.Second)
		for unit, w := range map[string]world{"db/0": provider, "web/0": consumer} {
			w.equal(w.relationStatus(), "joined")
			_, hooks, _ := strings.Cut(strings.ReplaceAll(w.hooks(unit, "done"), "db-relation-", ""), "start ")
			w.equal(hooks, "created joined changed departed broken created joined changed")
		}
	})
}

func TestARelationFailsInOneModelOnly(t *testing.T) {
	acrossModels(t, func(provider, consumer world) {
		ends := []string{"web", "db"}
		consumer.ok(consumer.FailRelation(ends, "forbidden"))
		time.Sleep(time.Second)
		consumer.equal(consumer.relationStatus(), "error forbidden")
		provider.equal(provider.relationStatus(), "joined")
		consumer.ok(consumer.MendRelation(ends))
		consumer.equal(consumer.relationStatus(), "joined")
	})
}

func TestAnEndedConnectionLingers(t *testing.T) {
	acrossModels(t, func(provider, consumer world) {
		remove := func() string {
			return fmt.Sprint(provider.model.Do(func(s *state.State) error { return s.RemoveOffer(s.Offers["db"], false) }))
		}
		provider.all.lingers.Store(true)
		provider.SetLag(0)
		provider.ok(provider.SetProcess("0", Frozen, false))
		consumer.write(func(s *state.State) error { return s.DestroySaas("db") })
		time.Sleep(time.Hour)
		provider.ok(provider.SetProcess("0", Running, false))
		for !strings.HasSuffix(provider.hooks("db/0", "done"), "broken") {
			time.Sleep(time.Millisecond)
		}
		time.Sleep(gather / 2)
		provider.equal(remove(), `cannot delete application offer "db": offer has 1 relation`)
		time.Sleep(time.Second)
		provider.equal(remove(), "<nil>")
	})
}
