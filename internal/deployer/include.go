package deployer

import (
	"os"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/diag"
)

// findIncludes returns options whose includes lead where juju-deployer looked:
// beside each file of targets, in the order of loading.
func (t *translator) findIncludes(options *yamltree.Node) *yamltree.Node {
	if len(options.Pairs()) == 0 {
		return options
	}
	found := slices.Clone(options.Entries)
	for i, entry := range found {
		if path := bundle.IncludedPath(entry.Value.Text); path != "" {
			found[i].Value = t.findInclude(entry.Value, path)
		}
	}
	return options.With(found)
}

func (t *translator) findInclude(n *yamltree.Node, path string) *yamltree.Node {
	// A file in an archive can include only from that archive.
	if n.Origin.Archive != nil {
		return n
	}
	for _, origin := range t.config.origins {
		first := locate(origin, path)
		if first == "" {
			continue
		}
		if own := locate(n.Origin, path); own != "" && own != first {
			t.problems.Warn(n.At, diag.ShadowedInclude{Used: first, Shadowed: own})
		}
		moved := *n
		moved.Origin = origin
		return &moved
	}
	return n
}

// locate returns the absolute path of a local file, or "" if there is none.
func locate(origin yamltree.Origin, name string) string {
	path, err := origin.Path(name)
	if err != nil {
		return ""
	}
	if _, err := os.Stat(path); err != nil {
		return ""
	}
	return path
}
