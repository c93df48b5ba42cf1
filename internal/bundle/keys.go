package bundle

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/diag"
)

// Schema lists the keys of one kind of mapping.
type Schema struct {
	section diag.BundleSection
	known   []string
	// ignored are keys that mean something to other tools, such as charmcraft.
	ignored []string
	// wrongKeys maps common mistakes that are not misspellings to the intended key.
	wrongKeys map[string]string
	// top marks the top level, where people keep anchors under keys of their own.
	top bool
	// closed makes any unknown key an error, where to ignore one could lose data.
	closed bool
}

var (
	bundleKeys = Schema{
		section: diag.TopSection,
		known: []string{
			"actions", "applications", "bundle", "default-base", "description", "docs", "machines", "model-config",
			"model-constraints", "name", "relations", "saas", "secrets", "series", "services", "storage-pools", "tags", "variables",
		},
		ignored:   []string{"issues", "links", "source", "type", "website"},
		wrongKeys: map[string]string{"base": "default-base", "default-series": "series", "apps": "applications", "integrations": "relations"},
		top:       true,
	}
	applicationKeys = Schema{
		section: diag.ApplicationSection,
		known: []string{
			"annotations", "base", "bindings", "channel", "charm", "constraints", "devices", "expose",
			"exposed-endpoints", "num_units", "offers", "options", "placement", "plan", "resources",
			"revision", "scale", "series", "storage", "to", "trust",
		},
		wrongKeys: map[string]string{
			"config": "options", "units": "num_units", "default-base": "base", "bind": "bindings",
			"endpoint-bindings": "bindings", "force-machine": "to", "rev": "revision",
		},
	}
	machineKeys = Schema{
		section:   diag.MachineSection,
		known:     []string{"annotations", "base", "constraints", "series"},
		wrongKeys: map[string]string{"default-base": "base"},
	}
	saasKeys     = Schema{section: diag.SaasSection, known: []string{"url"}}
	offerKeys    = Schema{section: diag.OfferSection, known: []string{"acl", "endpoints"}}
	exposureKeys = Schema{
		section:   diag.ExposureSection,
		known:     []string{"expose-to-cidrs", "expose-to-spaces"},
		wrongKeys: map[string]string{"cidrs": "expose-to-cidrs", "spaces": "expose-to-spaces"},
	}
)

// IsTopLevelKey reports whether the bundle format has a key at its top level.
func IsTopLevelKey(key string) bool {
	return slices.Contains(bundleKeys.known, key)
}

// NewSchema describes a mapping of another format.
func NewSchema(section diag.BundleSection, known ...string) Schema {
	return Schema{section: section, known: known}
}

// ApplicationSchema describes an application that may have further keys.
func ApplicationSchema(more ...string) Schema {
	s := applicationKeys
	s.known = slices.Concat(s.known, more)
	return s
}

// Fields returns the known keys of a mapping, and reports the others as Decode
// does.
func (s Schema) Fields(n *yamltree.Node, lenient bool) (map[string]*yamltree.Node, diag.List) {
	d := &decoder{lenient: lenient}
	known := d.fields(n, s)
	return known, d.problems
}

// fields are the values of a mapping's known keys.
type fields map[string]*yamltree.Node

// knowsAnyKey reports whether a value is a mapping with one of the known keys.
func (s Schema) knowsAnyKey(n *yamltree.Node) bool {
	return slices.ContainsFunc(s.known, func(key string) bool { return n.Get(key) != nil })
}

// intendedKey returns the known key that was most likely meant by an unknown one.
func (s Schema) intendedKey(key string) (string, bool) {
	if known, ok := s.wrongKeys[key]; ok {
		return known, true
	}
	if len(key) > maxWord {
		return "", false
	}
	if known, ok := diag.Nearest(key, s.known); ok {
		return known, true
	}
	// Two swapped letters count as two edits, too many for a short key.
	for i := 1; i < len(key); i++ {
		swapped := key[:i-1] + key[i:i+1] + key[i-1:i] + key[i+1:]
		if slices.Contains(s.known, swapped) {
			return swapped, true
		}
	}
	return "", false
}

// fields returns the known keys of a mapping, and reports the others.
func (d *decoder) fields(n *yamltree.Node, s Schema) fields {
	if isMalformed(n) {
		d.problems.Error(n.At, diag.MalformedSection{Section: s.section, Got: n.Kind.Shape()})
	}
	f := fields{}
	for _, entry := range n.Pairs() {
		if slices.Contains(s.known, entry.Key) {
			f[entry.Key] = entry.Value
			continue
		}
		intended, misspelt := s.intendedKey(entry.Key)
		// Bundles have keys of their own, such as "options", that are a letter or two from that one.
		misspelt = misspelt && (intended != "actions" || statesActions(entry.Value))
		holdsAnchors := (s.top && entry.Anchored) || (!misspelt && entry.HoldsAnchor)
		if holdsAnchors || slices.Contains(s.ignored, entry.Key) {
			continue
		}
		switch {
		case !misspelt && s.closed:
			d.problems.Error(entry.At, diag.RefusedSectionKey{Key: diag.Excerpt(entry.Key), Known: s.known})
		case !misspelt:
			// Generated bundles repeat a private key in every application.
			d.reportOnce(diag.Warning, entry.At, diag.UnknownSectionKey{Section: s.section, Key: diag.Excerpt(entry.Key)})
		case d.lenient || n.Origin.Downloaded:
			d.problems.Warn(entry.At, diag.MisspeltSectionKey{Section: s.section, Key: entry.Key, Intended: intended, Ignored: true})
		default:
			d.problems.Error(entry.At, diag.MisspeltSectionKey{Section: s.section, Key: entry.Key, Intended: intended})
			// The run will stop. Reading the key as intended avoids further errors.
			if f[intended] == nil {
				f[intended] = entry.Value
			}
		}
	}
	return f
}
