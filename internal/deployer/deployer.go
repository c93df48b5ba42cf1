// Package deployer reads juju-deployer's files of named targets. It translates
// one target into the tree of a bundle, and leaves every check that the two
// formats share to package bundle.
package deployer

import (
	"maps"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// Options are the command line's choices for a file of targets.
type Options struct {
	bundle.Options
	// Target is the value of --target. A file with one target needs none.
	Target string
	// Repository is the directory of charm checkouts. If it is empty, it is the
	// working directory.
	Repository string
	// FetchInto is the absolute path of the folder that branches are about to be cloned to, if they are.
	FetchInto string
}

// HasTargets reports whether a document is a mapping of named targets, rather
// than a bundle or an overlay.
func HasTargets(document *yamltree.Node) bool {
	if hasAnyKey(document, "applications") {
		return false
	}
	if services := document.Get("services"); services != nil {
		// It is a bundle's section, unless a target is itself named "services".
		return hasAnyKey(services, "services") && !hasAnyKey(services.Get("services"), "charm")
	}
	isTarget := func(entry yamltree.Entry) bool {
		return !bundle.IsTopLevelKey(entry.Key) && hasAnyKey(entry.Value, "services", "applications", "inherits", "overrides")
	}
	return hasAnyKey(document, "include-config", "include-configs") || slices.ContainsFunc(document.Entries, isTarget)
}

// Targets lists the names of the targets, in natural order.
func (c *Config) Targets() []string {
	return natural.Keys(c.targets)
}

// Bundle translates one target. The bundle is nil only if nothing useful could be
// made of it.
//
// The bundle has no Name: unrelated files share target names such as "base", and
// --prune removes whatever else was recorded under a name.
func (c *Config) Bundle(opts Options) (*bundle.Bundle, Quirks, diag.List) {
	t := newTranslator(c, opts)
	layers := t.chosenLayers()
	if layers == nil {
		return nil, Quirks{}, t.problems
	}
	tree, translated := t.translate(layers)
	for _, layer := range c.bundleOverlays {
		tree.Documents = append(tree.Documents, layer.Document)
	}
	b, decoding := bundle.Decode(tree, opts.Options)
	if b != nil {
		t.quirks.UnitsIfPrincipal = t.unitsIfPrincipal(b)
		dropNullOptions(b)
		b.CreditOverlays(c.overlayFiles, slices.Concat(translated, c.bundleOverlays))
	}
	return b, t.quirks, slices.Concat(t.problems, decoding)
}

// dropNullOptions makes a null option state nothing. In a target it only hides
// the value beneath it, whereas in a bundle it would reset the option.
func dropNullOptions(b *bundle.Bundle) {
	for _, app := range b.Applications {
		maps.DeleteFunc(app.Options, func(name string, text bundle.Text) bool {
			return text.Null || (b.Overrides[name].Null && !text.Explicit)
		})
	}
	maps.DeleteFunc(b.Overrides, func(_ string, override bundle.Text) bool { return override.Null })
}
