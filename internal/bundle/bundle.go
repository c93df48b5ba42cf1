// Package bundle holds the Bundle type, and reads Juju's bundle format: it merges
// parsed documents and their includes into one checked Bundle that knows its
// source lines. Package load is the way in from files.
package bundle

import (
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/juju/devices"
	"github.com/juju-bundler/juju-bundler/internal/juju/storage"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// Field is a value that a bundle may leave out. What is left out is left alone
// in the model, so absent and zero differ.
type Field[T any] struct {
	Value  T
	Stated bool
	At     diag.Pos
}

// Stated returns the field for a value written at a position.
func Stated[T any](value T, at diag.Pos) Field[T] {
	return Field[T]{Value: value, Stated: true, At: at}
}

// Or returns f if the bundle states it, else fallback.
func (f Field[T]) Or(fallback Field[T]) Field[T] {
	if f.Stated {
		return f
	}
	return fallback
}

// Bundle is the merged result of a bundle and its overlays.
type Bundle struct {
	Name        string
	Description string
	Kubernetes  Field[bool]
	// DefaultBase comes from default-base or series.
	DefaultBase  Field[base.Base]
	Applications map[string]*Application
	Machines     map[string]*Machine
	Saas         map[string]*Saas
	Relations    []Relation
	Secrets      map[string]*Secret
	Model        ModelSettings
	// Actions is keyed by application, which need not be among Applications.
	Actions map[string]*Actions
	// Overrides are set on every application whose charm has the option, and
	// beat its own options, but for those that are Explicit.
	Overrides map[string]Text
	// Skipped lists the values that Options.SkipMissingIncludes left out.
	Skipped []Skipped
	// OverlayFiles are the overlay files that went into the bundle, in order.
	OverlayFiles []Overlay
}

// Machine is a logical machine. Its ID means nothing to the model.
type Machine struct {
	ID          string
	At          diag.Pos
	Base        Field[base.Base]
	Constraints Field[constraints.Value]
	Annotations map[string]Text
}

// Application is one entry of the applications section.
type Application struct {
	Name     string
	At       diag.Pos
	Charm    Charm
	Channel  Field[charm.Channel]
	Revision Field[int]
	// Base is the application's own, from base or series.
	Base Field[base.Base]
	// Units is num_units, or scale on Kubernetes.
	Units Field[int]
	// UnitsVariable names the variable whose --var gave Units, if one did.
	UnitsVariable string
	// To is the list as written, with Unplaced for a faulty entry. Slots fills
	// it out.
	To          []Placement
	Options     map[string]Text
	Constraints Field[constraints.Value]
	Annotations map[string]Text
	// Bindings maps endpoints to spaces. The empty endpoint is the default.
	Bindings  map[string]Field[string]
	Storage   map[string]Field[storage.Directive]
	Devices   map[string]Field[devices.Constraints]
	Resources map[string]Resource
	Expose    Field[bool]
	// ExposedEndpoints is keyed by endpoint. The empty one stands for all.
	ExposedEndpoints map[string]Exposure
	// Trust holds either spelling: "trust" never appears in Options.
	Trust  Field[bool]
	Offers map[string]*Offer
}

// Charm says where an application's charm comes from. Exactly one of Name, Path
// and Uploaded is set.
type Charm struct {
	// Name is a bare Charmhub name, with no "ch:".
	Name string
	// Path is the absolute path of a directory or a .charm file.
	Path string
	// Uploaded is the URL of a local charm that a model already has, such as
	// "local:db-0". That is how "juju export-bundle" names one.
	Uploaded string
	At       diag.Pos
	// These say that the application's base, or the architecture in its constraints, is from the charm's URL.
	StatesBase, StatesArch bool
}

// Text is a scalar exactly as written, or the contents of an include. Only the
// charm knows an option's type, so nothing is converted before it is known.
type Text struct {
	// Content is secret if it was included, if it or its key looks secret, or if
	// it came from a variable or an anchor that is named like a secret.
	Content sensitive.Value
	At      diag.Pos
	// Bare marks a scalar written without quotes, which YAML may give a type.
	Bare bool
	// Null marks an option written with no value, which resets it to the charm's
	// default. An overlay's null only drops the entry, so it never gets here.
	Null bool
	// Included marks the contents of a file.
	Included bool
	// Explicit marks a value of --set.
	Explicit bool
}

// Skipped is a value whose include is missing, or a resource whose file is.
type Skipped struct {
	// Option or Resource is its name, if it is one. Application is empty for an override.
	Application, Option, Resource string
	// Source is a resource's file, as written.
	Source string
	// Setting names it instead, if it is one of the model's own.
	Setting object.Setting
}

// Resource is a store revision, or else a file or an image reference. Only the
// charm knows which of the last two it is.
type Resource struct {
	At diag.Pos
	// Revision counts when Source is empty. Below zero it is the channel's own.
	Revision int
	// Source is the text as written.
	Source string
	// Path is Source as an absolute path. It is empty in a downloaded bundle,
	// which may read no local file, and for a path inside an archive.
	Path string
}

// Exposure says who may reach an endpoint's ports.
type Exposure struct {
	At     diag.Pos
	Spaces []string
	CIDRs  []string
}

// Offer makes an application's endpoints available to other models.
type Offer struct {
	Name      string
	At        diag.Pos
	Endpoints []string
	// ACL maps users to read, consume or admin.
	ACL map[string]Field[string]
}

// Saas is an offer of another model that this one consumes.
type Saas struct {
	At  diag.Pos
	URL string
}

// Relation joins two applications, or an application and a saas.
type Relation struct {
	At   diag.Pos
	Ends [2]object.Endpoint
}

// ID identifies the relation whichever way round its ends were written.
func (r Relation) ID() object.Relation {
	return object.Between(r.Ends[0], r.Ends[1])
}
