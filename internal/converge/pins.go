package converge

import (
	"context"
	"maps"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/export"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/placement"
)

// PinRevisions returns an overlay that pins the revision of every charm and
// resource of a job's bundle, and writes nothing. An application that is deployed
// gets its live revisions, and any other those that a deploy would give it. With
// Consent.Refresh, all get their channel's.
func (s *Session) PinRevisions(ctx context.Context, job Job) (overlay *bundle.Bundle, problems diag.List, err error) {
	job.Preview = true
	err = s.persist(ctx, func() error {
		snapshot, _, err := s.read(ctx, job, job.needs())
		if err != nil {
			return err
		}
		overlay, problems, err = pinRevisions(ctx, s.Model.ReadOnlyStore(snapshot.CharmhubURL), snapshot, job)
		return err
	})
	return overlay, problems, err
}

func pinRevisions(ctx context.Context, store charms.Store, snapshot *model.Snapshot, job Job) (*bundle.Bundle, diag.List, error) {
	overlay := &bundle.Bundle{Applications: map[string]*bundle.Application{}}
	problems := job.Scope.Check(job.Bundle, nil)
	toResolve := map[string]*bundle.Application{}
	for name, app := range natural.All(job.Bundle.Applications) {
		if !job.includes(name) {
			continue
		}
		live := runningCharmOf(app, snapshot)
		switch {
		case app.Charm.Name == "":
			problems.Note(app.Charm.At, diag.LocalCharmNotPinned{Application: name})
		case job.Consent.Refresh:
			toResolve[name] = unpinned(app, live)
		case live == nil:
			toResolve[name] = app
		default:
			overlay.Applications[name] = export.Pins(app, live.Charm, live.Settings.StoreRevisions())
			problems = append(problems, warnOfUploads(app, live)...)
		}
	}
	chosen, resolving, err := resolveAsNew(ctx, store, snapshot, job, toResolve)
	for name, choice := range natural.All(chosen) {
		app := toResolve[name]
		overlay.Applications[name] = export.Pins(app, choice.CharmRef, choice.StoreResources)
		if choice.Metadata == nil && app.Revision.Stated && len(choice.StoreResources) > 0 {
			problems.Warn(app.Revision.At, diag.PinsNotChecked{Application: name, Resources: natural.Keys(choice.StoreResources)})
		}
	}
	return overlay, slices.Concat(problems, resolving), err
}

// runningCharmOf returns the live application, if it runs the bundle's Charmhub charm.
func runningCharmOf(app *bundle.Application, snapshot *model.Snapshot) *model.Application {
	live := snapshot.Applications[app.Name]
	if live == nil || live.Dying || live.Charm.Local || live.Charm.Name != app.Charm.Name {
		return nil
	}
	return live
}

func warnOfUploads(app *bundle.Application, live *model.Application) diag.List {
	var problems diag.List
	for name, resource := range natural.All(live.Settings.Resources) {
		if _, stated := app.Resources[name]; resource.Uploaded && !stated {
			problems.Warn(app.At, diag.UploadNotPinned{Application: app.Name, Resource: name})
		}
	}
	return problems
}

// unpinned returns an application without its revisions, which may come from the
// last lock. If it states no channel, it follows the live one. live may be nil.
func unpinned(app *bundle.Application, live *model.Application) *bundle.Application {
	app = new(*app)
	app.Revision = bundle.Field[int]{}
	app.Resources = maps.Clone(app.Resources)
	maps.DeleteFunc(app.Resources, func(_ string, r bundle.Resource) bool { return r.Source == "" })
	if live != nil {
		app.Channel = app.Channel.Or(bundle.Stated(live.Charm.Channel, app.At))
	}
	return app
}

// resolveAsNew chooses charms as if some applications were not deployed, but for
// the bases and architectures that they have or would have.
func resolveAsNew(ctx context.Context, store charms.Store, snapshot *model.Snapshot, job Job, apps map[string]*bundle.Application) (charms.Set, diag.List, error) {
	// A machine that cannot be mapped is for a deploy to report. It counts as new here.
	mapping, _ := placement.MapMachines(placement.Request{Bundle: job.Bundle, Model: snapshot, Map: job.Map, OnlyExisting: job.Quirks.ModelMachines})
	platforms := mapping.Platforms()
	maps.DeleteFunc(platforms, func(name string, _ model.Platform) bool { return apps[name] == nil })

	b, without := *job.Bundle, *snapshot
	b.Applications = maps.Clone(b.Applications)
	maps.Copy(b.Applications, apps)
	without.Applications = maps.Clone(without.Applications)
	maps.DeleteFunc(without.Applications, func(name string, _ *model.Application) bool { return apps[name] != nil })
	return charms.Resolve(ctx, store, charms.Request{Bundle: &b, Model: &without, Platforms: platforms})
}
