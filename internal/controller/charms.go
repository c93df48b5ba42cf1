package controller

import (
	"context"
	"fmt"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	charmresource "github.com/juju/charm/v12/resource"
	apicharms "github.com/juju/juju/api/client/charms"
	"github.com/juju/juju/api/client/resources"
	apicharm "github.com/juju/juju/api/common/charm"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	corecharm "github.com/juju/juju/core/charm"
	"github.com/juju/juju/rpc/params"
	"github.com/juju-bundler/juju-bundler/internal/juju/names"

	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// originOf tells the controller where a charm comes from. It gives no store ID:
// with one, the controller downloads the channel's head whatever the revision.
func originOf(ch model.CharmRef, on base.Base) apicharm.Origin {
	origin := apicharm.Origin{Source: apicharm.OriginLocal, Architecture: ch.Arch, Base: on}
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
func (r Reader) resolve(ctx context.Context, q charms.Query) (apicharms.ResolvedCharm, error) {
	ref := model.CharmRef{Name: q.Name, Revision: q.Revision, Channel: q.Channel, Arch: q.Arch}
	results, err := apicharms.NewClient(r.conn(ctx)).ResolveCharms([]apicharms.CharmToResolve{{
		URL:    &charm.URL{Schema: charm.CharmHub.String(), Name: q.Name, Revision: charms.AnyRevision},
		Origin: originOf(ref, q.Base),
	}})
	switch {
	case err != nil:
		return apicharms.ResolvedCharm{}, r.classify(err)
	case len(results) != 1:
		return apicharms.ResolvedCharm{}, fmt.Errorf("asked about one charm, and heard of %d", len(results))
	case results[0].Error != nil:
		words := strings.Join(strings.Fields(results[0].Error.Error()), " ")
		plain := strings.NewReplacer("resolving error: ", "", "selecting releases: ", "", "selecting next bases: ", "").Replace(words)
		return apicharms.ResolvedCharm{}, r.classify(fmt.Errorf("cannot find %s in Charmhub: %s", q.Name, plain), charmhubFault)
	}
	return results[0], nil
}

// Resolve implements charms.Store.
func (r Reader) Resolve(ctx context.Context, q charms.Query) (charms.Release, error) {
	found, err := r.resolve(ctx, q)
	if err != nil {
		return charms.Release{}, err
	}
	if found.Origin.Type == "bundle" {
		return charms.Release{}, fmt.Errorf("%s is a bundle, not a charm", q.Name)
	}
	ref := model.CharmRef{URL: found.URL.String(), Name: q.Name, Revision: found.URL.Revision, Channel: found.Origin.CharmChannel(), Arch: q.Arch}
	return charms.Release{Ref: ref, Base: found.Origin.Base, Bases: found.SupportedBases}, nil
}

// Resources implements charms.Store.
func (r Reader) Resources(ctx context.Context, q charms.Query) (map[string]int, error) {
	ref := model.CharmRef{Name: q.Name, Revision: charms.AnyRevision, Channel: q.Channel, Arch: q.Arch}
	listed, err := apicharms.NewClient(r.conn(ctx)).ListCharmResources("ch:"+q.Name, originOf(ref, q.Base))
	if err != nil {
		return nil, r.classify(err, charmhubFault)
	}
	revisions := make(map[string]int, len(listed))
	for _, resource := range listed {
		revisions[resource.Name] = resource.Revision
	}
	return revisions, nil
}

// Describe implements charms.Store. The controller tells a charm's metadata only
// once the charm has been added to the model, where an unused one does no harm.
func (w Writer) Describe(ctx context.Context, ref model.CharmRef, on base.Base, force bool) (*charms.Metadata, error) {
	url, err := charm.ParseURL(ref.URL)
	if err != nil {
		return nil, err
	}
	_, err = apicharms.NewClient(w.conn(ctx)).AddCharm(url, originOf(ref, on), force)
	if err != nil {
		return nil, w.classify(fmt.Errorf("cannot add charm %s: %w", ref.Name, err), charmhubFault)
	}
	return w.reader().Installed(ctx, ref.URL)
}

// Installed implements charms.Store.
func (r Reader) Installed(ctx context.Context, url string) (*charms.Metadata, error) {
	info, err := apicharms.NewClient(r.conn(ctx)).CharmInfo(url)
	if err != nil {
		return nil, fmt.Errorf("cannot read charm %s: %w", url, err)
	}
	metadata := &charms.Metadata{Meta: info.Meta, Config: info.Config, Format: charm.MetaFormat(info.Charm()), Profile: info.LXDProfile}
	if metadata.Config == nil {
		metadata.Config = charm.NewConfig()
	}
	if isJuju4(r.model.conn) {
		// Juju 4 lists this implicit endpoint as if the charm had declared it.
		delete(metadata.Meta.Provides, "juju-info")
	}
	if info.Manifest != nil {
		metadata.Builds = info.Manifest.Bases
	}
	// Bases that cannot be read are unknown, and then nothing is checked by them.
	metadata.Bases, _ = corecharm.ComputedBases(info.Charm())
	return metadata, nil
}

// Upload implements apply.Target.
func (w Writer) Upload(ctx context.Context, a plan.Upload) (string, error) {
	local, err := charm.ReadCharm(a.Path)
	if err != nil {
		return "", fmt.Errorf("cannot read local charm %s: %w", a.Path, err)
	}
	client, err := apicharms.NewLocalCharmClient(w.conn(ctx))
	if err != nil {
		return "", err
	}
	version, _ := w.model.conn.ServerVersion()
	url := &charm.URL{Schema: charm.Local.String(), Name: a.Name, Revision: local.Revision()}
	uploaded := make(chan string, 1)
	err = w.model.guard(ctx, func() error {
		got, err := client.AddLocalCharm(url, local, a.Force, version)
		if err == nil {
			uploaded <- got.String()
		}
		return err
	})
	if err != nil {
		return "", w.classifyUpload(err)
	}
	return <-uploaded, nil
}

// AddResources implements apply.Target.
func (w Writer) AddResources(ctx context.Context, a plan.AddResources) (map[string]string, error) {
	client, err := resources.NewClient(w.conn(ctx))
	if err != nil {
		return nil, err
	}
	ids, err := addPendingResources(w.conn(ctx), a)
	if err != nil {
		return nil, w.classify(err, charmhubFault)
	}
	byName := map[string]string{}
	for i, r := range a.Resources {
		byName[r.Meta.Name] = ids[i]
		if r.Uploaded {
			if err := w.model.guard(ctx, func() error { return uploadResource(client, a.Application, r, ids[i]) }); err != nil {
				return nil, w.classifyUpload(fmt.Errorf("cannot upload %s: %w", r.Meta.Name, err))
			}
		}
	}
	return byName, nil
}

// addPendingResources returns an ID for each resource. It makes the call itself,
// because Juju's client leaves out the branch of the charm's channel.
func addPendingResources(conn caller, a plan.AddResources) ([]string, error) {
	args := params.AddPendingResourcesArgsV2{
		Entity: params.Entity{Tag: names.NewApplicationTag(a.Application).String()},
		URL:    a.Charm.Ref.URL, CharmOrigin: originOf(a.Charm.Ref, a.Charm.Base).ParamsCharmOrigin(),
	}
	for _, r := range a.Resources {
		pending := charmresource.Resource{Meta: r.Meta, Origin: charmresource.OriginStore, Revision: r.Revision}
		if r.Uploaded {
			pending.Origin = charmresource.OriginUpload
		}
		args.Resources = append(args.Resources, resources.CharmResource2API(pending))
	}
	var result params.AddPendingResourcesResult
	err := conn.APICall("Resources", conn.BestFacadeVersion("Resources"), "", "AddPendingResources", args, &result)
	switch {
	case err != nil:
		return nil, err
	case result.Error != nil:
		return nil, result.Error
	case len(result.PendingIDs) != len(a.Resources):
		return nil, fmt.Errorf("asked to add %d resources, and heard of %d", len(a.Resources), len(result.PendingIDs))
	}
	return result.PendingIDs, nil
}

func uploadResource(client *resources.Client, application string, r charms.Resource, id string) error {
	contents, err := r.Open()
	if err != nil {
		return err
	}
	defer contents.Close()
	return client.Upload(application, r.Meta.Name, r.Source, id, contents)
}
