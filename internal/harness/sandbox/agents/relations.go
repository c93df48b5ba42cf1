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
			r.state.RemoveRelation(relation)
			r.changed = true
			continue
		}
		if relation.Status.Value != state.Joined && r.state.HasStartedUnit(relation) {
			relation.Status = state.NewStatus(state.Joined, "")
		}
		if p, ok := r.pairingOf(relation); ok {
			related[p] = true
			r.addSubordinates(p)
		}
	}
	r.dismissSubordinates(related)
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

func (r *round) addSubordinates(p pairing) {
	for _, unit := range p.principal.Units {
		served := slices.ContainsFunc(unit.Subordinates, func(u *state.Unit) bool { return u.Application == p.subordinate })
		if unit.Life == state.Alive && unit.Started() && !served {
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
