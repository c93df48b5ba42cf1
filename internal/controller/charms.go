package controller

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/juju/api"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/juju/rpc"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// originOf tells the controller where a charm comes from. It gives no store ID:
// with one, the controller downloads the channel's head whatever the revision.
func originOf(ch model.CharmRef, on base.Base) api.Origin {
	origin := api.Origin{Source: api.SourceLocal, Architecture: ch.Arch, Base: wireBase(on)}
	if ch.Local {
		return origin
	}
	origin.Source = api.SourceCharmhub
	origin.Track, origin.Risk, origin.Branch = ch.Channel.Track, string(ch.Channel.Risk), ch.Channel.Branch
	if ch.Revision != charms.AnyRevision {
		origin.Revision = &ch.Revision
	}
	if ch.URL != "" {
		origin.Type = api.TypeCharm
	}
	return origin
}

func wireBase(b base.Base) api.Base {
	if b.Empty() {
		return api.Base{}
	}
	return api.Base{Name: b.OS, Channel: b.Channel.String()}
}

// resolvingSteps are the layers of Juju that each add their name to Charmhub's answer.
var resolvingSteps = strings.NewReplacer("resolving error: ", "", "selecting releases: ", "", "selecting next bases: ", "")

// resolve has the controller ask Charmhub, so that the client needs no route there.
func (r Reader) resolve(ctx context.Context, q charms.Query) (api.Resolved, error) {
	ref := model.CharmRef{Name: q.Name, Revision: q.Revision, Channel: q.Channel, Arch: q.Arch}
	found, err := r.api().ResolveCharm(ctx, q.Name, originOf(ref, q.Base))
	if isA[*rpc.Refusal](err) {
		reason := resolvingSteps.Replace(strings.Join(strings.Fields(err.Error()), " "))
		err = classed{fmt.Errorf("cannot find %s in Charmhub: %s", q.Name, reason), err}
	}
	return found, r.classify(err)
}

// Resolve implements charms.Store.
func (r Reader) Resolve(ctx context.Context, q charms.Query) (charms.Release, error) {
	found, err := r.resolve(ctx, q)
	if err != nil {
		return charms.Release{}, err
	}
	if found.Origin.Type == api.TypeBundle {
		return charms.Release{}, fmt.Errorf("%s is a bundle, not a charm", q.Name)
	}
	release, err := releaseOf(q, found)
	if err != nil {
		return charms.Release{}, fmt.Errorf("cannot read what the controller found for %s: %w", q.Name, err)
	}
	return release, nil
}

func releaseOf(q charms.Query, found api.Resolved) (charms.Release, error) {
	origin := found.Origin
	url, urlErr := charm.ParseURL(found.URL)
	on, baseErr := base.ParseBase(origin.Base.Name, origin.Base.Channel)
	bases, basesErr := supportedBases(found)
	if err := cmp.Or(urlErr, baseErr, basesErr); err != nil {
		return charms.Release{}, err
	}
	channel := charm.Channel{Track: origin.Track, Risk: charm.Risk(origin.Risk), Branch: origin.Branch}
	ref := model.CharmRef{URL: found.URL, Name: q.Name, Revision: url.Revision, Channel: channel, Arch: q.Arch}
	return charms.Release{Ref: ref, Base: on, Bases: bases}, nil
}

func supportedBases(found api.Resolved) ([]base.Base, error) {
	if len(found.Bases) == 0 {
		return charm.ComputedBases(&charm.Meta{Series: found.Series}, nil)
	}
	bases := make([]base.Base, len(found.Bases))
	for i, b := range found.Bases {
		var err error
		if bases[i], err = base.ParseBase(b.Name, b.Channel); err != nil {
			return nil, err
		}
	}
	return bases, nil
}

// Resources implements charms.Store.
func (r Reader) Resources(ctx context.Context, q charms.Query) (map[string]charms.Listing, error) {
	ref := model.CharmRef{Name: q.Name, Revision: charms.AnyRevision, Channel: q.Channel, Arch: q.Arch}
	listed, err := r.api().ChannelResources(ctx, q.Name, originOf(ref, q.Base))
	if err != nil {
		return nil, r.classify(err)
	}
	listings := make(map[string]charms.Listing, len(listed))
	for _, resource := range listed {
		listings[resource.Name] = charms.Listing{Meta: metaOf(resource), Revision: resource.Revision}
	}
	return listings, nil
}

// Describe implements charms.Store. The controller tells a charm's metadata only
// once the charm has been added to the model, where an unused one does no harm.
func (w Writer) Describe(ctx context.Context, ref model.CharmRef, on base.Base, force bool) (*charms.Metadata, error) {
	err := w.api().AddCharm(ctx, ref.URL, originOf(ref, on), force)
	if means(err, manifestRefused) {
		err = fmt.Errorf("%w; choose a revision with a manifest.yaml that lists only Ubuntu bases", err)
	}
	if err != nil {
		return nil, w.classify(fmt.Errorf("cannot add charm %s: %w", ref.Name, err))
	}
	return w.reader().Installed(ctx, ref.URL)
}

// Installed implements charms.Store.
func (r Reader) Installed(ctx context.Context, url string) (*charms.Metadata, error) {
	info, err := r.api().CharmInfo(ctx, url)
	if isA[*rpc.Unreadable](err) {
		return nil, classed{err, model.ErrUnreadable}
	}
	if means(err, gone) {
		// Juju 4 drops a charm with its last application, which has gone since the model was read.
		err = classed{err, model.ErrStale}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read charm %s: %w", url, err)
	}
	if r.server().IsJuju4() {
		// Juju 4 lists this implicit endpoint as if the charm had declared it.
		delete(info.Meta.Provides, "juju-info")
	}
	metadata, err := charms.NewMetadata(info.Meta, info.Config, info.Actions, info.Manifest, info.Profile)
	if err != nil {
		return nil, fmt.Errorf("cannot read the bases of charm %s: %w", url, err)
	}
	return metadata, nil
}
