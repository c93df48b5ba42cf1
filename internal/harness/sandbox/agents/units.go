package agents

import (
	"cmp"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

// Condition is a status for units to report. The zero value is idle and active.
type Condition struct {
	Agent, Workload state.StatusValue
	// Message goes with an error, or else with the workload if that is given.
	Message string
	// Age backdates the status.
	Age time.Duration
	// Times is how often an error must be resolved before it stays away.
	Times int
}

// inHook reports whether the agent is running a hook, or has failed one. It does
// nothing else meanwhile: the unit neither takes a new charm nor goes. Seen on Juju.
func inHook(unit *state.Unit) bool {
	return unit.Started() && (unit.Agent.Value == state.Executing || unit.Agent.Value == state.Error)
}

func (r *round) tendUnit(unit *state.Unit) {
	app := unit.Application
	switch {
	case app.Life != state.Alive && (unit.Life == state.Alive || app.Removal.Force && !unit.Removal.Force):
		r.state.DestroyUnit(unit, app.Removal)
	case unit.Life != state.Alive && unit.Removal.Force:
		r.state.RemoveUnit(unit)
	case unit.Resolved != state.Unresolved:
		r.resolve(unit)
	case inHook(unit):
		return
	case unit.Life != state.Alive:
		r.removeUnit(unit)
		return
	case !unit.Started() && r.canStart(unit):
		r.startUnit(unit)
	case unit.Started() && unit.Charm != app.Charm && r.due(changeCharm, unit.Name):
		unit.Charm = app.Charm
	default:
		return
	}
	r.changed = true
}

func (r *round) canStart(unit *state.Unit) bool {
	return r.state.Kubernetes() || unit.Principal != nil || unit.Machine != nil && unit.Machine.Started()
}

func (r *round) startUnit(unit *state.Unit) {
	app := unit.Application
	unit.Charm = app.Charm
	if r.state.Kubernetes() {
		if app.Address == "" {
			app.Address, app.Operator = r.newAddress(), state.NewStatus(state.Active, "")
		}
		unit.Address = r.newAddress()
	}
	condition, ok := r.conditions[unit.Name]
	if !ok {
		condition = r.conditions[app.Name]
	}
	r.report(unit, condition)
}

// report sets a unit's statuses.
func (m *Model) report(unit *state.Unit, c Condition) {
	since := time.Now().Add(-c.Age)
	unit.Agent = state.Status{Value: cmp.Or(c.Agent, state.Idle), Since: since}
	unit.Workload = state.Status{Value: cmp.Or(c.Workload, state.Active), Since: since}
	delete(m.hookFailures, unit)
	switch {
	case c.Agent == state.Error:
		unit.Agent.Message = cmp.Or(c.Message, `hook failed: "install"`)
		m.hookFailures[unit] = c.Times
	case c.Agent != "" && c.Workload == "":
		unit.Agent.Message = c.Message
	default:
		unit.Workload.Message = c.Message
	}
}

// resolve runs a failed hook again, or skips it, as "juju resolved" asks. A unit
// whose error is that it has no machine has no agent to do that.
func (r *round) resolve(unit *state.Unit) {
	next := Condition{Workload: unit.Workload.Value}
	if left := r.hookFailures[unit] - 1; left > 0 && unit.Resolved == state.RetryHook {
		next.Agent, next.Message, next.Times = state.Error, unit.Agent.Message, left
	}
	unit.Resolved = state.Unresolved
	if unit.Started() {
		r.report(unit, next)
	}
}

// removeUnit waits for the unit's subordinates to go first.
func (r *round) removeUnit(unit *state.Unit) {
	for _, subordinate := range unit.Subordinates {
		if subordinate.Life == state.Alive {
			r.state.DestroyUnit(subordinate, state.Removal{})
			r.changed = true
		}
	}
	if len(unit.Subordinates) == 0 {
		r.state.RemoveUnit(unit)
		r.changed = true
	}
}
