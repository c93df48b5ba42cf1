package placement

import (
	"cmp"
	"slices"

	"github.com/juju/juju/core/instance"

	"github.com/juju-bundler/juju-bundler/internal/assign"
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
	for _, w := range wants {
		near := t.live
		if w.kind <= inContainerOn {
			near = onHost[model.HostOf(w.name)]
		}
		s.seatGroup(groups[w], slices.DeleteFunc(s.standing(near), func(u *model.Unit) bool { return !s.satisfies(u, w) }))
	}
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
	case sl.leader != nil && s.wants[sl.leader].kind <= inContainerOn:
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
	position := make(map[int]int, len(slots))
	for i, sl := range slots {
		position[sl.index] = i
	}
	picks := slices.Repeat([]int{assign.None}, len(slots))
	var rest []int
	for j, u := range units {
		if i, ok := position[u.Number()]; ok {
			picks[i] = j
		} else {
			rest = append(rest, j)
		}
	}
	gaps := len(rest) > 0
	for i := range picks {
		if picks[i] == assign.None && len(rest) > 0 {
			picks[i], rest = rest[0], rest[1:]
		}
	}
	if gaps && len(slots)+len(units) > 2 && slices.ContainsFunc(slots, func(sl *slot) bool { return len(sl.followers) > 0 }) {
		picks = s.heedFollowers(slots, units, picks)
	}
	for i, j := range picks {
		if j != assign.None {
			s.occupant[slots[i]], s.seated[units[j]] = units[j], true
		}
	}
}

// heedFollowers changes the picks where units already placed beside a slot show
// which unit is in it. With gaps in the numbering, Juju may name a new unit so
// that the rule alone would seat it elsewhere than the plan that made it did.
func (s *seating) heedFollowers(slots []*slot, units []*model.Unit, picks []int) []int {
	demands := make([]demand, len(slots))
	for i, sl := range slots {
		demands[i] = demand{}
		for _, follower := range sl.followers {
			demands[i].add(follower, "")
		}
	}
	supplies := make([]demand, len(units))
	for j, u := range units {
		if m := s.Model.Machines[u.Machine]; m != nil {
			supplies[j] = s.supplyAt(m, settled)
		}
	}
	weight := int64(len(slots) + 1)
	return assign.Solve(len(slots), len(units), func(i, j int) int64 {
		if j == assign.None {
			return 0
		}
		cost := -weight * int64(1+demands[i].metBy(supplies[j]))
		if picks[i] == j {
			cost--
		}
		return cost
	})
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
		delete(s.seated, s.occupant[best])
		s.occupant[best], s.seated[leader] = leader, true
	}
}
