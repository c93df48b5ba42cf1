package bundle

import (
	"errors"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/names"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

func (d *decoder) decodeRelations() {
	seen := map[object.Relation]bool{}
	for _, n := range d.draft.relations {
		relation, ok := d.relation(n)
		if ok && !seen[relation.ID()] {
			seen[relation.ID()] = true
			d.bundle.Relations = append(d.bundle.Relations, relation)
		}
	}
}

func (d *decoder) relation(n *yamltree.Node) (Relation, bool) {
	if n.IsNull() {
		return Relation{}, false
	}
	if len(n.Items) != 2 || n.Items[0].IsEmpty() || n.Items[1].IsEmpty() {
		d.problems.Error(n.At, diag.RelationNotPair{})
		return Relation{}, false
	}
	first, firstOK := d.endpoint(n.Items[0])
	second, secondOK := d.endpoint(n.Items[1])
	if !firstOK || !secondOK {
		return Relation{}, false
	}
	if first.Application == second.Application {
		d.problems.Error(n.At, diag.RelationToItself{Application: first.Application})
		return Relation{}, false
	}
	if d.bundle.Saas[first.Application] != nil && d.bundle.Saas[second.Application] != nil {
		d.problems.Error(n.At, diag.RelationBetweenSaas{First: first.Application, Second: second.Application})
		return Relation{}, false
	}
	return Relation{At: n.SetAt(n.At), Ends: [2]object.Endpoint{first, second}}, true
}

// endpoint returns one end of a relation, if it is in the bundle.
func (d *decoder) endpoint(n *yamltree.Node) (object.Endpoint, bool) {
	end := parseField(d, JoinColon(n), diag.EndpointField, parseEndpoint)
	name := end.Value.Application
	if !end.Stated || d.omitted[name] {
		return object.Endpoint{}, false
	}
	if d.bundle.Applications[name] == nil && d.bundle.Saas[name] == nil {
		alternatives := d.alternatives(name, d.draft.applications, d.draft.saas)
		d.problems.Error(n.At, diag.RelationEndNotInBundle{Name: diag.Excerpt(name), Alternatives: alternatives})
		return object.Endpoint{}, false
	}
	return end.Value, true
}

func parseEndpoint(text string) (object.Endpoint, error) {
	application, name, named := strings.Cut(text, ":")
	if application == "" || (named && !names.IsValidEndpoint(name)) {
		return object.Endpoint{}, errors.New("the form is APPLICATION or APPLICATION:ENDPOINT")
	}
	return object.Endpoint{Application: application, Name: name}, nil
}

// JoinColon reads "db: server" as "db:server". The space makes YAML see a
// mapping, which can mean nothing else in a relation or a placement.
func JoinColon(n *yamltree.Node) *yamltree.Node {
	if len(n.Entries) != 1 || n.Entries[0].Value.Kind != yamltree.Scalar {
		return n
	}
	entry := n.Entries[0]
	return &yamltree.Node{Kind: yamltree.Scalar, At: n.At, Text: entry.Key + ":" + entry.Value.Text}
}

// JoinsAny reports whether either end of a relation is one of some applications.
func JoinsAny(relation *yamltree.Node, applications map[string]bool) bool {
	return slices.ContainsFunc(relation.Items, func(end *yamltree.Node) bool {
		application, _, _ := strings.Cut(strings.TrimSpace(JoinColon(end).Text), ":")
		return applications[application]
	})
}
