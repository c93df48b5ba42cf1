package plan

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/layout"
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

// Abandoned returns the machines that are silent, and that Abandon names or whose host it does.
func (o Options) Abandoned(s *model.Snapshot) map[string]bool {
	abandoned := map[string]bool{}
	for id, m := range s.Machines {
		if m.Silent() && (o.names(m) || o.names(s.Machines[model.HostOf(id)])) {
			abandoned[id] = true
		}
	}
	return abandoned
}

func (o Options) names(m *model.Machine) bool {
	return m != nil && slices.ContainsFunc(o.Abandon, func(name string) bool { return goesBy(m, name) })
}

func goesBy(m *model.Machine, name string) bool { return name == m.ID || m.Answers(name) }

// chooseAbandoned picks among the units that go, and those that are stuck dying.
func chooseAbandoned(in Input, going []string) abandonment {
	var a abandonment
	abandoned := in.Options.Abandoned(in.Model)
	if len(abandoned) == 0 {
		return a
	}
	goes, owners := filter.SetOf(going), otherOwners(in)
	isTaken := func(u *model.Unit) bool {
		stuck := u.Dying && in.Options.Scope.Includes(u.Application()) && owners[object.Application(u.Application())] == ""
		return (goes[u.Name] || stuck) && abandoned[u.Machine]
	}
	for id, m := range natural.All(in.Model.Machines) {
		a.units = append(a.units, model.UnitNames(filter.Keep(m.Units, isTaken))...)
		units := m.AllUnits()
		// An empty container that nobody has named or removed may be waiting for another's unit.
		mayGo := abandoned[id] && !m.Controller && (len(units) > 0 || m.Dying || in.Options.names(m))
		holdsNothingElse := len(filter.Keep(units, isTaken)) == len(units)
		if mayGo && holdsNothingElse && !a.takesMachine(id) {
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

// checkAbandon refuses new units on an abandoned machine, and says which names are left
// alone. One that matches no machine is not an error, since that is how a rerun finds it.
func checkAbandon(in Input) diag.List {
	var problems diag.List
	at, abandoned := diag.Pos{File: "--abandon"}, in.Options.Abandoned(in.Model)
	for _, d := range filter.Keep(in.Layout.Destinations, func(d layout.Destination) bool { return abandoned[d.Machine.ID] }) {
		problems.Error(at, diag.PlacedOnAbandonedMachine{Machine: d.Machine, BundleMachine: d.BundleMachine})
	}
	for _, name := range in.Options.Abandon {
		named := filter.Keep(natural.Keys(in.Model.Machines), func(id string) bool { return goesBy(in.Model.Machines[id], name) })
		if len(named) == 0 {
			problems.Note(at, diag.AbandonedMachineUnknown{Name: name})
		} else if m := in.Model.Machines[named[0]]; !m.Silent() {
			problems.Note(at, diag.AbandonedMachineIsUp{Machine: m.Ref()})
		}
	}
	return problems
}
