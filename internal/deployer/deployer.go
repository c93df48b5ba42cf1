// Package deployer reads juju-deployer's files of named targets. It translates
// one target into the tree of a bundle, and leaves every check that the two
// formats share to package bundle.
package deployer

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// Options are the command line's choices, for a file of either format.
type Options struct {
	bundle.Options
	// Target is the value of --target.
	Target string
	// Repository is the directory of charm checkouts, $JUJU_REPOSITORY. If it is
	// empty, it is the working directory.
	Repository string
}

var targetFlag = diag.Pos{File: "--target"}

// Load reads a bundle in either format. A file of named targets is translated,
// and needs opts.Target unless it has only one. Any other goes to bundle.Load.
//
// As with bundle.Load, the bundle is nil only if nothing useful could be read.
// A target gives it no Name: unrelated files share names such as "base", and
// --prune removes whatever else was recorded under a name.
func Load(src bundle.Source, opts Options) (*bundle.Bundle, diag.List) {
	c, problems := readConfig(src, opts.Options)
	if c == nil && problems.Errors() > 0 {
		return nil, problems
	}
	if c == nil {
		b, problems := bundle.Load(src, opts.Options)
		if opts.Target != "" {
			problems.Errorf(targetFlag, "%s is a bundle, and has no named targets", src.Name).Hintf("leave the flag out")
		}
		return b, problems
	}
	t := newTranslator(c, opts)
	tree, ok := t.translate(src.Name)
	if !ok {
		return nil, slices.Concat(problems, t.problems)
	}
	tree.Documents = slices.Concat(tree.Documents, c.overlays)
	b, decoding := bundle.Decode(tree, opts.Options)
	return b, slices.Concat(problems, t.problems, decoding)
}

// Targets lists the named targets of a file, its includes and its overlays, in
// natural order. It is an error if there are none.
func Targets(src bundle.Source, opts Options) ([]string, diag.List) {
	c, problems := readConfig(src, opts.Options)
	if c != nil && len(c.targets) > 0 {
		return natural.Keys(c.targets), problems
	}
	if problems.Errors() == 0 {
		problems.Errorf(diag.Pos{File: src.Name}, "the file has no named targets")
	}
	return nil, problems
}
