// Package hub is Charmhub without a controller. It chooses revisions as a controller
// does, so that a fetch gets the charms that a deploy would.
package hub

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/juju/charmhub"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// DefaultURL is that of the public Charmhub.
const DefaultURL = "https://api.charmhub.io"

// Store is a charms.Store that also has the charms' files. It is safe for concurrent use.
type Store struct {
	url      string
	turns    chan struct{}
	patience patience

	mu sync.Mutex
	// seen holds the revisions that Charmhub has described.
	seen map[revisionID]charmhub.Revision
}

type revisionID struct {
	name   string
	number int
}

// New returns the Charmhub at an address, which is asked no more than parallel questions at a time.
func New(url string, parallel int) *Store {
	return &Store{url: url, turns: make(chan struct{}, parallel), seen: map[revisionID]charmhub.Revision{}}
}

// Resolve implements charms.Store.
func (s *Store) Resolve(ctx context.Context, q charms.Query) (charms.Release, error) {
	found, on, err := s.find(ctx, q)
	if err != nil {
		return charms.Release{}, err
	}
	if found.IsBundle() {
		return charms.Release{}, fmt.Errorf("%s is a bundle, not a charm", q.Name)
	}
	bases, _, err := platformsOf(q.Name, found.Revision)
	if err != nil {
		return charms.Release{}, err
	}
	ref := model.CharmRef{Name: q.Name, Revision: found.Number, Channel: q.Channel, Arch: q.Arch}
	if channel, err := charm.ParseChannelNormalize(found.Channel); err == nil {
		ref.Channel = channel
	}
	return charms.Release{Ref: ref, Base: on, Bases: bases}, nil
}

// Resources implements charms.Store.
func (s *Store) Resources(ctx context.Context, q charms.Query) (map[string]charms.Listing, error) {
	found, _, err := s.find(ctx, q)
	listings := map[string]charms.Listing{}
	for _, r := range found.Resources {
		meta := charm.ResourceMeta{Name: r.Name, Type: charm.ResourceType(r.Type), Path: r.Filename}
		listings[r.Name] = charms.Listing{Meta: meta, Revision: r.Revision}
	}
	return listings, err
}

// Describe implements charms.Store, for a charm that it has resolved.
func (s *Store) Describe(_ context.Context, ref model.CharmRef, _ base.Base, _ bool) (*charms.Metadata, error) {
	return MetadataOf(ref.Name, s.revisionOf(ref))
}

// Installed implements charms.Store. There is no model to have a charm.
func (*Store) Installed(context.Context, string) (*charms.Metadata, error) {
	return nil, charms.ErrUnchecked
}

func (s *Store) revisionOf(ref model.CharmRef) charmhub.Revision {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.seen[revisionID{ref.Name, ref.Revision}]
}

// find answers a query, and says for which base. With none asked for, that is the channel's first.
func (s *Store) find(ctx context.Context, q charms.Query) (_ charmhub.Release, on base.Base, err error) {
	query := charmhub.Query{Name: q.Name, Channel: q.Channel.String(), Base: charmhub.NoBase(q.Arch)}
	switch {
	case q.Revision != charms.AnyRevision:
		query = charmhub.Query{Name: q.Name, Revision: &q.Revision}
	case !q.Base.Empty():
		query.Base = &charmhub.Base{Name: q.Base.OS, Channel: q.Base.Channel.Track, Architecture: q.Arch}
	}
	on = q.Base
	found, err := s.lookUp(ctx, query)
	if refusal, refused := errors.AsType[*charmhub.Refusal](err); refused && q.Base.Empty() {
		offered := refusal.Extra.DefaultBases
		if i := slices.IndexFunc(offered, func(b charmhub.Base) bool { return runsOn(b, q.Arch) }); i >= 0 {
			if q.Base, err = base.ParseBase(offered[i].Name, offered[i].Channel); err == nil && !q.Base.Empty() {
				return s.find(ctx, q)
			}
		}
	}
	return found, on, notFound(q, err)
}

func runsOn(b charmhub.Base, arch string) bool {
	return b.Architecture == arch || b.Architecture == charmhub.AnyArchitecture
}

// notFound adds to a refusal what was asked for, and what Charmhub has instead.
func notFound(q charms.Query, err error) error {
	refusal, refused := errors.AsType[*charmhub.Refusal](err)
	if !refused {
		return err
	}
	if q.Revision != charms.AnyRevision {
		return fmt.Errorf("cannot find revision %d of %s in Charmhub: %w", q.Revision, q.Name, err)
	}
	var channels []string
	for _, release := range refusal.Extra.Releases {
		if runsOn(release.Base, q.Arch) {
			channels = append(channels, release.Channel)
		}
	}
	switch {
	case len(channels) > 0:
		err = fmt.Errorf("nothing suitable is in %s; for %s it has %s", q.Channel, q.Arch, strings.Join(natural.Sorted(channels), ", "))
	case len(refusal.Extra.Releases)+len(refusal.Extra.DefaultBases) > 0:
		err = fmt.Errorf("nothing in %s is built for %s", q.Channel, q.Arch)
	}
	return fmt.Errorf("cannot find %s in Charmhub: %w", q.Name, err)
}

func (s *Store) lookUp(ctx context.Context, q charmhub.Query) (found charmhub.Release, err error) {
	s.turns <- struct{}{}
	defer func() { <-s.turns }()
	err = s.patience.try(ctx, func() error {
		found, err = charmhub.LookUp(ctx, s.url, q)
		return err
	})
	if err == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.seen[revisionID{q.Name, found.Number}] = found.Revision
	}
	return found, err
}
