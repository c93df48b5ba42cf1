package agents

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

type models struct {
	byUUID  sync.Map
	lingers atomic.Bool
}

func (all *models) Reach(uuid string) (*state.Model, error) {
	if m, ok := all.byUUID.Load(uuid); ok {
		return m.(*Model).model, nil
	}
	return nil, nil
}

func (all *models) Lingers() bool { return all.lingers.Load() }

func (all *models) wake() {
	for _, m := range all.byUUID.Range {
		m.(*Model).Wake()
	}
}

// A world is a simulated model, in a bubble whose clock moves only when a test sleeps.
type world struct {
	*testing.T
	*Model
	all *models
}

func inWorld(t *testing.T, cloud state.Cloud, test func(world)) {
	synctest.Test(t, func(t *testing.T) { test(world{T: t, all: &models{}}.another("first", cloud)) })
}

func (w world) another(name string, cloud state.Cloud) world {
	m, err := state.NewModel(state.Identity{UUID: name, Name: name, Cloud: cloud}, nil)
	w.ok(err)
	w.Model = Simulate(w.all, m, w.all.wake)
	w.all.byUUID.Store(name, w.Model)
	w.Cleanup(w.Close)
	return w
}

func (w world) ok(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// write changes the model as a client would.
func (w world) write(step func(*state.State) error) {
	w.Helper()
	w.ok(w.model.Do(step))
	w.Wake()
}

var origin = state.Origin{Source: state.Local, Base: value.DefaultBase()}

func (w world) upload(name, metadata string) (url string) {
	meta, err := charm.ParseMeta("{name: " + name + ", " + metadata + "}")
	w.ok(err)
	config, err := charm.ParseConfig("options: {title: {}, fail: {}, sleep: {}, secret: {type: secret}}")
	w.ok(err)
	actions, err := charm.ParseActions(testActions)
	w.ok(err)
	w.write(func(s *state.State) error {
		url = s.AddLocalCharm(value.CharmURL{Schema: value.LocalSchema, Name: name}, &charm.Charm{Meta: meta, Config: config, Actions: actions}).String()
		return nil
	})
	return url
}

func (w world) deploy(name string, units int, metadata string) {
	w.ok(w.model.Deploy(state.Deployment{Name: name, CharmURL: w.upload(name, metadata), Origin: origin, NumUnits: units}))
	w.Wake()
}

func (w world) relate(ends ...string) {
	w.write(func(s *state.State) error { _, err := s.AddRelation(ends); return err })
}

func (w world) onUnit(name string, step func(*state.State, *state.Unit) error) {
	w.write(func(s *state.State) error {
		unit, err := s.Unit(name)
		w.ok(err)
		return step(s, unit)
	})
}

// expect compares a summary of the machines, and then of the units, each of
// which has its agent's status and its charm's revision.
func (w world) expect(want ...string) {
	w.Helper()
	var got []string
	w.ok(w.model.Do(func(s *state.State) error {
		for _, m := range s.Machines {
			got = append(got, fmt.Sprintf("%s %s", m.ID, m.Agent.Value))
		}
		for _, app := range state.Sorted(s.Applications) {
			for _, unit := range app.Units {
				line := fmt.Sprintf("%s %s", unit.Name, unit.Agent.Value)
				if unit.Started() {
					line += fmt.Sprintf(" r%d", unit.Charm.URL.Revision)
				}
				got = append(got, line)
			}
		}
		return nil
	}))
	if !slices.Equal(got, want) {
		w.Errorf("got %q, want %q", strings.Join(got, ", "), strings.Join(want, ", "))
	}
}

func TestAMachineHasNoInstanceUntilTheLagHasPassed(t *testing.T) {
	inWorld(t, state.Machines, func(w world) {
		w.deploy("a", 1, "")
		time.Sleep(defaultLag / 2)
		w.expect("0 pending", "a/0 allocating")
		time.Sleep(defaultLag)
		w.expect("0 started", "a/0 idle r0")
		w.expectNoTimer()
	})
}

func TestAUnitKeepsItsOldCharmForTheLag(t *testing.T) {
	inWorld(t, state.Machines, func(w world) {
		w.deploy("a", 1, "")
		w.Settle()
		url := w.upload("a", "")
		w.write(func(s *state.State) error {
			return s.SetCharm(s.Applications["a"], state.Refresh{CharmURL: url, Origin: origin})
		})
		time.Sleep(defaultLag / 2)
		w.expect("0 started", "a/0 idle r0")
		time.Sleep(defaultLag)
		w.expect("0 started", "a/0 idle r1")
	})
}

func TestAPausedModelDoesNothing(t *testing.T) {
	inWorld(t, state.Machines, func(w world) {
		w.deploy("a", 1, "")
		w.Pause()
		w.write(func(s *state.State) error { return s.DestroyApplication(s.Applications["a"], state.Removal{}) })
		w.Settle()
		w.expect("0 started", "a/0 idle r0")
		w.Resume()
		time.Sleep(2 * gather)
		w.expect()
	})
}

func TestSubordinatesComeAndGoWithTheirRelation(t *testing.T) {
	inWorld(t, state.Machines, func(w world) {
		w.deploy("a", 1, "")
		w.deploy("log", 0, "subordinate: true, requires: {host: {interface: juju-info, scope: container}}")
		w.relate("log", "a")
		w.Settle()
		w.expect("0 started", "a/0 idle r0", "log/0 idle r0")
		w.write(func(s *state.State) error {
			s.DestroyRelation(s.Relations[0])
			return nil
		})
		w.Settle()
		w.expect("0 started", "a/0 idle r0")
	})
}

func TestADyingUnitStaysUntilItsErrorIsResolved(t *testing.T) {
	inWorld(t, state.Machines, func(w world) {
		w.deploy("a", 1, "")
		w.ok(w.SetCondition("a", Condition{Agent: state.Error, Times: 2}))
		w.write(func(s *state.State) error { return s.DestroyApplication(s.Applications["a"], state.Removal{}) })
		for range 2 {
			w.Settle()
			w.expect("0 started", "a/0 error r0")
			w.onUnit("a/0", func(_ *state.State, unit *state.Unit) error { return unit.Resolve(state.RetryHook) })
		}
		w.Settle()
		w.expect()
	})
}

func TestForceDoesNotWaitForAHook(t *testing.T) {
	inWorld(t, state.Machines, func(w world) {
		w.deploy("a", 1, "")
		w.ok(w.SetCondition("a/0", Condition{Agent: state.Executing}))
		w.write(func(s *state.State) error {
			return s.DestroyApplication(s.Applications["a"], state.Removal{Force: true})
		})
		w.Settle()
		w.expect()
	})
}

func TestPodsAreNumberedFromZero(t *testing.T) {
	inWorld(t, state.Kubernetes, func(w world) {
		w.deploy("a", 2, "")
		for _, scale := range []int{1, 2} {
			w.write(func(s *state.State) error { return s.Applications["a"].SetScale(scale) })
			w.Settle()
			w.expect([]string{"a/0 idle r0", "a/1 idle r0"}[:scale]...)
		}
	})
}

func TestAnOfferKnowsOfARelationForAsLongAsItLasts(t *testing.T) {
	inWorld(t, state.Machines, func(provider world) {
		provider.deploy("db", 0, "provides: {sql: mysql}")
		var offer *state.Offer
		provider.write(func(s *state.State) error {
			err := s.Offer(state.OfferArgs{Name: "db", Application: "db", Endpoints: map[string]string{"sql": "sql"}})
			offer = s.Offers["db"]
			return err
		})
		consumer := provider.another("second", state.Machines)
		consumer.deploy("web", 0, "requires: {db: mysql}")
		consumer.write(func(s *state.State) error {
			return s.Consume(state.Saas{Name: "db", ModelUUID: "first", OfferUUID: offer.UUID, Endpoints: state.Sorted(offer.Endpoints)})
		})
		consumer.relate("web", "db")
		consumer.Settle()
		removeOffer := func(s *state.State) error { return s.RemoveOffer(offer, false) }
		if provider.model.Do(removeOffer) == nil {
			provider.Fatal("an offer in use was removed")
		}
		consumer.write(func(s *state.State) error { return s.DestroySaas("db") })
		consumer.Settle()
		provider.write(removeOffer)
	})
}
