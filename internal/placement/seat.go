package placement

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/juju/juju/core/instance"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// seating matches live units to slots, under one set of bindings.
type seating struct {
	*binder
	bound    map[string]*model.Machine
	occupant map[*slot]*model.Unit
	seated   map[*model.Unit]bool
	// wants holds where each slot's unit should be.
	wants     map[*slot]want
	misplaced []*slot
	surplus   []*model.Unit
}

// want is where a slot's unit should be. Slots with equal wants are interchangeable.
type want struct {
	kind      wantKind
	name      string
	container instance.ContainerType
}

// wantKind runs from the most particular, which picks its units first.
type wantKind int

const (
	onMachine wantKind = iota
	inContainerOn
	onNamedHost
	inZone
	onAnyNew
	anywhere
	// nowhereYet is a place that does not exist, so no live unit is there.
	nowhereYet
)

// exact reports whether the want names one machine.
func (w want) exact() bool {
	return w.kind <= inContainerOn
}

func (b *binder) seat(bound map[string]*model.Machine) *seating {
	s := &seating{
		binder: b, bound: bound,
		occupant: map[*slot]*model.Unit{}, seated: map[*model.Unit]bool{}, wants: map[*slot]want{},
	}
	for _, t := range b.tenants {
		s.seatTenant(t)
	}
	return s
}

func (s *seating) seatTenant(t *tenant) {
	var wants []want
	groups := map[want][]*slot{}
	for _, sl := range t.slots {
		w := s.wantOf(sl)
		if groups[w] == nil {
			wants = append(wants, w)
		}
		s.wants[sl], groups[w] = w, append(groups[w], sl)
	}
	if len(t.live) == 0 || (len(t.slots) == 0 && !t.Units.Stated) {
		return
	}
	onHost := map[string][]*model.Unit{}
	for _, u := range t.live {
		onHost[model.HostOf(u.Machine)] = append(onHost[model.HostOf(u.Machine)], u)
	}
	slices.SortStableFunc(wants, func(a, b want) int { return cmp.Compare(a.kind, b.kind) })
	var loose []*slot
	for _, w := range wants {
		near := t.live
		if w.exact() {
			near = onHost[model.HostOf(w.name)]
		}
		units := slices.DeleteFunc(s.standing(near), func(u *model.Unit) bool { return !s.satisfies(u, w) })
		if s.seatGroup(groups[w], units); w.exact() {
			s.heedFollowers(groups[w], units)
		} else {
			loose = append(loose, groups[w]...)
		}
	}
	// One unit may suit loose slots of several sorts, so they are weighed together.
	s.heedFollowers(loose, append(s.occupants(loose), s.standing(t.live)...))
	// Units never move, so one that is in the wrong place still counts.
	free := slices.DeleteFunc(slices.Clone(t.slots), func(sl *slot) bool { return s.occupant[sl] != nil })
	s.seatGroup(free, s.standing(t.live))
	s.spareLeader(t)
	for _, sl := range free {
		if s.occupant[sl] != nil {
			s.misplaced = append(s.misplaced, sl)
		}
	}
	s.surplus = append(s.surplus, s.standing(t.live)...)
}

// standing returns those of the units that have no slot.
func (s *seating) standing(units []*model.Unit) []*model.Unit {
	return slices.DeleteFunc(slices.Clone(units), func(u *model.Unit) bool { return s.seated[u] })
}

