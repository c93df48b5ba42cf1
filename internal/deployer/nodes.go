package deployer

import (
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/diag"
)

// merge lays values over one another, the weakest first. Mappings merge key by
// key at every depth, and anything else replaces all that is beneath it.
func merge(values []*yamltree.Node) *yamltree.Node {
	if len(values) == 0 {
		return nil
	}
	// Only the mappings above the last value of another kind count.
	first := len(values) - 1
	top := values[first]
	for top.Kind == yamltree.Mapping && first > 0 && values[first-1].Kind == yamltree.Mapping {
		first--
	}
	if first == len(values)-1 {
		return top
	}
	var keys []string
	stacks, at := map[string][]*yamltree.Node{}, map[string]diag.Pos{}
	for _, mapping := range values[first:] {
		for _, entry := range mapping.Entries {
			if stacks[entry.Key] == nil {
				keys = append(keys, entry.Key)
			}
			stacks[entry.Key] = append(stacks[entry.Key], entry.Value)
			at[entry.Key] = entry.At
		}
	}
	entries := make([]yamltree.Entry, len(keys))
	for i, key := range keys {
		entries[i] = yamltree.Entry{Key: key, At: at[key], Value: merge(stacks[key])}
	}
	return top.With(entries)
}

// text returns a scalar without the space around it, or else "".
func text(n *yamltree.Node) string {
	if n.IsNull() {
		return ""
	}
	return strings.TrimSpace(n.Text)
}

func hasAnyKey(n *yamltree.Node, keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return n.Get(key) != nil })
}
