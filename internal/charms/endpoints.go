package charms

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// jujuInfo is the endpoint that every application has without declaring it.
var jujuInfo = charm.Relation{Name: "juju-info", Role: charm.RoleProvider, Interface: "juju-info", Scope: charm.ScopeGlobal}

// Side is one end of a relation as written, with what is on offer there.
type Side struct {
	object.Endpoint
	Offered     []charm.Relation
	Subordinate bool
	Remote      bool
}

// Side returns an end of a relation at an application that runs this charm.
func (m *Metadata) Side(end object.Endpoint) Side {
	side := Side{Endpoint: end, Subordinate: m.Meta.Subordinate}
	for _, relation := range natural.All(m.Meta.CombinedRelations()) {
		if relation.Role != charm.RolePeer {
			side.Offered = append(side.Offered, relation)
		}
	}
	side.Offered = append(side.Offered, jujuInfo)
	return side
}

// Names lists the endpoints on offer.
func (s Side) Names() []string {
	names := make([]string, len(s.Offered))
	for i, relation := range s.Offered {
		names[i] = relation.Name
	}
	return names
}

// Bindable lists the endpoints that can be bound to a space or exposed.
func (m *Metadata) Bindable() []string {
	return slices.Concat(natural.Keys(m.Meta.CombinedRelations()), natural.Keys(m.Meta.ExtraBindings))
}

// Match finds the one relation that two sides can mean, by the controller's rules.
// If there is not exactly one, it returns the reason.
func Match(a, b Side) (model.Relation, diag.Reason) {
	written := [2]object.Endpoint{a.Endpoint, b.Endpoint}
	var matches, explicit []model.Relation
	var refusal diag.Reason = diag.NoEndpointsMatch{Sides: [2]diag.RelationSide{a.describe(), b.describe()}}
	for _, x := range a.named() {
		for _, y := range b.named() {
			container := x.Scope == charm.ScopeContainer || y.Scope == charm.ScopeContainer
			switch {
			case x.Interface != y.Interface || x.Role == y.Role:
			case container && (a.Remote || b.Remote):
				refusal = diag.ContainerRelationToSaas{Ends: written}
			case container && !a.Subordinate && !b.Subordinate:
				refusal = diag.ContainerRelationOfPrincipals{Ends: written}
			default:
				ends := [2]object.Endpoint{{Application: a.Application, Name: x.Name}, {Application: b.Application, Name: y.Name}}
				matches = append(matches, model.Relation{Ends: ends, Container: container})
				if !x.IsImplicit() && !y.IsImplicit() {
					explicit = append(explicit, matches[len(matches)-1])
				}
			}
		}
	}
	switch {
	case len(matches) == 1:
		return matches[0], nil
	case len(explicit) == 1:
		return explicit[0], nil
	case len(matches) > 1:
		ambiguous := diag.AmbiguousRelation{Ends: written}
		for _, match := range matches {
			ambiguous.Matches = append(ambiguous.Matches, match.Ends)
		}
		return model.Relation{}, ambiguous
	}
	return model.Relation{}, refusal
}

// named returns the endpoints that the side may mean.
func (s Side) named() []charm.Relation {
	if s.Name == "" {
		return s.Offered
	}
	// The first wins, as a charm may declare a juju-info of its own.
	if i := slices.Index(s.Names(), s.Name); i >= 0 {
		return s.Offered[i : i+1]
	}
	return nil
}

func (s Side) describe() diag.RelationSide {
	side := diag.RelationSide{End: s.Endpoint}
	if named := s.named(); s.Name != "" && len(named) == 1 {
		side.Role, side.Interface = named[0].Role, named[0].Interface
	}
	return side
}