func (s *seating) wantOf(sl *slot) want {
	at := want{kind: nowhereYet}
	switch to := sl.to; {
	case to.Target == bundle.Unplaced:
		return want{kind: anywhere}
	case to.Target == bundle.OnNew:
		return want{kind: onAnyNew, container: to.Container}
	case to.Target == bundle.OnHost:
		return want{onNamedHost, to.Name, to.Container}
	case to.Target == bundle.InZone:
		return want{inZone, to.Name, to.Container}
	case to.Target == bundle.OnMachine && s.bound[to.Name] != nil:
		at = want{kind: onMachine, name: s.bound[to.Name].ID}
	case sl.anchor != nil:
		at = want{kind: onMachine, name: sl.anchor.Machine}
	case s.occupant[sl.leader] != nil:
		at = want{kind: onMachine, name: s.occupant[sl.leader].Machine}
	case sl.leader != nil && s.wants[sl.leader].exact():
		at = s.wants[sl.leader]
	}
	if at.kind != nowhereYet && sl.to.Container != "" {
		return want{inContainerOn, model.HostOf(at.name), sl.to.Container}
	}
	if at.kind == inContainerOn {
		// It goes in its leader's container, which is yet to be made.
		return want{kind: nowhereYet}
	}
	return at
}

func (s *seating) satisfies(u *model.Unit, w want) bool {
	host := s.Model.Machines[model.HostOf(u.Machine)]
	switch {
	case w.kind == anywhere:
		return true
	case w.kind == onMachine:
		return u.Machine == w.name
	case host == nil || w.kind == nowhereYet || model.ContainerOf(u.Machine) != w.container:
		return false
	case w.kind == inContainerOn:
		return host.ID == w.name
	// A machine that is still being provisioned has no name or zone to tell.
	case w.kind == onNamedHost:
		return host.Answers(w.name) || host.Name() == ""
	case w.kind == inZone:
		return host.Zone() == w.name || host.Hardware.Arch == nil
	}
	return true
}

// seatGroup fills interchangeable slots: the unit numbered N keeps slot N, and
// the rest take the free slots in natural order.
func (s *seating) seatGroup(slots []*slot, units []*model.Unit) {
	if len(units) == 0 {
		return
	}
	numbered := make(map[int]*slot, len(slots))
	for _, sl := range slots {
		numbered[sl.index] = sl
	}
	var rest []*model.Unit
	for _, u := range units {
		if sl := numbered[u.Number()]; sl != nil {
			s.put(u, sl)
		} else {
			rest = append(rest, u)
		}
	}
	spare := len(slots) - len(units)
	for _, sl := range slots {
		switch {
		case s.occupant[sl] != nil || len(rest) == 0:
		case spare > 0 && s.awaitsNamesake(sl):
			spare--
		default:
			s.put(rest[0], sl)
			rest = rest[1:]
		}
	}
}

// awaitsNamesake reports whether the unit that bears a slot's number is still
// standing. If it turns out to be misplaced, this is the slot that it counts for.
func (s *seating) awaitsNamesake(sl *slot) bool {
	u := s.Model.Unit(fmt.Sprintf("%s/%d", sl.tenant.Name, sl.index))
	return settled(u) && !s.seated[u]
}

func (s *seating) put(u *model.Unit, sl *slot) {
	s.occupant[sl], s.seated[u] = u, true
}

func (s *seating) vacate(sl *slot) {
	delete(s.seated, s.occupant[sl])
	delete(s.occupant, sl)
}

func (s *seating) occupants(slots []*slot) []*model.Unit {
	var units []*model.Unit
	for _, sl := range slots {
		if u := s.occupant[sl]; u != nil {
			units = append(units, u)
		}
	}
	return units
}

// spareLeader keeps an application's leader from being surplus, if it can take
// the place of a unit that is no better placed and that nothing follows.
func (s *seating) spareLeader(t *tenant) {
	i := slices.IndexFunc(t.live, func(u *model.Unit) bool { return u.Leader && !s.seated[u] })
	if i < 0 {
		return
	}
	leader := t.live[i]
	var best *slot
	for _, sl := range t.slots {
		u, w := s.occupant[sl], s.wants[sl]
		if len(sl.followers) == 0 && (s.satisfies(leader, w) || !s.satisfies(u, w)) && (best == nil || u.Number() > s.occupant[best].Number()) {
			best = sl
		}
	}
	if best != nil {
		s.vacate(best)
		s.put(leader, best)
	}
}
