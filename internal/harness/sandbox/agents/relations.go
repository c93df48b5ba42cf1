package agents

import (
	"slices"
	"strings"

	"github.com/juju/charm/v12"
	"github.com/juju/juju/core/status"
	"github.com/juju/juju/state"
)

type relationMemory struct {
	joined  bool
	inScope map[string]bool
	mirror  *mirror
}

func (r *round) tendRelations() {
	present := map[int]bool{}
	for _, relation := range r.allRelations {
		present[relation.Id()] = true
		if r.relations[relation.Id()] == nil {
			r.relations[relation.Id()] = &relationMemory{inScope: map[string]bool{}}
		}
		if relation.Life() == state.Alive {
			r.join(relation, r.relations[relation.Id()])
			r.tendMirror(relation, r.relations[relation.Id()])
		} else {
			r.leave(relation)
		}
	}
	for id, memory := range r.relations {
		if !present[id] && (memory.mirror == nil || r.did(r.removeMirror(memory.mirror))) {
			delete(r.relations, id)
		}
	}
	r.dismissSubordinates()
}

// join enters units into a relation. A container-scoped one takes every
// principal, since entering is what creates a subordinate. For any other, one
// unit is enough to make its removal wait for the agents, and far cheaper.
func (r *round) join(relation *state.Relation, memory *relationMemory) {
	everyPrincipal := containerScoped(relation)
	if memory.joined && !everyPrincipal || r.mirrors(relation) {
		return
	}
	for _, unit := range r.members(relation) {
		if unit.Life() != state.Alive || !r.memoryOf(unit.Name()).started || memory.inScope[unit.Name()] {
			continue
		}
		if everyPrincipal && !unit.IsPrincipal() && r.hasPrincipal(relation) {
			continue
		}
		member, err := relation.Unit(unit)
		if !r.ok(err) || !r.did(member.EnterScope(nil)) {
			continue
		}
		memory.inScope[unit.Name()] = true
		if !everyPrincipal {
			break
		}
	}
	if !memory.joined && len(memory.inScope) > 0 {
		memory.joined = r.did(relation.SetStatus(status.StatusInfo{Status: status.Joined}))
	}
}

func (r *round) leave(relation *state.Relation) {
	for _, unit := range r.members(relation) {
		member, err := relation.Unit(unit)
		if !r.ok(err) {
			continue
		}
		if inScope, err := member.InScope(); r.ok(err) && inScope {
			r.did(member.LeaveScope())
		}
	}
}

// dismissSubordinates removes those no longer related to their principals.
func (r *round) dismissSubordinates() {
	type pair struct{ a, b string }
	related := map[pair]bool{}
	for _, relation := range r.allRelations {
		if ends := relation.Endpoints(); len(ends) == 2 && containerScoped(relation) && relation.Life() == state.Alive {
			related[pair{ends[0].ApplicationName, ends[1].ApplicationName}] = true
			related[pair{ends[1].ApplicationName, ends[0].ApplicationName}] = true
		}
	}
	for _, unit := range r.allUnits {
		principal, subordinate := unit.PrincipalName()
		host, _, _ := strings.Cut(principal, "/")
		if subordinate && unit.Life() == state.Alive && !related[pair{unit.ApplicationName(), host}] {
			r.did(unit.Destroy())
		}
	}
}

func (r *round) members(relation *state.Relation) []*state.Unit {
	var units []*state.Unit
	for _, end := range relation.Endpoints() {
		units = append(units, r.unitsOf[end.ApplicationName]...)
	}
	return units
}

func (r *round) hasPrincipal(relation *state.Relation) bool {
	return slices.ContainsFunc(relation.Endpoints(), func(end state.Endpoint) bool {
		app := r.applications[end.ApplicationName]
		return app != nil && app.IsPrincipal()
	})
}

func containerScoped(relation *state.Relation) bool {
	return slices.ContainsFunc(relation.Endpoints(), func(end state.Endpoint) bool {
		return end.Scope == charm.ScopeContainer
	})
}

// mirrors reports whether a relation is the copy of one in another model,
// whose simulation looks after it.
func (r *round) mirrors(relation *state.Relation) bool {
	return slices.ContainsFunc(relation.Endpoints(), func(end state.Endpoint) bool {
		return r.applications[end.ApplicationName] == nil && strings.HasPrefix(end.ApplicationName, "remote-")
	})
}
