// Package charms decides which build of which charm each application runs, and
// reads what that charm declares. Each distinct charm is looked up once.
package charms

import (
	"context"
	"errors"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

// AnyRevision asks for whatever a channel holds, or says that it is not known.
const AnyRevision = -1

// Store is where charms are looked up.
type Store interface {
	// Resolve finds the revision that a query means.
	Resolve(ctx context.Context, q Query) (Release, error)
	// Resources returns, by name, the resources at the head of a channel.
	Resources(ctx context.Context, q Query) (map[string]Listing, error)
	// Describe reads a store charm's metadata, and may add the charm to the
	// model in order to do so.
	Describe(ctx context.Context, ref model.CharmRef, on base.Base, force bool) (*Metadata, error)
	// Installed reads the metadata of a charm that the model has.
	Installed(ctx context.Context, url string) (*Metadata, error)
}

// ErrUnchecked is a Store's way to say that it cannot know. Planning goes on
// without the answer, and says what it could not check.
var ErrUnchecked = errors.New("cannot be checked")

// Query asks for a charm by channel, or by revision.
type Query struct {
	Name     string
	Channel  charm.Channel
	Revision int
	// Base may be empty.
	Base base.Base
	Arch string
}

// Release is a store's answer to a Query.
type Release struct {
	Ref model.CharmRef
	// Base is the one that the revision was picked for. It need not be the one
	// that was asked for.
	Base base.Base
	// Bases are those on offer, as far as the store said.
	Bases []base.Base
}

// Listing is a resource that a channel holds.
type Listing struct {
	Meta     charm.ResourceMeta
	Revision int
}

// Metadata is what a charm declares.
type Metadata struct {
	Meta    *charm.Meta
	Config  *charm.Config
	Actions charm.Actions
	Bases   []base.Base
	// Builds is its manifest's bases, which have architectures too.
	Builds []charm.Base
	// Format is unknown for a charm that was only peeked at in the store, and lists no series.
	Format charm.Format
	// Profile is nil unless the charm is known to have an LXD profile.
	Profile *charm.LXDProfile
}

// NewMetadata works out a charm's bases and format. The last three may be nil.
func NewMetadata(meta *charm.Meta, config *charm.Config, actions charm.Actions, manifest *charm.Manifest, profile *charm.LXDProfile) (*Metadata, error) {
	bases, err := charm.ComputedBases(meta, manifest)
	if err != nil {
		return nil, err
	}
	metadata := &Metadata{Meta: meta, Config: config, Actions: actions, Profile: profile, Bases: bases, Format: charm.MetaFormat(meta, manifest)}
	if manifest != nil {
		metadata.Builds = manifest.Bases
	}
	return metadata, nil
}

// Charm is the charm that an application will run.
type Charm struct {
	// The URL is empty for a local charm that is yet to be uploaded.
	model.CharmRef
	Base base.Base
	// Metadata is nil if it could not be checked.
	*Metadata
	// Files is set for a local charm that the bundle names.
	Files *Files
	// Original is set if that is a copy of a Charmhub charm.
	Original record.Original
}

// Choice is the outcome for one application.
type Choice struct {
	Charm
	// Refresh says that a live application is to move to this charm.
	Refresh bool
	// Running is the charm that it moves from, if both charms could be read.
	Running *Metadata
	// Replaced is that charm too, even if the new one could not be read.
	Replaced *Metadata
	// Passed is a revision of the channel that the application was not moved to.
	Passed *model.CharmRef
	// Unverified marks a live local charm whose record does not tell if its files have changed.
	Unverified bool
	// DeclaredResources are those of the charm's metadata or, without that, of its channel.
	DeclaredResources map[string]charm.ResourceMeta
	// Resources holds those that the bundle states.
	Resources map[string]Resource
	// StoreResources holds the revisions to take of resources that the bundle does
	// not state: the channel's, or the pin's.
	StoreResources map[string]int
	// PassedResources holds the channel's revisions that the application was not moved to.
	PassedResources map[string]int
}

// Consent is what the operator has allowed.
type Consent struct {
	Refresh bool
	// ChangeChannel is the part of Refresh that follows a channel which the bundle has changed.
	ChangeChannel  bool
	AllowDowngrade bool
	Force          bool
}

// MayRefresh reports, without asking a store, whether Resolve could move an
// application off the charm that it runs.
func (c Consent) MayRefresh(app *bundle.Application, running model.CharmRef) bool {
	return c != Consent{} || app.Charm.Path != "" || (app.Revision.Stated && app.Revision.Value != running.Revision)
}

// Offline is the Store of a run that has no controller.
type Offline struct{}

// Resolve implements Store.
func (Offline) Resolve(context.Context, Query) (Release, error) { return Release{}, ErrUnchecked }

// Resources implements Store.
func (Offline) Resources(context.Context, Query) (map[string]Listing, error) {
	return nil, ErrUnchecked
}

// Describe implements Store.
func (Offline) Describe(context.Context, model.CharmRef, base.Base, bool) (*Metadata, error) {
	return nil, ErrUnchecked
}

// Installed implements Store.
func (Offline) Installed(context.Context, string) (*Metadata, error) { return nil, ErrUnchecked }
