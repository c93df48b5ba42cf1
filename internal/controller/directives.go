package controller

import (
	"context"
	"maps"

	"golang.org/x/sync/errgroup"

	"github.com/juju-bundler/juju-bundler/internal/juju/storage"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// readDirectives fills in the storage directives of some applications.
func (r Reader) readDirectives(ctx context.Context, apps []*model.Application, exported exporter) error {
	if len(apps) > 0 && !r.server().TellsStorageDirectives() {
		return readExportedDirectives(ctx, apps, exported)
	}
	var group errgroup.Group
	for _, app := range apps {
		group.Go(func() (err error) {
			if app.Settings.Storage, err = r.api().StorageDirectives(ctx, app.Name); err != nil {
				return readError("the storage of "+app.Name, err)
			}
			return nil
		})
	}
	return group.Wait()
}

// readExportedDirectives leaves them unknown if there is no export.
func readExportedDirectives(ctx context.Context, apps []*model.Application, exported exporter) error {
	export, available, err := exported.ifAvailable(ctx)
	if !available {
		return err
	}
	for _, app := range apps {
		app.Settings.Storage = map[string]storage.Constraints{}
		for name, text := range export.Applications[app.Name].Storage {
			directive, err := storage.ParseDirective(text)
			if err != nil {
				logger.Debugf("cannot read storage %s of %s: %v", name, app.Name, err)
				continue
			}
			if directive.Uncounted {
				directive.Count = 0
			}
			app.Settings.Storage[name] = directive.Constraints
		}
	}
	return nil
}

// updateStorage sends the unchanged directives too, since some releases of Juju give
// those that are left out their defaults.
func (w Writer) updateStorage(ctx context.Context, a plan.UpdateStorage) error {
	directives := maps.Clone(a.Old)
	maps.Copy(directives, a.New)
	return w.api().UpdateStorageDirectives(ctx, a.Application, directives)
}
