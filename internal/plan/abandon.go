package plan

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// abandonment is what --abandon removes by force, as no agent is left to run its hooks.
type abandonment struct {
	// units are all the principal ones that it takes.
	units []string
	// machines are those that hold nothing else, and take their units with them. That
	// is one call, so no interruption leaves an empty machine that can never finish dying.
	machines []string
}

// isAbandoned reports whether a machine is down, and the operator has named it or its host.
func (in Input) isAbandoned(m *model.Machine) bool {
	return m != nil && m.Down() && (in.isNamed(m) || in.isNamed(in.Model.Machines[model.HostOf(m.ID)]))
}

func (in Input) isNamed(m *model.Machine) bool {
	return m != nil && slices.ContainsFunc(in.Options.Abandon, func(name string) bool { return name == m.ID || m.Answers(name) })
}

// chooseAbandoned picks among the units that go, and those that are stuck dying.
func chooseAbandoned(in Input, going []string) abandonment {
	var a abandonment
	if len(in.Options.Abandon) == 0 {
		return a
	}
	goes, owners := setOf(going), otherOwners(in)
	isTaken := func(u *model.Unit) bool {
		stuck := u.Dying && in.Options.Scope.Includes(u.Application()) && owners[object.Application(u.Application())] == ""
		return (goes[u.Name] || stuck) && in.isAbandoned(in.Model.Machines[u.Machine])
	}
	for id, m := range natural.All(in.Model.Machines) {
		a.units = append(a.units, model.UnitNames(filter.Keep(m.Units, isTaken))...)
		units := m.AllUnits()
		// An empty container that nobody has named or removed may be waiting for another's unit.
		emptied := len(filter.Keep(units, isTaken)) == len(units) && (len(units) > 0 || m.Dying || in.isNamed(m))
		if emptied && in.isAbandoned(m) && !m.Controller && !slices.Contains(a.machines, model.HostOf(id)) {
			a.machines = append(a.machines, id)
		}
	}
	a.units = natural.Sorted(a.units)
	return a
}

// takesMachine reports whether a machine goes, by itself or with its host.
func (a abandonment) takesMachine(id string) bool {
	return slices.Contains(a.machines, id) || slices.Contains(a.machines, model.HostOf(id))
}

// removes returns the actions, of which there may be none.
func (a abandonment) removes(in Input) []Remove {
	var removes []Remove
	if alone := filter.Keep(a.units, func(unit string) bool { return !a.takesMachine(in.Model.Unit(unit).Machine) }); len(alone) > 0 {
		removes = append(removes, Remove{
			What: object.KindUnit, Objects: object.Named(object.KindUnit, alone), Down: true, Force: true, DestroyStorage: in.Options.DestroyStorage,
		})
	}
	if len(a.machines) > 0 {
		removes = append(removes, Remove{What: object.KindMachine, Objects: object.Named(object.KindMachine, a.machines), Down: true, Force: true})
	}
	return removes
}

// noteMachinesStillUp says which of the named machines --abandon leaves alone. A name
// that matches none is no mistake: that is how a rerun finds it.
func noteMachinesStillUp(in Input) diag.List {
	var problems diag.List
	for _, m := range natural.All(in.Model.Machines) {
		if in.isNamed(m) && !m.Down() {
			problems.Note(diag.Pos{File: "--abandon"}, diag.AbandonedMachineIsUp{Machine: m.Ref()})
		}
	}
	return problems
}
