package placement

import (
	"cmp"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/assign"
	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// role is what tells a slot from its fellows: where its unit should be, and
// what should be beside it.
type role struct {
	want      want
	followers demand
}

// heedFollowers moves units among slots where those already placed beside them
// show which unit is in which. With gaps in the numbering, Juju may name a new
// unit so that its number alone would seat it elsewhere than the plan that made
// it did. Units may be seated in these slots, or standing.
func (s *seating) heedFollowers(slots []*slot, units []*model.Unit) {
	followed := slices.ContainsFunc(slots, func(sl *slot) bool { return len(sl.followers) > 0 })
	if !followed || len(slots)+len(units) <= 2 || s.inOwnSlots(slots, units) {
		return
	}
	roles := s.rolesOf(slots)
	had := map[*model.Unit]*role{}
	for i, sl := range slots {
		had[s.occupant[sl]] = roles[i]
	}
	gets := s.cast(roles, units, had)
	moving := map[*role][]*model.Unit{}
	for _, u := range units {
		if gets[u] != had[u] {
			moving[gets[u]] = append(moving[gets[u]], u)
		}
	}
	for i, sl := range slots {
		if u := s.occupant[sl]; u != nil && gets[u] != roles[i] {
			s.vacate(sl)
		}
	}
	for i, sl := range slots {
		if queue := moving[roles[i]]; s.occupant[sl] == nil && len(queue) > 0 {
			s.put(queue[0], sl)
			moving[roles[i]] = queue[1:]
		}
	}
}

// inOwnSlots reports whether every unit has the slot that bears its number.
func (s *seating) inOwnSlots(slots []*slot, units []*model.Unit) bool {
	own := 0
	for _, sl := range slots {
		if u := s.occupant[sl]; u != nil && u.Number() == sl.index {
			own++
		}
	}
	return own == len(units)
}

// rolesOf returns each slot's role. Slots that are alike share one.
func (s *seating) rolesOf(slots []*slot) []*role {
	type key struct {
		want      want
		followers string
	}
	roles, alike := make([]*role, len(slots)), map[key]*role{}
	for i, sl := range slots {
		r := &role{want: s.wants[sl], followers: demand{}}
		for _, follower := range sl.followers {
			r.followers.add(follower, "")
		}
		k := key{r.want, r.followers.String()}
		alike[k] = cmp.Or(alike[k], r)
		roles[i] = alike[k]
	}
	return roles
}

// cast fills as many slots as it can, then explains as many followers, then
// leaves as many units in the roles that they had.
func (s *seating) cast(roles []*role, units []*model.Unit, had map[*model.Unit]*role) map[*model.Unit]*role {
	supplies := make([]demand, len(units))
	for i, u := range units {
		if m := s.Model.Machines[u.Machine]; m != nil {
			supplies[i] = s.supplyAt(m, settled)
		}
	}
	perFollower := int64(len(roles) + 1)
	perSlot := perFollower * (bundle.MaxUnits + 1)
	gets := map[*model.Unit]*role{}
	for i, column := range assign.Solve(roles, len(units), func(r *role, column int) int64 {
		switch {
		case column == assign.None:
			return perSlot
		case !s.satisfies(units[column], r.want):
			return assign.Forbidden
		case had[units[column]] == r:
			return -perFollower*int64(r.followers.metBy(supplies[column])) - 1
		}
		return -perFollower * int64(r.followers.metBy(supplies[column]))
	}) {
		if column != assign.None {
			gets[units[column]] = roles[i]
		}
	}
	return gets
}
