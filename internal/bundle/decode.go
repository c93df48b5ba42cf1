package bundle

import (
	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/diag"
)

// Options are the command line's changes to a bundle that has been parsed.
type Options struct {
	// Sets are APP.OPTION=VALUE or *.OPTION=VALUE.
	Sets []string
	// Storage and Devices are APP:NAME=DIRECTIVE.
	Storage, Devices []string
	// Base replaces every base and series, even those that are not valid.
	Base string
	// KeepBases narrows that to the bases and series which Juju can no longer deploy.
	KeepBases bool
	// Lenient turns misspelt keys into warnings.
	Lenient bool
	// SkipMissingIncludes leaves out, with no error, each value whose include does
	// not exist. The bundle is then fit only to be compared with a model.
	SkipMissingIncludes bool
}

// BaseFlag is the file in the position of a base that Options.Base has given.
const BaseFlag = "--base"

// Tree is a bundle that has been parsed, or translated from another format.
type Tree struct {
	// Documents are the bundle and then its overlays. Each is a mapping.
	Documents []*yamltree.Node
	// Overrides maps options to values for every charm that has them.
	Overrides *yamltree.Node
	// Declare is called, if it is set, for each machine that a placement names and no
	// document declares. The bundle then gets such a machine, and there is no error.
	Declare func(id string)
	// Rejected names the applications that the caller has reported as faulty.
	// They are left out, and a reference to one is no further error.
	Rejected map[string]bool
}

// Decode merges and checks a bundle's documents, and reports every problem that
// it finds.
//
// The bundle is nil only if it has no applications. Otherwise it is consistent
// even when there are errors, so that checking can go on: faulty parts are left
// out, and a faulty "to" entry is Unplaced.
func Decode(tree Tree, opts Options) (*Bundle, diag.List) {
	d := newDecoder(tree, opts)
	d.mergeAll(tree)
	if len(d.draft.applications) == 0 {
		if d.problems.Errors() == 0 {
			d.problems.Error(d.draft.at, diag.BundleWithoutApplications{})
		}
		return nil, d.problems
	}
	d.decodeHeader()
	d.decodeSettings()
	d.decodeMachines()
	d.decodeApplications(tree.Rejected)
	d.decodeSaas()
	d.decodeSecrets()
	d.decodeActions()
	d.decodeRelations()
	d.decodeOverrides(tree.Overrides)
	d.applyFlags(opts)
	d.dropOverridden()
	d.maskSecretContent()
	d.checkPlacements(tree.Declare)
	d.checkImages()
	d.checkOfferNames()
	return d.bundle, d.problems
}
