package controller

import (
	"context"
	"errors"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/juju-bundler/juju-bundler/internal/juju/api"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/juju/names"
	"github.com/juju-bundler/juju-bundler/internal/juju/version"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// An exporter reads the model's export, which is slow, at most once for a snapshot.
type exporter func() (api.Export, error)

// ifAvailable returns no error if the controller will not export the model, as it may
// not while that has any inconsistency.
func (read exporter) ifAvailable(ctx context.Context) (_ api.Export, available bool, _ error) {
	export, err := read()
	if err == nil || errors.Is(err, model.ErrDisconnected) || ctx.Err() != nil {
		return export, err == nil, err
	}
	logger.Debugf("cannot read the model's export: %v", err)
	return api.Export{}, false, nil
}

// readDetails is the second wave. Each call fills in fields that no other touches.
func (r Reader) readDetails(ctx context.Context, s *model.Snapshot, needs model.Needs, listPools poolLister) error {
	var group errgroup.Group
	export := exporter(sync.OnceValues(func() (api.Export, error) { return r.api().Export(ctx) }))
	var tags []string
	var annotated []*map[string]string
	var refreshes, deploys bool
	var withResources, withStorage []*model.Application
	for name, wanted := range natural.All(needs.Settings) {
		app := s.Applications[name]
		if app == nil || app.Dying {
			deploys = true
			continue
		}
		app.Settings = &model.Settings{}
		if !wanted.NoOptions {
			group.Go(func() error { return r.readOptions(ctx, app) })
		}
		mayRefresh := wanted.MayRefresh != nil && wanted.MayRefresh(app.Charm)
		refreshes = refreshes || mayRefresh
		grows := wanted.Units > app.PlacedUnits()
		if wanted.Storage || ((mayRefresh || grows) && !s.Kubernetes) {
			withStorage = append(withStorage, app)
		}
		if wanted.Annotations {
			tags, annotated = append(tags, names.ApplicationTag(name)), append(annotated, &app.Settings.Annotations)
		}
		if !wanted.NoResources {
			withResources = append(withResources, app)
		}
	}
	if needs.MachineAnnotations {
		for id, m := range s.Machines {
			tags, annotated = append(tags, names.MachineTag(id)), append(annotated, &m.Annotations)
		}
	}
	read(&group, refreshes && !s.Kubernetes && !needs.Storage, &s.Storage, func() ([]model.Storage, error) { return r.storage(ctx, listPools) })
	read(&group, needs.Deploys && s.Kubernetes && (deploys || refreshes), &s.ClusterVersion, func() (version.Number, error) { return r.clusterVersion(ctx) })
	group.Go(func() error { return r.readAnnotations(ctx, tags, annotated) })
	group.Go(func() error { return r.readDirectives(ctx, withStorage, export) })
	group.Go(func() error { return r.readResources(ctx, withResources) })
	group.Go(func() error { return r.readCrossModel(ctx, s, needs, export) })
	group.Go(func() error { return r.readSecrets(ctx, s, needs) })
	var exported api.Export
	read(&group, needs.PinnedDefaults && !r.server().IsJuju4(), &exported, func() (api.Export, error) {
		whole, _, err := export.ifAvailable(ctx)
		return whole, err
	})
	if err := group.Wait(); err != nil {
		return err
	}
	markPinnedDefaults(s, exported)
	usesPools := slices.ContainsFunc(withStorage, hasStorage) || (s.Capabilities.NoRootfsFallback && !s.Kubernetes && (deploys || refreshes))
	read(&group, needs.Deploys && !needs.Pools && usesPools, &s.Own.Pools, listPools)
	return group.Wait()
}

func hasStorage(app *model.Application) bool { return len(app.Settings.Storage) > 0 }

// clusterVersion returns zero if the controller does not tell, as when it cannot reach the cluster.
func (r Reader) clusterVersion(ctx context.Context) (version.Number, error) {
	var features map[string]string
	l, err := r.controllerLink(ctx, r.Controller)
	if err == nil {
		if features, err = l.api().Features(ctx, r.UUID); errors.Is(err, model.ErrDisconnected) {
			return version.Zero, err
		}
	}
	if err != nil {
		logger.Debugf("cannot read the version of Kubernetes: %v", err)
	}
	number, _ := version.ParseLoose(features[charm.KubernetesAPI])
	return number, nil
}

func (r Reader) readOptions(ctx context.Context, app *model.Application) error {
	got, err := r.api().Settings(ctx, app.Name)
	if err != nil {
		return readError("the settings of "+app.Name, err)
	}
	app.Settings.Constraints, app.Settings.Options = got.Constraints, map[string]model.Option{}
	for _, settings := range []map[string]api.Setting{got.Options, got.Config} {
		for name, setting := range settings {
			app.Settings.Options[name] = model.Option{Value: string(setting.Value), Type: setting.Type, Set: setting.Source == "user"}
		}
	}
	return nil
}

// markPinnedDefaults marks as set the options that were set to their defaults, which
// only the model's export tells.
func markPinnedDefaults(s *model.Snapshot, export api.Export) {
	for name, app := range export.Applications {
		live := s.Applications[name]
		if live == nil || live.Settings == nil {
			continue
		}
		for key := range app.Options {
			if option, has := live.Settings.Options[key]; has {
				option.Set = true
				live.Settings.Options[key] = option
			}
		}
	}
}

func (r Reader) readAnnotations(ctx context.Context, tags []string, into []*map[string]string) error {
	if len(tags) == 0 {
		return nil
	}
	found, err := r.annotations(ctx, tags)
	if err != nil {
		return readError("annotations", err)
	}
	for i, values := range found {
		*into[i] = values
	}
	return nil
}

func (r Reader) readResources(ctx context.Context, apps []*model.Application) error {
	if len(apps) == 0 {
		return nil
	}
	appNames := make([]string, len(apps))
	for i, app := range apps {
		appNames[i] = app.Name
	}
	listed, err := r.api().ListResources(ctx, appNames)
	if err != nil {
		return readError("resources", err)
	}
	for i, app := range apps {
		app.Settings.Resources, app.Settings.DeclaredResources = map[string]model.Resource{}, map[string]charm.ResourceMeta{}
		for _, found := range listed[i] {
			resource := model.Resource{Revision: found.Revision}
			if found.Origin == api.FromUpload {
				resource = model.Resource{Uploaded: true, Fingerprint: charm.Fingerprint(found.Fingerprint).String()}
			}
			app.Settings.Resources[found.Name], app.Settings.DeclaredResources[found.Name] = resource, metaOf(found)
		}
	}
	return nil
}

func metaOf(resource api.Resource) charm.ResourceMeta {
	return charm.ResourceMeta{Name: resource.Name, Type: charm.ResourceType(resource.Type), Path: resource.Path}
}
