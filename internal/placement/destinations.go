package placement

import (
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// draftDestinations adds a unit for each free slot, and finds or invents the
// machine or container that it goes on.
func draftDestinations(in *input, decided decisions, match unitMatch) (draft, diag.List) {
	var free []*slot
	for _, app := range in.apps {
		if !app.skipped {
			free = append(free, filter.Keep(app.slots, func(s *slot) bool { return match.unitIn[s] == nil })...)
		}
	}
	b := &drafter{
		in: in, match: match,
		draft: draft{destinations: make([]destination, 0, mostDestinations(in, free)), idOf: map[*bundleMachine]layout.DestinationID{}},
		live:  map[*model.Machine]layout.DestinationID{},
		named: map[string]layout.DestinationID{},
		slots: map[*slot]layout.DestinationID{},
		idle:  idleMachines(in, decided),
	}
	b.addBundleMachines(decided, free)
	for _, s := range free {
		b.addUnit(s)
	}
	return b.draft, b.problems
}

// mostDestinations is about the most that some free slots can need. A destination is
// large, and a list that had to grow would be the peak of a large plan's memory.
func mostDestinations(in *input, free []*slot) int {
	most := min(len(in.machines), len(free))
	for _, s := range free {
		if s.to.Target != bundle.OnMachine {
			most++
		}
		if s.to.Container != "" {
			most++
		}
	}
	return most
}

// drafter builds a draft, with one destination for each place.
type drafter struct {
	in    *input
	match unitMatch

	draft    draft
	problems diag.List

	// live, named and slots find the destinations that have been added: by the
	// model's machine, by a host's name in lower case, and by a free slot.
	live  map[*model.Machine]layout.DestinationID
	named map[string]layout.DestinationID
	slots map[*slot]layout.DestinationID
	// idle holds what is left of idleMachines.
	idle map[string][]*model.Machine
}

// idleMachines returns, by application, the machines that were made for its own
// slots and hold no unit.
func idleMachines(in *input, decided decisions) map[string][]*model.Machine {
	taken := decided.taken()
	idle := map[string][]*model.Machine{}
	for application, ids := range in.req.Model.Record.Created {
		for _, id := range ids {
			m := in.req.Model.Machines[id]
			if m != nil && taken[m] == "" && unusableReason(m) == "" && holdsNoUnit(m) {
				idle[application] = append(idle[application], m)
			}
		}
	}
	return idle
}

func (b *drafter) add(dest destination) layout.DestinationID {
	dest.id = layout.DestinationID(len(b.draft.destinations) + 1)
	b.draft.destinations = append(b.draft.destinations, dest)
	return dest.id
}

// addBundleMachines puts the bundle's machines first and in order, so that a
// fresh model numbers them as the bundle does.
func (b *drafter) addBundleMachines(decided decisions, free []*slot) {
	needed := map[string]bool{}
	for _, s := range free {
		if s.to.Target == bundle.OnMachine {
			needed[s.to.Name] = true
		}
	}
	for _, d := range decided {
		if !needed[d.of.id] {
			continue
		}
		var id layout.DestinationID
		if d.machine != nil {
			id = b.onLiveMachine(d.machine)
		} else {
			id = b.add(destination{directive: d.hostToAskFor(), at: d.of.spec.At})
		}
		if host := d.hostToAskFor(); host != "" {
			b.named[strings.ToLower(host)] = id
		}
		b.draft.idOf[d.of] = id
		if dest := b.draft.at(id); dest.bundleMachine == nil {
			dest.bundleMachine = d.of
		}
	}
}

func (b *drafter) addUnit(s *slot) {
	id, beside := b.target(s)
	if id == 0 {
		return
	}
	if s.to.Container != "" {
		id = b.add(destination{application: s.app.name, host: b.hostOf(id), container: s.to.Container, at: s.to.At})
	}
	dest := b.draft.at(id)
	dest.direct = append(dest.direct, s.app.name)
	if dest.host != 0 {
		host := b.draft.at(dest.host)
		host.contained = append(host.contained, s.app.name)
	}
	b.slots[s] = id
	b.draft.units = append(b.draft.units, newUnit{slot: s, destination: id, beside: beside})
}

// hostOf returns the top-level machine under a destination. Containers do not
// nest, so a container that is asked for in another goes on that one's host.
func (b *drafter) hostOf(id layout.DestinationID) layout.DestinationID {
	top := b.draft.top(id)
	if top.machine == nil {
		return top.id
	}
	return b.onLiveMachine(b.in.req.Model.Machines[model.HostOf(top.machine.ID)])
}

// target returns the destination that a slot's entry names, or zero after an
// error. If the entry means a live unit, it returns that too.
func (b *drafter) target(s *slot) (layout.DestinationID, *model.Unit) {
	switch s.to.Target {
	case bundle.Unplaced:
		return b.add(destination{application: s.app.name, jujuPicks: true, at: s.to.At}), nil
	case bundle.OnMachine:
		return b.draft.idOf[b.in.machineNamed[s.to.Name]], nil
	case bundle.OnHost:
		return b.onNamedHost(s), nil
	case bundle.InZone, bundle.OnNew:
		return b.onOwnMachine(s), nil
	}
	return b.besideOther(s)
}

func (b *drafter) onLiveMachine(m *model.Machine) layout.DestinationID {
	if b.live[m] == 0 {
		b.live[m] = b.add(destination{machine: m})
	}
	return b.live[m]
}

// onNamedHost is the machine with a hostname. The cloud is asked for it if the
// model does not have it yet.
func (b *drafter) onNamedHost(s *slot) layout.DestinationID {
	name, key := s.to.Name, strings.ToLower(s.to.Name)
	if id := b.named[key]; id != 0 {
		return id
	}
	found, _ := b.in.names.find(name)
	switch len(found) {
	case 0:
		b.named[key] = b.onOwnMachine(s)
	case 1:
		b.named[key] = b.onLiveMachine(found[0])
	default:
		b.problems.Error(s.to.At, diag.AmbiguousHost{Name: name, Machines: refs(found)})
	}
	return b.named[key]
}

// onOwnMachine is a machine for one slot. An idle machine that an earlier run
// made for the same application is as good as a new one.
func (b *drafter) onOwnMachine(s *slot) layout.DestinationID {
	name, directive := s.app.name, b.match.wants[s].directive()
	if idle := b.idle[name]; len(idle) > 0 {
		platform := statedPlatform(b.in, s.app.spec)
		if s.to.Container != "" {
			// A container brings its own base.
			platform = model.Platform{Arch: platform.Arch}
		}
		needed := hardwareOf(s.app.spec.Constraints.Value)
		for i, m := range idle {
			fits := !provisioned(m) || needed.fits(m)
			if fits && suits(platform, m) && couldMeet(m, b.in.req.Model.Record.Directives[m.ID], directive) {
				b.idle[name] = slices.Delete(idle, i, i+1)
				return b.onLiveMachine(m)
			}
		}
	}
	return b.add(destination{application: name, directive: directive, at: s.to.At})
}

// besideOther is the place of the unit, live or new, that a slot is beside.
func (b *drafter) besideOther(s *slot) (layout.DestinationID, *model.Unit) {
	other := s.besideUnit
	if s.besideSlot != nil {
		other = b.match.unitIn[s.besideSlot]
	}
	if s.besideSlot != nil && other == nil {
		if s.besideSlot.app.skipped {
			b.problems.Error(s.to.At, diag.BesideSkippedApplication{Beside: beside(s)})
		}
		return b.slots[s.besideSlot], nil
	}
	machines := b.in.req.Model.Machines
	if other == nil || machines[other.Machine] == nil {
		b.problems.Error(s.to.At, noUnitToGoBeside(b.in, s))
		return 0, nil
	}
	b.problems = append(b.problems, checkTextOrder(b.in, s, other)...)
	return b.onLiveMachine(machines[other.Machine]), other
}

// noUnitToGoBeside explains a slot beside a unit that does not exist.
func noUnitToGoBeside(in *input, s *slot) diag.Reason {
	to := s.to
	units, other := model.UnitNames(in.staying[to.Name]), in.appNamed[to.Name]
	switch {
	case other == nil && in.req.Model.Applications[to.Name] == nil:
		known := slices.Concat(natural.Keys(in.appNamed), natural.Keys(in.req.Model.Applications))
		return diag.BesideUnknownApplication{Beside: beside(s), Alternatives: diag.AlternativesTo(to.Name, known)}
	case to.Target != bundle.BesideApplication:
		return diag.BesideMissingUnit{Beside: beside(s), Units: units}
	case other != nil && other.spec.Units.Stated:
		return diag.BesideTooFewUnits{Beside: beside(s), Units: len(other.slots)}
	}
	return diag.BesideTooFewUnits{Beside: beside(s), Units: len(units)}
}

func beside(s *slot) diag.Beside {
	return diag.Beside{Application: s.app.name, To: s.to.String(), Other: s.to.Name}
}

// checkTextOrder warns users of juju-deployer where it would have read "app=N"
// as another unit.
func checkTextOrder(in *input, s *slot, chosen *model.Unit) (problems diag.List) {
	to := s.to
	if !to.Positional {
		return nil
	}
	names := model.UnitNames(in.staying[to.Name])
	slices.Sort(names)
	if to.Unit < len(names) && names[to.Unit] != chosen.Name {
		problems.Warn(to.At, diag.UnitOrderDiffers{Application: to.Name, Position: to.Unit, Chosen: chosen.Name, ByText: names[to.Unit]})
	}
	return problems
}
