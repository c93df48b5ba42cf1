package placement

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// unitMatch says which live unit fills which slot.
type unitMatch struct {
	unitIn map[*slot]*model.Unit
	wants  map[*slot]want
	// misplaced are the slots whose units are not where they should be.
	misplaced []*slot
	// surplus are the units that fill no slot.
	surplus []*model.Unit
}

// matchUnits matches live units to slots by where they are, given the model's
// machine for each bundle machine that has one. A misplaced unit fills a slot
// that would otherwise be free.
func matchUnits(in *input, mapped map[string]*model.Machine) unitMatch {
	return matchWith(in, mapped, func(*appSlots) bool { return true })
}

// matchForRelocation is matchUnits, except that the misplaced units of the
// applications that are being relocated are surplus.
func matchForRelocation(in *input, mapped map[string]*model.Machine) unitMatch {
	return matchWith(in, mapped, func(app *appSlots) bool { return !app.relocate })
}

func matchWith(in *input, mapped map[string]*model.Machine, keepsMisplaced func(*appSlots) bool) unitMatch {
	match := unitMatch{unitIn: map[*slot]*model.Unit{}, wants: map[*slot]want{}}
	for _, app := range in.apps {
		wants := make([]want, len(app.slots))
		for i, s := range app.slots {
			wants[i] = wantOf(s, mapped, match)
			match.wants[s] = wants[i]
		}
		unitsUnstated := len(app.slots) == 0 && !app.spec.Units.Stated
		if len(app.live)+len(app.abandoned) == 0 || unitsUnstated {
			continue
		}
		m := &matcher{model: in.req.Model, app: app, wants: wants, unitIn: make([]*model.Unit, len(wants)), matched: map[*model.Unit]bool{}}
		m.fillByPlace()
		if keepsMisplaced(app) {
			match.misplaced = append(match.misplaced, m.fillWithMisplaced()...)
		}
		m.keepLeader()
		for i, u := range m.unitIn {
			if u != nil {
				match.unitIn[app.slots[i]] = u
			}
		}
		match.surplus = append(match.surplus, slices.Concat(m.unmatched(app.live), app.abandoned)...)
	}
	return match
}

// matcher fills the slots of one application. Its slices are indexed as the slots are.
type matcher struct {
	model   *model.Snapshot
	app     *appSlots
	wants   []want
	unitIn  []*model.Unit
	matched map[*model.Unit]bool
}

// fillByPlace gives slots the units that are where they should be.
func (m *matcher) fillByPlace() {
	var distinct []want
	groups := map[want][]*slot{}
	for i, w := range m.wants {
		if groups[w] == nil {
			distinct = append(distinct, w)
		}
		groups[w] = append(groups[w], m.app.slots[i])
	}
	slices.SortStableFunc(distinct, func(a, b want) int { return cmp.Compare(a.kind, b.kind) })
	onHost := map[string][]*model.Unit{}
	for _, u := range m.app.live {
		host := model.HostOf(u.Machine)
		onHost[host] = append(onHost[host], u)
	}

	var inexact []*slot
	for _, w := range distinct {
		near := m.app.live
		if w.exact() {
			near = onHost[model.HostOf(w.name)]
		}
		units := filter.Keep(near, func(u *model.Unit) bool { return !m.matched[u] && w.metAt(m.model, u.Machine) })
		m.fillGroup(groups[w], units)
		if w.exact() {
			m.rearrange(groups[w], units)
		} else {
			inexact = append(inexact, groups[w]...)
		}
	}
	// One unit may suit inexact slots of several kinds, so they are weighed together.
	m.rearrange(inexact, slices.Concat(m.unitsIn(inexact), m.unmatched(m.app.live)))
}

// fillWithMisplaced gives the free slots the units that are left, and returns
// those slots. Units never move, so one in the wrong place still counts.
func (m *matcher) fillWithMisplaced() []*slot {
	isFree := func(s *slot) bool { return m.unitIn[s.index] == nil }
	free := filter.Keep(m.app.slots, isFree)
	m.fillGroup(free, m.unmatched(m.app.live))
	return slices.DeleteFunc(free, isFree)
}

// fillGroup fills interchangeable slots. The unit numbered N keeps slot N, and
// the rest take the free slots in natural order.
func (m *matcher) fillGroup(slots []*slot, units []*model.Unit) {
	if len(units) == 0 {
		return
	}
	numbered := make(map[int]*slot, len(slots))
	for _, s := range slots {
		numbered[s.index] = s
	}
	var rest []*model.Unit
	for _, u := range units {
		if s := numbered[u.Number()]; s != nil {
			m.put(u, s)
		} else {
			rest = append(rest, u)
		}
	}
	spareSlots := len(slots) - len(units)
	for _, s := range slots {
		if m.unitIn[s.index] != nil || len(rest) == 0 {
			continue
		}
		if spareSlots > 0 && m.ownUnitIsUnmatched(s) {
			spareSlots--
			continue
		}
		m.put(rest[0], s)
		rest = rest[1:]
	}
}

// ownUnitIsUnmatched reports whether the unit with a slot's number has no slot
// yet. If that unit turns out to be misplaced, this is the slot that it fills.
func (m *matcher) ownUnitIsUnmatched(s *slot) bool {
	u := m.model.Unit(fmt.Sprintf("%s/%d", m.app.name, s.index))
	return staysOnMachine(u) && !m.matched[u]
}

// keepLeader keeps the application's leader from being surplus, if it can take
// the slot of a unit that is no better placed and has nothing beside it. Where units
// are drained, the choice must not change once it is made, and leaders do.
func (m *matcher) keepLeader() {
	i := slices.IndexFunc(m.app.live, func(u *model.Unit) bool { return u.Leader && !m.matched[u] })
	if i < 0 || m.app.drains {
		return
	}
	leader := m.app.live[i]
	var best *slot
	for _, s := range m.app.slots {
		u, w := m.unitIn[s.index], m.wants[s.index]
		if u == nil || len(s.colocated) > 0 {
			continue
		}
		betterPlaced := w.metAt(m.model, u.Machine) && !w.metAt(m.model, leader.Machine)
		if !betterPlaced && (best == nil || u.Number() > m.unitIn[best.index].Number()) {
			best = s
		}
	}
	if best != nil {
		m.vacate(best)
		m.put(leader, best)
	}
}

func (m *matcher) put(u *model.Unit, s *slot) {
	m.unitIn[s.index], m.matched[u] = u, true
}

func (m *matcher) vacate(s *slot) {
	delete(m.matched, m.unitIn[s.index])
	m.unitIn[s.index] = nil
}

// unmatched returns those of the units that have no slot.
func (m *matcher) unmatched(units []*model.Unit) []*model.Unit {
	return filter.Keep(units, func(u *model.Unit) bool { return !m.matched[u] })
}

func (m *matcher) unitsIn(slots []*slot) []*model.Unit {
	var units []*model.Unit
	for _, s := range slots {
		if u := m.unitIn[s.index]; u != nil {
			units = append(units, u)
		}
	}
	return units
}
