package agents

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

// A pairing is a subordinate application and a principal one that it is related to.
type pairing struct{ subordinate, principal *state.Application }

func (r *round) tendRelations() {
	related := map[pairing]bool{}
	for _, relation := range r.state.Relations {
		if relation.Life != state.Alive {
			r.removeRelation(relation)
			continue
		}
		if p, ok := r.pairingOf(relation); ok {
			related[p] = true
			r.addSubordinates(p, relation)
		}
	}
	r.dismissSubordinates(related)
}

// removeRelation waits for the units to leave. Seen on Juju. It does not if the removal
// of either application is forced. Assumed.
func (r *round) removeRelation(relation *state.Relation) {
	forced := slices.ContainsFunc(relation.Endpoints, func(end state.Endpoint) bool {
		app := r.state.Applications[end.Application]
		return app != nil && app.Removal.Force
	})
	if forced || len(r.members[relation]) == 0 {
		r.state.RemoveRelation(relation)
		r.changed = true
	}
}

// pairingOf finds none in a relation between two subordinates, which makes no units.
func (r *round) pairingOf(relation *state.Relation) (pairing, bool) {
	if len(relation.Endpoints) < 2 || !relation.ContainerScoped() {
		return pairing{}, false
	}
	a, b := r.state.Applications[relation.Endpoints[0].Application], r.state.Applications[relation.Endpoints[1].Application]
	if b.Subordinate() {
		a, b = b, a
	}
	return pairing{a, b}, !b.Subordinate()
}

// addSubordinates serves each principal that has entered the relation. Assumed.
func (r *round) addSubordinates(p pairing, relation *state.Relation) {
	for _, m := range r.members[relation] {
		unit := m.uniter.unit
		served := slices.ContainsFunc(unit.Subordinates, func(u *state.Unit) bool { return u.Application == p.subordinate })
		if unit.Application == p.principal && unit.Life == state.Alive && !unit.Removed && !served {
			r.state.AddSubordinate(p.subordinate, unit)
			r.changed = true
		}
	}
}

// dismissSubordinates destroys those no longer related to their principals. Seen on Juju.
func (r *round) dismissSubordinates(related map[pairing]bool) {
	for _, app := range r.state.Applications {
		for _, unit := range app.Units {
			if unit.Principal != nil && unit.Life == state.Alive && !related[pairing{app, unit.Principal.Application}] {
				r.state.DestroyUnit(unit, state.Removal{})
				r.changed = true
			}
		}
	}
}
