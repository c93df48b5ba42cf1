package agents

import (
	"testing"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

var forced = state.Removal{Force: true, Grace: true}

// withHostDown runs a test in which machine 0 and its container are stopped. The machine
// has the unit a/0, and the container b/0.
func withHostDown(t *testing.T, removalJobs bool, test func(world)) {
	inLab(t, func(w world) {
		w.write(func(s *state.State) error { s.Rules.RemovalJobs = removalJobs; return nil })
		w.deployScripted("a", providesSQL, nil)
		w.ok(w.model.Deploy(state.Deployment{
			Name: "b", CharmURL: w.upload("b", requiresSQL), Origin: origin, NumUnits: 1,
			Placements: []state.Placement{{Scope: "lxd", Directive: "0"}},
		}))
		w.relate("a", "b")
		w.Settle()
		w.ok(w.SetProcess("0", Stopped, true))
		test(w)
	})
}

func (w world) destroyUnit(name string, how state.Removal) {
	w.onUnit(name, func(s *state.State, u *state.Unit) error { s.DestroyUnit(u, how); return nil })
}

func (w world) destroyMachine(id string, how state.Removal) {
	w.write(func(s *state.State) error {
		m, err := s.Machine(id)
		w.ok(err)
		return s.DestroyMachine(m, how)
	})
}

func (w world) expectLives(want string) {
	w.Helper()
	got, _ := state.Get(w.model, func(s *state.State) (lives []state.Life, _ error) {
		for _, m := range s.Machines {
			lives = append(lives, m.Life)
		}
		return lives, nil
	})
	w.equal(got, want)
}

func TestOnlyForceClearsAHostThatIsDown(t *testing.T) {
	for _, removalJobs := range []bool{false, true} {
		withHostDown(t, removalJobs, func(w world) {
			w.destroyUnit("a/0", state.Removal{})
			w.destroyUnit("b/0", state.Removal{})
			w.Settle()
			w.expect("0 started", "0/lxd/0 started", "a/0 idle r0", "b/0 idle r0")

			w.destroyUnit("a/0", forced)
			w.destroyUnit("b/0", forced)
			w.Settle()
			w.expectLives("[alive]") // It had a container when its own unit went.

			w.destroyMachine("0", state.Removal{})
			w.Settle()
			w.expectLives("[dying]")
			w.destroyMachine("0", forced)
			w.Settle()
			w.expect()
		})
	}
}

func TestAForcedContainerIsDeadUntilTheGraceEnds(t *testing.T) {
	withHostDown(t, false, func(w world) {
		w.destroyUnit("b/0", forced)
		time.Sleep(defaultLag / 2)
		w.expectLives("[alive alive]")
		time.Sleep(defaultLag)
		w.expectLives("[alive dead]")
		time.Sleep(defaultLag)
		w.expectLives("[alive]")
	})
}

func TestAForcedHostTakesAllThatIsOnIt(t *testing.T) {
	for removalJobs, soon := range map[bool]string{false: "[]", true: "[dying dying]"} {
		withHostDown(t, removalJobs, func(w world) {
			w.destroyMachine("0", forced)
			time.Sleep(defaultLag / 2)
			w.expectLives(soon)
			w.Settle()
			w.expect()
		})
	}
}

func TestAGraceLetsAWorkingAgentRunItsLastHooks(t *testing.T) {
	inLab(t, func(w world) {
		w.deployScripted("a", "", nil)
		w.destroyUnit("a/0", forced)
		w.Settle()
		w.expect()
		w.equal(w.hooks("a/0", "done"), "install leader-elected config-changed start stop remove")
	})
}
