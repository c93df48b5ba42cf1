package agents

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

const (
	providesSQL = "provides: {db: sql}"
	requiresSQL = "requires: {db: sql}"
)

type options = map[string]string

// inLab runs a test in a model that has one started machine, 0.
func inLab(t *testing.T, test func(world)) {
	inWorld(t, state.Machines, func(w world) {
		_, err := w.AddMachine(origin.Base, Instance{})
		w.ok(err)
		test(w)
	})
}

// deployScripted puts a unit of a scripted charm on machine 0, and settles.
func (w world) deployScripted(name, metadata string, settings options) {
	url := w.upload(name, "tags: ["+ScriptedTag+"], "+metadata)
	w.ok(w.model.Deploy(state.Deployment{
		Name: name, CharmURL: url, Origin: origin, NumUnits: 1, Settings: state.Input{Strings: settings},
		Placements: []state.Placement{{Scope: state.MachineScope, Directive: "0"}},
	}))
	w.Settle()
}

func (w world) configure(name string, settings options) {
	w.write(func(s *state.State) error { return s.Configure(s.Applications[name], state.Input{Strings: settings}) })
}

func (w world) destroy(name string, how state.Removal) {
	w.write(func(s *state.State) error { return s.DestroyApplication(s.Applications[name], how) })
	w.Settle()
}

func (w world) equal(got, want any) {
	w.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		w.Errorf("got %v, want %v", got, want)
	}
}

// logged returns, for a unit on machine 0, one field of the lines that have an event.
func (w world) logged(unit, event string, field int) string {
	lines, err := w.HookLog("0")
	w.ok(err)
	var found []string
	for _, line := range lines {
		if fields := strings.Fields(line); fields[1] == unit && fields[3] == event && field < len(fields) {
			found = append(found, fields[field])
		}
	}
	return strings.Join(found, " ")
}

func (w world) hooks(unit, event string) string { return w.logged(unit, event, 2) }

// shown returns a unit's agent and workload as a client sees them.
func (w world) shown(name string) (agent, workload state.Status) {
	w.ok(w.model.Do(func(s *state.State) error {
		unit, err := s.Unit(name)
		if err == nil {
			agent, workload = s.UnitStatuses(unit)
		}
		return err
	}))
	return agent, workload
}

func (w world) expectAgent(name, want string) {
	w.Helper()
	agent, _ := w.shown(name)
	w.equal(strings.TrimSpace(string(agent.Value)+" "+agent.Message), want)
}

func (w world) expectNoTimer() {
	w.Helper()
	time.Sleep(time.Second)
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.alarm != nil {
		w.Error("the model still has a timer")
	}
}

func TestAUnitRunsEachHookOfItsLifeInOrder(t *testing.T) {
	inLab(t, func(w world) {
		w.deployScripted("db", providesSQL, nil)
		w.deployScripted("web", requiresSQL, nil)
		w.relate("web", "db")
		w.Settle()
		w.destroy("web", state.Removal{})
		related := "install leader-elected config-changed start db-relation-created db-relation-joined db-relation-changed db-relation-departed db-relation-broken"
		w.equal(w.hooks("db/0", "done"), related)
		w.equal(w.hooks("web/0", "done"), related+" stop remove")
		w.expectNoTimer()
	})
}

func TestAHookTakesItsTime(t *testing.T) {
	inLab(t, func(w world) {
		w.deployScripted("a", "", nil)
		w.SetHookTime(time.Minute)
		w.configure("a", options{"title": "new"})
		time.Sleep(time.Minute)
		w.expectAgent("a/0", "executing running config-changed hook")
		time.Sleep(time.Second)
		w.expectAgent("a/0", "idle")
	})
}

func TestAUnitThatAwaitsItsTurnLooksIdle(t *testing.T) {
	inLab(t, func(w world) {
		w.deployScripted("a", "", nil)
		before, _ := w.shown("a/0")
		w.deployScripted("slow", "", options{"sleep": "start"})
		w.deployScripted("new", "", nil)
		w.configure("a", options{"title": "queued"})
		w.expectNoTimer()
		after, _ := w.shown("a/0")
		w.equal(after, before)
		w.expect("0 started", "a/0 idle r0", "new/0 allocating r0", "slow/0 executing r0")
		w.ok(w.SetWoken("node-0", true))
		w.Settle()
		w.equal(w.logged("a/0", "done", 5), "title= title= title= title= title=queued")
	})
}

func TestSettleDoesNotCutASleepShort(t *testing.T) {
	inLab(t, func(w world) {
		w.deployScripted("a", "", options{"sleep": "install:3"})
		time.Sleep(2 * time.Second)
		w.Settle()
		w.expectAgent("a/0", "executing running install hook")
		time.Sleep(2 * time.Second)
		w.expectAgent("a/0", "idle")
	})
}

func TestRetriesComeTwiceAsLateEachTime(t *testing.T) {
	inLab(t, func(w world) {
		w.deployScripted("a", "", options{"fail": "config-changed"})
		time.Sleep(time.Second)
		for i, seconds := range []int{5, 10, 20, 40, 80, 160, 300, 300} {
			time.Sleep(time.Duration(seconds-2) * time.Second)
			w.equal(len(strings.Fields(w.hooks("a/0", "failed"))), i+1)
			time.Sleep(2 * time.Second)
			w.equal(len(strings.Fields(w.hooks("a/0", "failed"))), i+2)
		}
		w.configure("a", options{"fail": ""})
		w.Settle()
		w.expect("0 started", "a/0 error r0")
		time.Sleep(longestRetry)
		w.equal(w.hooks("a/0", "done"), "install leader-elected config-changed start")
	})
}

