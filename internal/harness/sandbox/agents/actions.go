package agents

import (
	"errors"
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

// dueAction returns the action that the unit would run if it had its turn, or nil. The
// oldest goes first, ahead of a new charm, of a dying unit's last hooks, and of a hook that
// has failed. It waits only for a hook that is already queued. Read in Juju's source.
func (u *uniter) dueAction() *state.Action {
	inError := u.failure != nil || u.condition.Agent == state.Error
	if len(u.unit.Actions) == 0 || u.condition.Agent == state.Executing || !inError && u.hookQueued() {
		return nil
	}
	return u.unit.Actions[0]
}

// hookQueued holds before install and upgrade-charm. Read in Juju's source. That it does
// from upgrade-charm to config-changed, and from the first config-changed to start, is assumed.
func (u *uniter) hookQueued() bool {
	if !u.installed || u.upgradeDue {
		return true
	}
	configured := u.configVersion != 0
	return u.unit.Life == state.Alive && u.started != configured && !u.outdated()
}

// prepare checks an action against the charm that the unit now runs. Read in Juju's source.
// Juju 4's controller was not seen to add the defaults, and that a charm gets them is assumed.
func (r *round) prepare(action *state.Action) (charm.Parameters, error) {
	spec, defined := r.state.Actions(action.Unit.Charm)[action.Name]
	if !defined {
		return nil, errors.New("not defined")
	}
	return spec.Schema.WithDefaults(action.Parameters), spec.Schema.Check(action.Parameters)
}

// nextAction fails the due actions that the charm cannot take, and returns the first that
// it can, or nil.
func (r *round) nextAction(u *uniter) *hook {
	for action := u.dueAction(); action != nil; action = u.dueAction() {
		parameters, err := r.prepare(action)
		if err == nil {
			return &hook{kind: runAction, action: action, parameters: parameters}
		}
		action.Finish(state.ActionFailed, fmt.Sprintf("cannot run %q action: %v", action.Name, err))
		r.changed = true
	}
	return nil
}

// cutShort reports whether a run is of an action that is not to reach its end.
func (run *run) cutShort() bool {
	action := run.hook.action
	return action != nil && (run.interrupted || action.Status == state.ActionAborting)
}

// finishAction leaves the unit as it was before, even if the action has failed. One whose
// agent was stopped is never run again. Read in Juju's source. The output is as in a
// recorded reply, and the messages of an action that is cut short are assumed.
func (r *round) finishAction(run *run) {
	u, action, event := run.uniter, run.hook.action, "failed"
	if !run.cutShort() {
		action.Output = map[string]any{"return-code": 0}
	}
	switch {
	case run.interrupted:
		action.Finish(state.ActionFailed, "action terminated")
	case action.Status == state.ActionAborting:
		action.Finish(state.ActionAborted, "signal: killed")
	case run.fails:
		u.failures[run.hook.label()]++
		action.Finish(state.ActionFailed, fmt.Sprintf("%s cannot go on with %s", action.Name, run.hook.parameters))
	default:
		event = "done"
		action.Finish(state.ActionCompleted, "")
		u.watch.noteCompleted(action.Name)
	}
	r.log(run, event)
	if u.failure != nil {
		u.reportFailure()
	} else {
		u.rest()
	}
}
