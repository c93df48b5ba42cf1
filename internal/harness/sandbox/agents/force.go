package agents

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

// This file has the controller remove what a client has forced. The lag stands for any
// max-wait but zero.

// forcesUnit reports whether a dying unit is to go now, without its agent. Given a grace,
// an agent that works runs its last hooks as usual. Read in Juju's source.
func (r *round) forcesUnit(unit *state.Unit) bool {
	if !unit.Removal.Force || !unit.Removal.Grace {
		return unit.Removal.Force
	}
	// Settling skips the time of hooks too, so an agent that works always wins.
	return (r.pace == keepLag || r.stuck(unit)) && r.due(forceUnit, unit.Name)
}

func (r *round) stuck(unit *state.Unit) bool {
	u := r.uniters[unit]
	return u != nil && u.heldUp() || slices.ContainsFunc(unit.Subordinates, r.stuck)
}

// tendDying removes a machine that is not alive. Unless it is forced, that takes its own
// agent, so one that is down stays dying for ever.
//
// Juju 3 empties a forced machine at once, and marks it as dead. Its provisioner then removes
// it, and that of a container is its host's agent. Juju 4 waits for the units, and for the
// machine's own agent. Neither waits for an agent beyond the grace. Read in their source.
func (r *round) tendDying(machine *state.Machine) {
	how, remover := machine.Removal, machine
	if how.Force && !r.state.Rules.RemovalJobs {
		r.changed = r.state.KillMachine(machine) || r.changed
		remover = machine.Host
	}
	if len(machine.Units)+len(machine.Containers) > 0 {
		return
	}
	if !r.halted(remover) || how.Force && (!how.Grace || r.due(forceMachine, machine.ID)) {
		r.state.RemoveMachine(machine)
		delete(r.spaces, machine)
		r.changed = true
	}
}
