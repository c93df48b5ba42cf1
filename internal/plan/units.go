package plan

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

// unitWork adds machines, containers and units.
//
// Juju gives an unplaced unit any empty machine, even one that this plan has
// other uses for. So units go in three rounds: the placed, then the unplaced,
// then those that are placed beside the unplaced.
type unitWork struct {
	layout layout.Layout
	// stranded holds the units that have no machine and never will.
	stranded    []Remove
	hosts       AddMachines
	annotations []Annotate

	containers AddMachines
	placed     []AddUnits
	// onEmptyMachines names the applications that put a placed unit on a machine
	// that Juju could otherwise give to an unplaced one.
	onEmptyMachines map[string]bool

	unplaced []AddUnits

	lateContainers AddMachines
	following      []AddUnits
}

func planUnits(in Input) unitWork {
	l := in.Layout
	w := unitWork{
		layout:          l,
		hosts:           machinesToMake(l, func(d layout.Destination) bool { return d.Host == 0 }),
		annotations:     annotateMachines(in),
		containers:      machinesToMake(l, func(d layout.Destination) bool { return d.Host != 0 && !onUnplacedHost(l, d) }),
		placed:          unitsByApplication(l, func(u layout.Unit) bool { return !u.Unplaced && !followsUnplaced(l, u) }),
		onEmptyMachines: map[string]bool{},
		unplaced:        unitsByApplication(l, func(u layout.Unit) bool { return u.Unplaced }),
		lateContainers:  machinesToMake(l, func(d layout.Destination) bool { return onUnplacedHost(l, d) }),
		following:       unitsByApplication(l, func(u layout.Unit) bool { return followsUnplaced(l, u) }),
	}
	for _, name := range l.Stranded {
		w.stranded = append(w.stranded, Remove{What: object.KindUnit, Objects: []object.Object{object.Unit(name)}, Stranded: true})
	}
	for _, add := range w.placed {
		w.onEmptyMachines[add.Application] = slices.ContainsFunc(add.Units, func(u layout.Unit) bool {
			m := in.Model.Machines[l.Destination(u.Destination).Machine.ID]
			return m == nil || m.Empty()
		})
	}
	return w
}

// onUnplacedHost reports whether d is a container on the machine of an unplaced
// unit. The record does not hold what "auto" picked for such a unit, so a
// container made too early would hide the machine from a resumed run.
func onUnplacedHost(l layout.Layout, d layout.Destination) bool {
	host := l.Destination(d.Host)
	return host.JujuPicks || host.Auto
}

func followsUnplaced(l layout.Layout, u layout.Unit) bool {
	d := l.Destination(u.Destination)
	return onUnplacedHost(l, d) || (d.JujuPicks && !u.Unplaced)
}

// machinesToMake puts the chosen destinations in one action, since Juju can only
// make one machine at a time anyway. The action may be empty.
func machinesToMake(l layout.Layout, chosen func(layout.Destination) bool) AddMachines {
	var action AddMachines
	for _, d := range l.Destinations {
		if d.ToMake() && chosen(d) {
			action.Containers = d.Host != 0
			action.Destinations = append(action.Destinations, d.ID)
		}
	}
	return action
}

// unitsByApplication puts the chosen units in one action for each application, so
// that they are numbered in the order of their slots.
func unitsByApplication(l layout.Layout, chosen func(layout.Unit) bool) []AddUnits {
	var actions []AddUnits
	position := map[string]int{}
	for _, u := range filter.Keep(l.Units, chosen) {
		i, started := position[u.Application]
		if !started {
			i = len(actions)
			position[u.Application] = i
			actions = append(actions, AddUnits{Application: u.Application})
		}
		actions[i].Units = append(actions[i].Units, u)
	}
	return actions
}

func annotateMachines(in Input) []Annotate {
	var actions []Annotate
	// Of bundle machines that share a machine, the first has its way. Otherwise
	// each run would undo the last.
	annotated := map[string]bool{}
	wasSecret := in.Model.Record.Sensitive[record.AnyMachine].Annotations
	for _, mapping := range in.Layout.Mappings {
		stated := in.Bundle.Machines[mapping.ID].Annotations
		action := Annotate{BundleMachine: mapping.ID}
		switch m := in.Model.Machines[mapping.Machine.ID]; {
		case m == nil && mapping.Destination != 0:
			action.Destination, action.Values = mapping.Destination, changedAnnotations(stated, nil, nil)
		case m != nil && len(stated) > 0 && !annotated[m.ID] && !in.Model.Saved:
			annotated[m.ID] = true
			action.Machine, action.Values = m.ID, changedAnnotations(stated, m.Annotations, wasSecret)
		}
		if len(action.Values) > 0 {
			actions = append(actions, action)
		}
	}
	return actions
}

// reportMisplaced lists the live units that are not where the bundle puts them.
func reportMisplaced(in Input) findings {
	var found findings
	for _, m := range in.Layout.Misplaced {
		found.leave(differing(MisplacedUnit, object.Unit(m.Unit), AspectMachine, m.Machine.ID, m.To))
		if m.Warned || in.Options.Diff {
			continue
		}
		found.problems.Warn(m.At, diag.UnitLeftMisplaced{Unit: m.Unit, To: m.To, Live: m.Machine, Wanted: m.Wanted})
	}
	return found
}
