// Package load reads a bundle and its overlays, in any format. It parses each
// file once, and hands the result to package bundle or to package deployer.
package load

import (
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/deployer"
	"github.com/juju-bundler/juju-bundler/internal/diag"
)

// Options are the command line's changes to a bundle.
type Options struct {
	Overlays []bundle.Source
	// Vars are NAME=VALUE, and Sets are APP.OPTION=VALUE or *.OPTION=VALUE.
	Vars, Sets []string
	// Storage and Devices are APP:NAME=DIRECTIVE.
	Storage, Devices []string
	// Base replaces every base and series, even those that are not valid.
	Base string
	// KeepBases is that of bundle.Options.
	KeepBases bool
	// Lenient turns misspelt and repeated keys into warnings.
	Lenient bool
	// SkipMissingIncludes is that of bundle.Options.
	SkipMissingIncludes bool
	// Target chooses among the targets of a juju-deployer file, and Repository is
	// the directory of its charm checkouts.
	Target, Repository string
	// FetchInto is that of deployer.Options.
	FetchInto string
}

func (o Options) forDecoding() bundle.Options {
	return bundle.Options{
		Sets: o.Sets, Storage: o.Storage, Devices: o.Devices, Base: o.Base, KeepBases: o.KeepBases,
		Lenient: o.Lenient, SkipMissingIncludes: o.SkipMissingIncludes,
	}
}

// Bundle reads, merges and checks a bundle, and reports every problem that it
// finds.
//
// The bundle is nil only if nothing useful could be read. Otherwise it is
// consistent even when there are errors, as bundle.Decode describes. Only a
// target of a juju-deployer file has quirks.
func Bundle(src bundle.Source, opts Options) (*bundle.Bundle, deployer.Quirks, diag.List) {
	parser, flagProblems := newParser(opts.Vars)
	documents, problem := src.Parse(parser)
	if problem != nil {
		return nil, deployer.Quirks{}, append(flagProblems, problem)
	}
	if hasTargets(documents) {
		b, quirks, problems := readTarget(parser, documents, opts)
		return b, quirks, slices.Concat(flagProblems, problems)
	}
	b, problems := readBundle(parser, src.Name, documents, opts)
	if opts.Target != "" {
		problems.Error(diag.Pos{File: "--target"}, diag.TargetFlagWithBundle{File: src.Name})
	}
	return b, deployer.Quirks{}, slices.Concat(flagProblems, problems)
}

// Targets lists the targets of a juju-deployer file, its includes and its
// overlays, in natural order. It is an error if there are none.
func Targets(src bundle.Source, opts Options) ([]string, diag.List) {
	parser, problems := newParser(opts.Vars)
	documents, problem := src.Parse(parser)
	if problem != nil {
		return nil, append(problems, problem)
	}
	var targets []string
	if hasTargets(documents) {
		config, reading := readConfig(parser, documents, opts)
		problems = append(problems, reading...)
		if config != nil {
			targets = config.Targets()
		}
	}
	if len(targets) == 0 && problems.Errors() == 0 {
		problems.Error(diag.Pos{File: src.Name}, diag.NoTargets{})
	}
	return targets, problems
}

// IsVarArgument reports whether an argument of --var has the right form. One that
// has not may be a value with its name missing, so no message quotes it.
func IsVarArgument(arg string) bool {
	name, _, assigned := strings.Cut(arg, "=")
	return assigned && name != ""
}

// newParser returns a parser that knows the arguments of --var.
func newParser(vars []string) (*yamltree.Parser, diag.List) {
	var problems diag.List
	var variables []yamltree.Var
	for _, arg := range vars {
		if !IsVarArgument(arg) {
			problems.Error(diag.Pos{File: "--var"}, diag.MalformedVarFlag{})
			continue
		}
		name, value, _ := strings.Cut(arg, "=")
		variables = append(variables, yamltree.Var{Name: name, Value: value})
	}
	return &yamltree.Parser{Variables: variables}, problems
}

func hasTargets(documents []*yamltree.Node) bool {
	return len(documents) > 0 && deployer.HasTargets(documents[0])
}

// readConfig reads a parsed juju-deployer file and its overlays.
func readConfig(parser *yamltree.Parser, documents []*yamltree.Node, opts Options) (*deployer.Config, diag.List) {
	config, problems := deployer.Read(parser, documents, opts.Overlays, opts.Lenient)
	if config == nil {
		return nil, problems
	}
	return config, slices.Concat(problems, parser.VariableProblems())
}

func readTarget(parser *yamltree.Parser, documents []*yamltree.Node, opts Options) (*bundle.Bundle, deployer.Quirks, diag.List) {
	config, reading := readConfig(parser, documents, opts)
	if config == nil {
		return nil, deployer.Quirks{}, reading
	}
	b, quirks, decoding := config.Bundle(deployer.Options{Options: opts.forDecoding(), Target: opts.Target, Repository: opts.Repository, FetchInto: opts.FetchInto})
	return b, quirks, slices.Concat(reading, decoding)
}

// readBundle reads a parsed file in the bundle format and its overlays. It stops
// at the first unreadable file, since later ones may need its anchors.
func readBundle(parser *yamltree.Parser, name string, documents []*yamltree.Node, opts Options) (*bundle.Bundle, diag.List) {
	var problems diag.List
	if len(documents) == 0 {
		problems.Error(diag.Pos{File: name}, diag.EmptyBundleFile{})
		return nil, problems
	}
	layers, problem := layersOf(documents, nil)
	if problem != nil {
		return nil, diag.List{problem}
	}
	var overlays []*bundle.Overlay
	for _, src := range opts.Overlays {
		overlay, more, problem := readOverlay(parser, src)
		if problem != nil {
			return nil, diag.List{problem}
		}
		overlays = append(overlays, overlay)
		layers = append(layers, more...)
	}

	var tree bundle.Tree
	for _, layer := range layers {
		tree.Documents = append(tree.Documents, layer.Document)
	}
	b, problems := bundle.Decode(tree, opts.forDecoding())
	if b != nil {
		b.CreditOverlays(overlays, layers)
	}
	return b, slices.Concat(parser.VariableProblems(), parser.DuplicateKeys(opts.Lenient), problems)
}

func readOverlay(parser *yamltree.Parser, src bundle.Source) (*bundle.Overlay, []bundle.Layer, *diag.Problem) {
	documents, problem := src.Parse(parser)
	if problem != nil {
		return nil, nil, problem
	}
	overlay := bundle.NewOverlay(src, documents)
	layers, problem := layersOf(documents, overlay)
	return overlay, layers, problem
}

// layersOf returns a file's documents as layers, if they are in the bundle format.
func layersOf(documents []*yamltree.Node, overlay *bundle.Overlay) ([]bundle.Layer, *diag.Problem) {
	var layers []bundle.Layer
	var problems diag.List
	for _, document := range documents {
		if document.Kind != yamltree.Mapping {
			return nil, problems.Error(document.At, diag.BundleNotMapping{Got: document.Kind.Shape()})
		}
		if deployer.HasTargets(document) {
			return nil, problems.Error(document.At, diag.DeployerFileAsOverlay{})
		}
		layers = append(layers, bundle.Layer{Document: document, Overlay: overlay})
	}
	return layers, nil
}
