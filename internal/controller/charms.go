package controller

import (
	"context"
	"fmt"
	"strings"

	"github.com/juju/charm/v12"
	charmresource "github.com/juju/charm/v12/resource"
	apicharms "github.com/juju/juju/api/client/charms"
	"github.com/juju/juju/api/client/resources"
	apicharm "github.com/juju/juju/api/common/charm"
	"github.com/juju/juju/core/base"
	corecharm "github.com/juju/juju/core/charm"

	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// originOf tells the controller where a charm comes from. It gives no store ID:
// with one, the controller downloads the channel's head whatever the revision.
func originOf(ch charms.Charm) apicharm.Origin {
	origin := apicharm.Origin{Source: apicharm.OriginLocal, Architecture: ch.Arch, Base: ch.Base}
	if ch.Local {
		return origin
	}
	origin.Source, origin.Risk = apicharm.OriginCharmHub, string(ch.Channel.Risk)
	if ch.Channel.Track != "" {
		origin.Track = &ch.Channel.Track
	}
	if ch.Channel.Branch != "" {
		origin.Branch = &ch.Channel.Branch
	}
	if ch.Revision != charms.AnyRevision {
		origin.Revision = &ch.Revision
	}
	if ch.URL != "" {
		origin.Type = "charm"
	}
	return origin
}

// resolve has the controller ask Charmhub, so that the client needs no route there.
func (c *Client) resolve(ctx context.Context, q charms.Query) (apicharms.ResolvedCharm, error) {
	ref := model.CharmRef{Name: q.Name, Revision: q.Revision, Channel: q.Channel, Arch: q.Arch}
	results, err := apicharms.NewClient(c.conn(ctx)).ResolveCharms([]apicharms.CharmToResolve{{
		URL:    &charm.URL{Schema: charm.CharmHub.String(), Name: q.Name, Revision: charms.AnyRevision},
		Origin: originOf(charms.Charm{CharmRef: ref, Base: q.Base}),
	}})
	switch {
	case err != nil:
		return apicharms.ResolvedCharm{}, c.classify(err)
	case len(results) != 1:
		return apicharms.ResolvedCharm{}, fmt.Errorf("asked about one charm, and heard of %d", len(results))
	case results[0].Error != nil:
		words := strings.Join(strings.Fields(results[0].Error.Error()), " ")
		plain := strings.NewReplacer("resolving error: ", "", "selecting releases: ", "", "selecting next bases: ", "").Replace(words)
		return apicharms.ResolvedCharm{}, c.classify(fmt.Errorf("cannot find %s in Charmhub: %s", q.Name, plain), storeFaults...)
	}
	return results[0], nil
}

// Resolve implements charms.Store.
func (c *Client) Resolve(ctx context.Context, q charms.Query) (charms.Release, error) {
	found, err := c.resolve(ctx, q)
	if err != nil {
		return charms.Release{}, err
	}
	if found.Origin.Type == "bundle" {
		return charms.Release{}, fmt.Errorf("%s is a bundle, not a charm", q.Name)
	}
	ref := model.CharmRef{URL: found.URL.String(), Name: q.Name, Revision: found.URL.Revision, Channel: found.Origin.CharmChannel(), Arch: q.Arch}
	return charms.Release{Ref: ref, Base: found.Origin.Base, Bases: found.SupportedBases}, nil
}

// Describe implements charms.Store. The controller tells a charm's metadata only
// once the charm has been added to the model, where an unused one does no harm.
func (c *Client) Describe(ctx context.Context, ref model.CharmRef, on base.Base, force bool) (*charms.Metadata, error) {
	url, err := charm.ParseURL(ref.URL)
	if err != nil {
		return nil, err
	}
	_, err = apicharms.NewClient(c.conn(ctx)).AddCharm(url, originOf(charms.Charm{CharmRef: ref, Base: on}), force)
	if err != nil {
		return nil, c.classify(fmt.Errorf("cannot add charm %s: %w", ref.Name, err), storeFaults...)
	}
	return c.Installed(ctx, ref.URL)
}

// Installed implements charms.Store.
func (c *Client) Installed(ctx context.Context, url string) (*charms.Metadata, error) {
	info, err := apicharms.NewClient(c.conn(ctx)).CharmInfo(url)
	if err != nil {
		return nil, fmt.Errorf("cannot read charm %s: %w", url, err)
	}
	metadata := &charms.Metadata{Meta: info.Meta, Config: info.Config, Format: charm.MetaFormat(info.Charm()), Profile: info.LXDProfile}
	if metadata.Config == nil {
		metadata.Config = charm.NewConfig()
	}
	// Bases that cannot be read are unknown, and then nothing is checked by them.
	metadata.Bases, _ = corecharm.ComputedBases(info.Charm())
	return metadata, nil
}

// Upload implements apply.Target.
func (c *Client) Upload(ctx context.Context, files *charms.Files, force bool) (string, error) {
	client, err := apicharms.NewLocalCharmClient(c.conn(ctx))
	if err != nil {
		return "", err
	}
	version, _ := c.model.conn.ServerVersion()
	url := &charm.URL{Schema: charm.Local.String(), Name: files.Charm.Meta().Name, Revision: files.Charm.Revision()}
	uploaded := make(chan string, 1)
	err = c.model.guard(ctx, func() error {
		got, err := client.AddLocalCharm(url, files.Charm, force, version)
		if err == nil {
			uploaded <- got.String()
		}
		return err
	})
	if err != nil {
		return "", c.classifyUpload(err)
	}
	return <-uploaded, nil
}

// AddResources implements apply.Target.
func (c *Client) AddResources(ctx context.Context, a plan.AddResources) (map[string]string, error) {
	client, err := resources.NewClient(c.conn(ctx))
	if err != nil {
		return nil, err
	}
	pending := make([]charmresource.Resource, len(a.Resources))
	for i, r := range a.Resources {
		pending[i] = charmresource.Resource{Meta: r.Meta, Origin: charmresource.OriginStore, Revision: r.Revision}
		if r.Uploaded {
			pending[i].Origin = charmresource.OriginUpload
		}
	}
	ids, err := client.AddPendingResources(resources.AddPendingResourcesArgs{
		ApplicationID: a.Application, CharmID: resources.CharmID{URL: a.Charm.URL, Origin: originOf(a.Charm)}, Resources: pending,
	})
	if err != nil {
		return nil, c.classify(err, storeFaults...)
	}
	byName := map[string]string{}
	for i, r := range a.Resources {
		byName[r.Meta.Name] = ids[i]
		if r.Uploaded {
			if err := c.model.guard(ctx, func() error { return uploadResource(client, a.Application, r, ids[i]) }); err != nil {
				return nil, c.classifyUpload(fmt.Errorf("cannot upload %s: %w", r.Meta.Name, err))
			}
		}
	}
	return byName, nil
}

func uploadResource(client *resources.Client, application string, r charms.Resource, id string) error {
	contents, err := r.Open()
	if err != nil {
		return err
	}
	defer contents.Close()
	return client.Upload(application, r.Meta.Name, r.Source, id, contents)
}
