package placement

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/assign"
	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// role is what tells a slot from the others of its application: where its unit
// should be, and what should be beside it.
type role struct {
	want      want
	colocated demand
}

// rearrange moves units among slots where the units beside them show which is in
// which. With gaps in the numbering, a unit's number alone may suggest another
// slot than the one that it was added for. Each of the units is in one of these
// slots, or in none.
func (m *matcher) rearrange(slots []*slot, units []*model.Unit) {
	anyColocated := slices.ContainsFunc(slots, func(s *slot) bool { return len(s.colocated) > 0 })
	noChoice := len(slots)+len(units) <= 2
	if !anyColocated || noChoice || m.countInOwnSlot(slots) == len(units) {
		return
	}
	roles := m.rolesOf(slots)
	had := map[*model.Unit]*role{}
	for i, s := range slots {
		had[m.unitIn[s.index]] = roles[i]
	}
	gets := assignRoles(m.model, roles, units, had)
	moving := map[*role][]*model.Unit{}
	for _, u := range units {
		if gets[u] != had[u] {
			moving[gets[u]] = append(moving[gets[u]], u)
		}
	}
	for i, s := range slots {
		if u := m.unitIn[s.index]; u != nil && gets[u] != roles[i] {
			m.vacate(s)
		}
	}
	for i, s := range slots {
		queue := moving[roles[i]]
		if m.unitIn[s.index] == nil && len(queue) > 0 {
			m.put(queue[0], s)
			moving[roles[i]] = queue[1:]
		}
	}
}

// countInOwnSlot counts the slots that hold the unit with their own number.
func (m *matcher) countInOwnSlot(slots []*slot) int {
	count := 0
	for _, s := range slots {
		if u := m.unitIn[s.index]; u != nil && u.Number() == s.index {
			count++
		}
	}
	return count
}

// rolesOf returns each slot's role. Slots that are alike share one.
func (m *matcher) rolesOf(slots []*slot) []*role {
	type key struct {
		want      want
		colocated string
	}
	roles, alike := make([]*role, len(slots)), map[key]*role{}
	for i, s := range slots {
		r := &role{want: m.wants[s.index], colocated: demand{}}
		for _, beside := range s.colocated {
			r.colocated.add(beside, "")
		}
		k := key{r.want, r.colocated.String()}
		if alike[k] == nil {
			alike[k] = r
		}
		roles[i] = alike[k]
	}
	return roles
}

// assignRoles gives units roles. It fills as many as it can, then accounts for as
// many colocated units as it can, then leaves most units in the roles that they had.
func assignRoles(s *model.Snapshot, roles []*role, units []*model.Unit, had map[*model.Unit]*role) map[*model.Unit]*role {
	supplies := make([]demand, len(units))
	for i, u := range units {
		if m := s.Machines[u.Machine]; m != nil {
			supplies[i] = supplyAt(s, m, staysOnMachine)
		}
	}
	perColocated := int64(len(roles) + 1)
	perSlot := perColocated * (bundle.MaxUnits + 1)
	cost := func(r *role, column int) int64 {
		if column == assign.None {
			return perSlot
		}
		if !r.want.metAt(s, units[column].Machine) {
			return assign.Forbidden
		}
		cost := -perColocated * int64(r.colocated.metBy(supplies[column]))
		if had[units[column]] == r {
			cost--
		}
		return cost
	}
	gets := map[*model.Unit]*role{}
	for i, column := range assign.Solve(roles, len(units), cost) {
		if column != assign.None {
			gets[units[column]] = roles[i]
		}
	}
	return gets
}