func TestAFailedStopKeepsItsApplication(t *testing.T) {
	resolve := func(how state.Resolution) func(world) {
		return func(w world) { w.onUnit("a/0", func(_ *state.State, u *state.Unit) error { return u.Resolve(how) }) }
	}
	for done, mend := range map[string]func(world){
		"start stop remove": resolve(state.RetryHook),
		"start remove":      resolve(state.SkipHook),
		"start":             func(w world) { w.destroy("a", state.Removal{Force: true}) },
	} {
		inLab(t, func(w world) {
			w.write(func(s *state.State) error { return s.SetConfig(state.Settings{"automatically-retry-hooks": false}) })
			w.deployScripted("a", "", options{"fail": "stop:1"})
			w.destroy("a", state.Removal{})
			w.expectNoTimer()
			_, workload := w.shown("a/0")
			w.equal(workload.Message, `hook failed: "stop"`)
			mend(w)
			w.Settle()
			w.expect()
			w.equal(w.hooks("a/0", "done"), "install leader-elected config-changed "+done)
		})
	}
}

func TestForceFreesTheTurnOfAHeldHook(t *testing.T) {
	inLab(t, func(w world) {
		w.deployScripted("a", "", options{"sleep": "install"})
		w.deployScripted("b", "", nil)
		w.destroy("a", state.Removal{Force: true})
		w.expect("0 started", "b/0 idle r0")
	})
}

func TestADyingRelationStaysUntilItsHooksHaveRun(t *testing.T) {
	inLab(t, func(w world) {
		w.deployScripted("db", providesSQL, nil)
		w.deployScripted("web", requiresSQL, options{"sleep": "db-relation-broken"})
		w.relate("web", "db")
		w.Settle()
		w.write(func(s *state.State) error { s.DestroyRelation(s.Relations[0]); return nil })
		w.Settle()
		w.equal(w.relationStatus(), "joined")
		err := w.model.Do(func(s *state.State) error { _, err := s.AddRelation([]string{"web", "db"}); return err })
		w.equal(strings.HasSuffix(fmt.Sprint(err), "is dying, but not yet removed"), true)
		w.ok(w.SetWoken("0", true))
		w.Settle()
		w.relate("web", "db")
	})
}

func TestAUnitInErrorKeepsItsOldCharm(t *testing.T) {
	inLab(t, func(w world) {
		w.deployScripted("a", "", options{"fail": "start:1"})
		url := w.upload("a", "tags: ["+ScriptedTag+"]")
		w.write(func(s *state.State) error {
			return s.SetCharm(s.Applications["a"], state.Refresh{CharmURL: url, Origin: origin})
		})
		w.Settle()
		w.expect("0 started", "a/0 error r0")
		time.Sleep(2 * firstRetry)
		w.expect("0 started", "a/0 idle r1")
		w.equal(w.hooks("a/0", "done"), "install leader-elected config-changed start upgrade-charm config-changed")
	})
}

func TestOnlySecretChangedReadsTheLatestRevision(t *testing.T) {
	word := func(text string) state.SecretChange {
		return state.SecretChange{Data: map[string]string{"word": base64.StdEncoding.EncodeToString([]byte(text))}}
	}
	inLab(t, func(w world) {
		w.deployScripted("a", "", nil)
		secret, err := state.Get(w.model, func(s *state.State) (*state.Secret, error) { return s.CreateSecret(word("one")) })
		w.ok(err)
		w.configure("a", options{"secret": secret.URI()})
		w.Settle()
		w.write(func(s *state.State) error { return s.GrantSecret(secret, "a") })
		w.configure("a", options{"title": "granted"})
		w.Settle()
		w.write(func(s *state.State) error { return s.UpdateSecret(secret, word("two")) })
		w.configure("a", options{"title": "rotated"})
		w.Settle()
		w.equal(w.logged("a/0", "done", 6), "secret=unreadable secret=one secret=one secret=two")
	})
}

func TestAHaltedAgentDoesNothing(t *testing.T) {
	for process, want := range map[Process]string{Frozen: "idle", Stopped: "lost agent is not communicating with the server"} {
		inLab(t, func(w world) {
			w.deployScripted("a", "", nil)
			w.ok(w.SetProcess("0", process, false))
			w.destroy("a", state.Removal{})
			w.expectAgent("a/0", want)
			w.ok(w.SetProcess("0", Running, false))
			w.Settle()
			w.expect()
		})
	}
}

func TestEachPodHasItsOwnTurn(t *testing.T) {
	inWorld(t, state.Kubernetes, func(w world) {
		w.SetHookTime(time.Minute)
		w.deploy("a", 2, "")
		time.Sleep(time.Second)
		w.expect("a/0 executing r0", "a/1 executing r0")
	})
}

func TestACrowdedMachineIsSoonIdle(t *testing.T) {
	inLab(t, func(w world) {
		w.deploy("a", 0, "peers: {ring: ring}")
		for range 100 {
			_, err := w.model.AddUnits("a", 1, []state.Placement{{Scope: state.MachineScope, Directive: "0"}})
			w.ok(err)
		}
		w.Wake()
		time.Sleep(time.Second)
		w.expectNoTimer()
		w.expectAgent("a/99", "idle")
	})
}
