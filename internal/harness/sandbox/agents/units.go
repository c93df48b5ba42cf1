package agents

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/juju/juju/core/lease"
	"github.com/juju/juju/core/status"
	"github.com/juju/juju/state"
)

// term outlasts any sandbox, so leadership needs no renewing.
const term = 365 * 24 * time.Hour

// Condition is a status for units to report. The zero value is idle and active.
type Condition struct {
	Agent    status.Status
	Workload status.Status
	// Message goes with an error, or else with the workload if that is given.
	Message string
	// Age backdates the status.
	Age time.Duration
	// Times is how often an error must be resolved before it stays away.
	Times int
}

// inHook reports whether the agent is running a hook, or has failed one. It does
// nothing else meanwhile: the unit neither takes a new charm nor goes.
func (c Condition) inHook() bool { return c.Agent == status.Executing || c.Agent == status.Error }

type unitMemory struct {
	started      bool
	unassignable bool
	condition    Condition
}

func (m *Model) memoryOf(unit string) *unitMemory {
	if m.units[unit] == nil {
		m.units[unit] = &unitMemory{}
	}
	return m.units[unit]
}

func (r *round) tendUnits() {
	present := map[string]bool{}
	for _, unit := range r.allUnits {
		present[unit.Name()] = true
		if app := r.applications[unit.ApplicationName()]; app != nil {
			r.tendUnit(unit, app)
		}
	}
	maps.DeleteFunc(r.units, func(name string, _ *unitMemory) bool { return !present[name] })
}

func (r *round) tendUnit(unit *state.Unit, app *state.Application) {
	memory := r.memoryOf(unit.Name())
	if memory.started && unit.Life() != state.Dead {
		if unit.Resolved() != state.ResolvedNone {
			r.did(r.resolve(unit))
			return
		}
		if memory.condition.inHook() {
			return
		}
	}
	url, _ := app.CharmURL()
	switch {
	case unit.Life() != state.Alive:
		r.removeUnit(unit)
	case !memory.started && r.canStart(unit):
		r.did(r.startUnit(unit, app))
	case memory.started && valueOf(url) != valueOf(unit.CharmURL()) && r.due(changeCharm, unit.Name()):
		r.did(unit.SetCharmURL(valueOf(url)))
	}
}

func (r *round) canStart(unit *state.Unit) bool {
	if r.kubernetes || !unit.IsPrincipal() {
		return true
	}
	machineID, err := unit.AssignedMachineId()
	return err == nil && r.started(machineID)
}

func (m *Model) startUnit(unit *state.Unit, app *state.Application) error {
	url, _ := app.CharmURL()
	err := unit.SetCharmURL(valueOf(url))
	if err == nil && m.kubernetes {
		err = m.startPod(unit)
	}
	if err == nil {
		err = m.report(unit, m.conditionFor(unit))
	}
	if err != nil {
		return fmt.Errorf("cannot start unit %s: %w", unit.Name(), err)
	}
	m.memoryOf(unit.Name()).started = true
	return nil
}

func (m *Model) conditionFor(unit *state.Unit) Condition {
	if condition, ok := m.conditions[unit.Name()]; ok {
		return condition
	}
	return m.conditions[unit.ApplicationName()]
}

// report sets a unit's statuses.
func (m *Model) report(unit *state.Unit, c Condition) error {
	agent := status.StatusInfo{Status: cmp.Or(c.Agent, status.Idle)}
	workload := status.StatusInfo{Status: cmp.Or(c.Workload, status.Active)}
	switch {
	case c.Agent == status.Error:
		agent.Message = cmp.Or(c.Message, `hook failed: "install"`)
	case c.Agent != "" && c.Workload == "":
		agent.Message = c.Message
	default:
		workload.Message = c.Message
	}
	if err := errors.Join(unit.SetStatus(workload), unit.SetAgentStatus(agent)); err != nil {
		return err
	}
	m.memoryOf(unit.Name()).condition = c
	if c.Age == 0 {
		return nil
	}
	return m.dateUnitStatuses(unit.Name(), time.Now().Add(-c.Age))
}

// resolve runs a failed hook again, as "juju resolved" asks.
func (m *Model) resolve(unit *state.Unit) error {
	next := m.memoryOf(unit.Name()).condition
	next.Age = 0
	if next.Times--; next.Times < 1 || unit.Resolved() == state.ResolvedNoHooks {
		next = Condition{Workload: next.Workload}
	}
	// Passing through another status gives a repeated error a new time.
	if err := unit.SetAgentStatus(status.StatusInfo{Status: status.Executing}); err != nil {
		return err
	}
	if err := unit.ClearResolved(); err != nil {
		return err
	}
	return m.report(unit, next)
}

// failAssignment reports, as the unit assigner does, that a unit has nowhere to go.
func (m *Model) failAssignment(name string, cause error) error {
	unit, err := m.st.Unit(name)
	if err != nil {
		return err
	}
	m.memoryOf(name).unassignable = true
	return unit.SetAgentStatus(status.StatusInfo{Status: status.Error, Message: cause.Error()})
}

func (r *round) removeUnit(unit *state.Unit) {
	for _, name := range unit.SubordinateNames() {
		if subordinate, err := r.st.Unit(name); r.ok(err) && subordinate.Life() == state.Alive {
			r.did(subordinate.Destroy())
		}
	}
	// This is refused until the subordinates and storage have gone, and each of
	// those departures brings another round.
	if unit.EnsureDead() == nil {
		r.did(unit.Remove())
	}
}

// electLeaders gives each application without a leader its first started unit.
func (r *round) electLeaders() {
	for app, leader := range r.leaders {
		if r.units[leader] == nil && r.did(r.depose(app, leader)) {
			delete(r.leaders, app)
		}
	}
	for _, unit := range r.allUnits {
		app := unit.ApplicationName()
		eligible := unit.Life() == state.Alive && r.memoryOf(unit.Name()).started
		if eligible && r.leaders[app] == "" && r.did(r.elect(app, unit.Name())) {
			r.leaders[app] = unit.Name()
		}
	}
}

func byNumber(a, b *state.Unit) int { return a.UnitTag().Number() - b.UnitTag().Number() }

func (m *Model) elect(app, unit string) error {
	claimer, err := m.controller.Leases().Claimer(lease.ApplicationLeadershipNamespace, m.st.ModelUUID())
	if err != nil {
		return err
	}
	return claimer.Claim(app, unit, term)
}

func (m *Model) depose(app, unit string) error {
	revoker, err := m.controller.Leases().Revoker(lease.ApplicationLeadershipNamespace, m.st.ModelUUID())
	if err != nil {
		return err
	}
	if err := revoker.Revoke(app, unit); !errors.Is(err, lease.ErrNotHeld) {
		return err
	}
	return nil
}
