package diag

import "github.com/juju-bundler/juju-bundler/internal/object"

var recordedSourceReasons = []Reason{
	RecordedSourceMissing{}, UnnamedBundleSourceMissing{}, FewerOverlaysThanRecorded{},
}

// RecordedSourceMissing is a run that lacks a source which its deployment was made with.
type RecordedSourceMissing struct {
	IsReason
	Source RecordedSource
	// Pruned is what the source supplied and the run would remove, if anything.
	Pruned []Supply
}

// UnnamedBundleSourceMissing is a prune of what a source supplied to a bundle with no name.
type UnnamedBundleSourceMissing struct {
	IsReason
	Source RecordedSource
	Pruned []Supply
}

// FewerOverlaysThanRecorded is a prune with too few overlays, where the record holds only their number.
type FewerOverlaysThanRecorded struct {
	IsReason
	Deployment      string
	Recorded, Given int
}

// RecordedSource is an overlay or a --var that the record says a bundle was deployed with.
type RecordedSource struct {
	Name     string
	Variable bool
}

// Supply is one thing that a source gives a bundle: an object, or with UnitCount set
// an application's number of units.
type Supply struct {
	Object    object.Object
	UnitCount bool
}
