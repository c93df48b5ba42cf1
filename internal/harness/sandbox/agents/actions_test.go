package agents

import (
	"strings"
	"testing"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

// testActions are those of every charm that a test uploads.
const testActions = "{backup: , resume-refresh: }"

func (w world) enqueue(unit, name string) (action *state.Action) {
	w.onUnit(unit, func(s *state.State, u *state.Unit) (err error) {
		action, err = s.Enqueue(s.AddOperation(""), u, name, nil)
		return err
	})
	return action
}

func (w world) expectAction(action *state.Action, want string) {
	w.Helper()
	w.Settle()
	got, _ := state.Get(w.model, func(*state.State) (string, error) { return string(action.Status) + " " + action.Message, nil })
	w.equal(strings.TrimSpace(got), want)
}

func (w world) refresh(name, metadata string) {
	url := w.upload(name, metadata)
	w.write(func(s *state.State) error {
		return s.SetCharm(s.Applications[name], state.Refresh{CharmURL: url, Origin: origin})
	})
}

func (w world) expectLeader(application, want string) {
	w.Helper()
	got, _ := state.Get(w.model, func(s *state.State) (string, error) {
		if leader := s.Applications[application].Leader; leader != nil {
			return leader.Name, nil
		}
		return "", nil
	})
	w.equal(got, want)
}

func TestAnActionTakesItsMachinesTurn(t *testing.T) {
	inLab(t, func(w world) {
		w.deployScripted("a", "", options{"sleep": "backup"})
		w.deployScripted("b", "", options{"fail": "backup:1"})
		first := w.enqueue("a/0", "backup")
		w.expectAction(first, "running")
		w.expectAgent("a/0", "executing running action backup")
		second := w.enqueue("b/0", "backup")
		w.expectAction(second, "pending")
		w.ok(w.SetWoken("0", true))
		w.expectAction(first, "completed")
		w.expectAction(second, "failed backup cannot go on with {}")
		w.expectAgent("b/0", "idle")
		w.expectAction(w.enqueue("b/0", "backup"), "completed")
	})
}

func TestAUnitInErrorRunsActionsAndStaysInError(t *testing.T) {
	for _, hook := range []string{"install", "stop"} {
		inLab(t, func(w world) {
			w.deployScripted("a", "", options{"fail": hook})
			w.destroy("a", state.Removal{})
			w.expectAction(w.enqueue("a/0", "backup"), "completed")
			_, workload := w.shown("a/0")
			w.equal(workload.Message, `hook failed: "`+hook+`"`)
		})
	}
}

func TestAnActionWaitsForInstall(t *testing.T) {
	inLab(t, func(w world) {
		w.Pause()
		w.deployScripted("a", "", nil)
		action := w.enqueue("a/0", "backup")
		w.Resume()
		w.expectAction(action, "completed")
		w.equal(strings.HasPrefix(w.hooks("a/0", "done"), "install action:backup"), true)
	})
}

func TestAnActionGoesAheadOfANewCharm(t *testing.T) {
	inLab(t, func(w world) {
		w.deployScripted("a", "", nil)
		action := w.enqueue("a/0", "backup")
		w.refresh("a", "tags: ["+ScriptedTag+"]")
		w.expectAction(action, "completed")
		w.equal(strings.HasSuffix(w.hooks("a/0", "done"), "action:backup upgrade-charm config-changed"), true)
		w.equal(strings.HasSuffix(w.logged("a/0", "done", 4), "revision=0 revision=1 revision=1"), true)
	})
}

func TestActionsOfAStoppedAgent(t *testing.T) {
	inLab(t, func(w world) {
		w.deployScripted("a", "", options{"sleep": "backup"})
		running := w.enqueue("a/0", "backup")
		w.Settle()
		w.ok(w.SetProcess("0", Stopped, false))
		waiting := w.enqueue("a/0", "resume-refresh")
		w.expectAction(running, "running")
		w.expectAction(waiting, "pending")
		w.ok(w.SetProcess("0", Running, false))
		w.expectAction(running, "failed action terminated")
		w.expectAction(waiting, "completed")
	})
}

func TestAnActionIsAbortedOrGoesWithItsUnit(t *testing.T) {
	inLab(t, func(w world) {
		w.deployScripted("a", "", options{"sleep": "backup"})
		first, second := w.enqueue("a/0", "backup"), w.enqueue("a/0", "backup")
		w.Settle()
		w.write(func(s *state.State) error { s.CancelAction(first); return nil })
		w.expectAction(first, "aborted signal: killed")
		w.destroy("a", state.Removal{Force: true})
		w.expectAction(second, "cancelled unit removed")
	})
}

func TestAStoppedLeaderGivesWayAfterTheLag(t *testing.T) {
	inWorld(t, state.Machines, func(w world) {
		w.deploy("a", 2, "")
		w.ok(w.Elect("a/1"))
		w.ok(w.SetProcess("1", Stopped, false))
		time.Sleep(defaultLag / 2)
		w.expectLeader("a", "a/1")
		time.Sleep(defaultLag)
		w.expectLeader("a", "a/0")
		w.equal(w.Elect("a/1") != nil, true)
		w.ok(w.SetProcess("0", Stopped, false))
		w.Settle()
		w.expectLeader("a", "")
		w.expectNoTimer()
		w.ok(w.SetProcess("1", Running, false))
		w.Settle()
		w.expectLeader("a", "a/1")
	})
}

func TestAHeldRefreshReachesOnlyTheHighestUnit(t *testing.T) {
	inWorld(t, state.Kubernetes, func(w world) {
		w.deploy("a", 3, "")
		w.ok(w.HoldRefresh("a"))
		w.expectAction(w.enqueue("a/0", "resume-refresh"), "completed")
		w.refresh("a", "")
		w.expectAction(w.enqueue("a/0", "backup"), "completed")
		w.expect("a/0 idle r0", "a/1 idle r0", "a/2 idle r1")
		w.expectAction(w.enqueue("a/0", "resume-refresh"), "completed")
		w.expect("a/0 idle r1", "a/1 idle r1", "a/2 idle r1")
		w.refresh("a", "")
		w.Settle()
		w.expect("a/0 idle r2", "a/1 idle r2", "a/2 idle r2")
	})
}
