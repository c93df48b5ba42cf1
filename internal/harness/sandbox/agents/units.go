package agents

import "github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"

// tendUnit does all for a unit that needs no turn on its machine.
func (r *round) tendUnit(unit *state.Unit) {
	app, u := unit.Application, r.uniters[unit]
	switch {
	case app.Life != state.Alive && (unit.Life == state.Alive || app.Removal.Force && !unit.Removal.Force):
		r.state.DestroyUnit(unit, app.Removal)
		r.changed = true
	case unit.Life != state.Alive && (u == nil || r.abandons(u) || r.forcesUnit(unit)):
		r.state.RemoveUnit(unit)
		r.changed = true
	case u == nil:
		unit.Resolved = state.Unresolved // It has no agent to act on that.
		r.startUnit(unit)
	default:
		r.tendUniter(u)
	}
}

// abandons reports whether Juju 4 removes a dying unit without its agent. It waits only
// for relations, storage and subordinates. Seen on Juju. Here an agent that is not held
// up still has the time to run its last hooks.
func (r *round) abandons(u *uniter) bool {
	unattached := len(u.members)+len(u.unit.Storage)+len(u.unit.Subordinates) == 0
	return r.state.Rules.RemovalJobs && unattached && u.heldUp()
}

func (r *round) tendUniter(u *uniter) {
	if u.unit.Resolved != state.Unresolved && !u.host.halted && !u.inHook() {
		r.resolve(u)
		r.changed = true
	}
	if !u.free() {
		return
	}
	r.tendScopes(u)
	if u.unit.Life == state.Alive {
		r.tendCharm(u)
	} else {
		r.removeUnit(u)
	}
}

// startUnit gives a unit an agent, once it has somewhere to run and a charm. It stays
// allocating until its first hook, and gives no cause if the controller lacks the
// charm. Seen on Juju. The workload's message, and that it waits for its storage, were
// read in Juju's source.
func (r *round) startUnit(unit *state.Unit) {
	app, h := unit.Application, r.hostOf(unit)
	if h == nil || h.halted {
		return
	}
	if unit.Workload.Message != state.InitialisingAgent {
		unit.Workload = state.NewStatus(state.Waiting, state.InitialisingAgent)
	}
	if !r.available(app.Charm) || unit.AwaitsStorage() {
		return
	}
	unit.Charm = app.Charm
	if r.state.Kubernetes() {
		if app.Address == "" {
			app.Address, app.Operator = r.newAddress(), state.NewStatus(state.Active, "")
		}
		unit.Address = r.newAddress()
	}
	w := r.watches[app]
	u := &uniter{unit: unit, host: h, watch: w, resourceVersion: w.resourceVersion, failures: map[string]int{}}
	r.uniters[unit], h.uniters = u, append(h.uniters, u)
	r.changed = true
}

// removeUnit waits for the unit's last hooks, and for its subordinates to go. Seen on Juju.
func (r *round) removeUnit(u *uniter) {
	for _, subordinate := range u.unit.Subordinates {
		if subordinate.Life == state.Alive {
			r.state.DestroyUnit(subordinate, state.Removal{})
			r.changed = true
		}
	}
	if len(u.unit.Subordinates) == 0 && u.nextHook() == nil {
		r.state.RemoveUnit(u.unit)
		r.changed = true
	}
}
