package bundle

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/diag"
)

// Options are the command line's changes to a bundle.
type Options struct {
	Overlays []Source
	// Vars are NAME=VALUE, and Sets are APP.OPTION=VALUE or *.OPTION=VALUE.
	Vars, Sets []string
	// Storage and Devices are APP:NAME=DIRECTIVE.
	Storage, Devices []string
	// Base replaces every base and series, even those that are not valid.
	Base string
	// Lenient turns misspelt and repeated keys into warnings.
	Lenient bool
}

// Tree is a bundle that has been parsed, or translated from another format.
type Tree struct {
	// Documents are the bundle and then its overlays.
	Documents []*yamltree.Node
	// Overrides maps options to values for every charm that has them.
	Overrides *yamltree.Node
	// InModel makes an undeclared machine number mean the model's own machine.
	InModel bool
	// IfPrincipal names the applications for which Application.IfPrincipal holds.
	IfPrincipal map[string]bool
	// Charmless names the applications whose lack of a charm has been reported.
	Charmless map[string]bool
}

// Load reads, merges and checks a bundle, and reports every problem it finds.
//
// The bundle is nil only if nothing useful could be read. Otherwise it is
// consistent even when there are errors, so that checking can go on: faulty
// parts are left out, and a faulty "to" entry is Unplaced.
func Load(src Source, opts Options) (*Bundle, diag.List) {
	variables, problems := Variables(opts.Vars)
	parser := &yamltree.Parser{Variables: variables}
	var tree Tree
	for _, source := range slices.Concat([]Source{src}, opts.Overlays) {
		documents, problem := parseBundle(source, parser)
		if problem == nil && len(tree.Documents)+len(documents) == 0 {
			problem = &diag.Problem{Severity: diag.Error, At: diag.Pos{File: src.Name}, Message: "the bundle is empty"}
		}
		if problem != nil {
			// Later files may need this one's anchors, so they go unread.
			return nil, append(problems, problem)
		}
		tree.Documents = append(tree.Documents, documents...)
	}
	b, decoding := Decode(tree, opts)
	return b, slices.Concat(problems, UnusedVariables(parser), DuplicateKeys(parser, opts.Lenient), decoding)
}

// Decode is Load for documents that are already parsed. The caller has read
// opts.Overlays and applied opts.Vars.
func Decode(tree Tree, opts Options) (*Bundle, diag.List) {
	d := newDecoder(tree, opts)
	for _, document := range tree.Documents {
		d.merge(document)
	}
	if len(d.draft.applications) == 0 {
		if d.problems.Errors() == 0 {
			d.problems.Errorf(d.draft.at, "the bundle has no applications")
		}
		return nil, d.problems
	}
	d.decodeHeader()
	d.decodeMachines()
	d.decodeApplications(tree)
	d.decodeSaas()
	d.decodeRelations()
	d.decodeOverrides(tree.Overrides)
	d.applyFlags(opts)
	d.checkPlacements(tree.InModel)
	d.checkImages()
	d.checkOfferNames()
	return d.bundle, d.problems
}

// parseBundle returns a source's documents, if they can be those of a bundle.
func parseBundle(src Source, parser *yamltree.Parser) ([]*yamltree.Node, *diag.Problem) {
	documents, problem := src.Parse(parser)
	if problem != nil {
		return nil, problem
	}
	var problems diag.List
	for _, document := range documents {
		if document.Kind != yamltree.Mapping {
			return nil, problems.Errorf(document.At, `a bundle is a mapping with keys such as "applications", not %s`, document.Kind)
		}
		if HasTargets(document) {
			problem := problems.Errorf(document.At, "this is a juju-deployer file with named targets, which cannot be laid over a bundle")
			problem.Hintf("give the file of targets first, or move one target's keys to the top level")
			return nil, problem
		}
	}
	return documents, nil
}

// HasTargets reports whether a document is juju-deployer's mapping of named
// targets, rather than a bundle or an overlay.
func HasTargets(document *yamltree.Node) bool {
	has := func(n *yamltree.Node, keys ...string) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return n.Get(key) != nil })
	}
	if has(document, "applications") {
		return false
	}
	if services := document.Get("services"); services != nil {
		return has(services, "services") && !has(services.Get("services"), "charm")
	}
	return has(document, "include-config", "include-configs") ||
		slices.ContainsFunc(document.Entries, func(e yamltree.Entry) bool {
			return !slices.Contains(bundleKeys.known, e.Key) &&
				has(e.Value, "services", "applications", "inherits", "overrides")
		})
}

// DuplicateKeys reports the keys that the parser has met twice in one mapping.
func DuplicateKeys(parser *yamltree.Parser, lenient bool) diag.List {
	var problems diag.List
	for _, duplicate := range parser.Duplicates {
		first, last := duplicate.First, duplicate.Last
		same := first.Value.Kind == yamltree.Scalar && last.Value.Kind == yamltree.Scalar && first.Value.Text == last.Value.Text
		problem := problems.Errorf(last.At, "key %.80q is written twice, first on line %d", last.Key, first.At.Line)
		problem.Hintf("join the two, or remove one")
		if same || lenient || last.Value.Origin.Downloaded {
			problem.Severity = diag.Warning
			problem.Hintf("the last one counts")
		}
	}
	return problems
}
