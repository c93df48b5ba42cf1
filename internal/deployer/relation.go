package deployer

import (
	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/diag"
)

var consumerSchema = bundle.NewSchema(diag.RelationSection, "consumes", "weight")

// relationPairs returns the relations of one layer as pairs. Relations add up
// and never replace one another, so the layers need not agree on a spelling.
func (t *translator) relationPairs(section *yamltree.Node) []*yamltree.Node {
	var pairs []*yamltree.Node
	if section != nil && section.Kind == yamltree.Mapping {
		for _, entry := range section.Entries {
			pairs = append(pairs, t.consumed(section, entry)...)
		}
		return pairs
	}
	for _, relation := range section.List() {
		if ends := relation.Items; len(ends) == 2 && len(ends[1].Items) > 0 {
			pairs = append(pairs, fanOut(ends[0], ends[1].Items)...)
		} else {
			pairs = append(pairs, relation)
		}
	}
	return pairs
}

func (t *translator) joinsRemovedService(pair *yamltree.Node) bool {
	return bundle.JoinsAny(pair, t.removed)
}

// consumed returns the pairs of "web: {weight: 10, consumes: [db, cache]}".
func (t *translator) consumed(section *yamltree.Node, entry yamltree.Entry) []*yamltree.Node {
	consumer := section.WithText(entry.Key)
	consumer.At = entry.At
	if entry.Value.Kind != yamltree.Mapping && !entry.Value.IsEmpty() {
		t.problems.Error(entry.At, diag.ConsumerNotMapping{Consumer: entry.Key, Got: entry.Value.Kind.Shape()})
		return nil
	}
	f := t.fields(entry.Value, consumerSchema)
	if weight := f["weight"]; !weight.IsEmpty() {
		t.noteOnce(weight.At, diag.RelationWeightsIgnored{})
	} else if f["consumes"] == nil {
		t.problems.Error(entry.At, diag.MissingConsumes{Consumer: entry.Key})
	}
	return fanOut(consumer, f["consumes"].List())
}

func fanOut(first *yamltree.Node, others []*yamltree.Node) []*yamltree.Node {
	pairs := make([]*yamltree.Node, len(others))
	for i, other := range others {
		pairs[i] = other.WithItems(first, other)
	}
	return pairs
}
