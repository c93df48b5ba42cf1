package plan

import (
	"cmp"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/juju/storage"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// hosting is where an application's new units go, as far as storage cares.
type hosting struct {
	// placed says that a unit is told where to go, and inContainer that one goes
	// in a container.
	placed, inContainer bool
}

func findHosting(l layout.Layout) map[string]hosting {
	byApplication := map[string]hosting{}
	for _, u := range l.Units {
		h, d := byApplication[u.Application], l.Destination(u.Destination)
		h.placed = h.placed || !u.Unplaced
		h.inContainer = h.inContainer || d.Host != 0 || model.ContainerOf(d.Machine.ID) != ""
		byApplication[u.Application] = h
	}
	return byApplication
}

// checkStorage checks stated storage and devices. Storage with no directive falls
// back to the machine's own disk, which suits a container too.
func checkStorage(s *model.Snapshot, app application, h hosting) diag.List {
	var problems diag.List
	meta := app.metadata().Meta
	for name, device := range natural.All(app.spec.Devices) {
		if _, known := meta.Devices[name]; !known {
			problems.Error(device.At, app.undeclared(diag.CharmDevice, name, natural.Keys(meta.Devices)))
		}
	}
	for name, directive := range natural.All(app.spec.Storage) {
		declared, known := meta.Storage[name]
		if !known {
			problems.Error(directive.At, app.undeclared(diag.CharmStorage, name, natural.Keys(meta.Storage)))
			continue
		}
		problems = slices.Concat(problems, checkAmount(app.name, declared, directive), checkPool(s.Pools, app.name, declared, directive, h))
	}
	return problems
}

func checkAmount(application string, declared charm.Storage, directive bundle.Field[storage.Constraints]) diag.List {
	var problems diag.List
	stated, subject := directive.Value, diag.ApplicationStorage{Application: application, Name: declared.Name}
	if declared.CountMax >= 0 && stated.Count > uint64(declared.CountMax) {
		problems.Error(directive.At, diag.TooManyStorageInstances{Storage: subject, Max: declared.CountMax, Stated: stated.Count})
	}
	if stated.Count > 0 && stated.Count < uint64(declared.CountMin) {
		problems.Error(directive.At, diag.TooFewStorageInstances{Storage: subject, Min: declared.CountMin, Stated: stated.Count})
	}
	if stated.Size > 0 && stated.Size < declared.MinimumSize {
		problems.Error(directive.At, diag.StorageTooSmall{Storage: subject, MinMiB: declared.MinimumSize, StatedMiB: stated.Size})
	}
	return problems
}

func checkPool(pools model.Pools, application string, declared charm.Storage, directive bundle.Field[storage.Constraints], h hosting) diag.List {
	stated, subject := directive.Value, diag.ApplicationStorage{Application: application, Name: declared.Name}
	pool := cmp.Or(stated.Pool, pools.DefaultBlock)
	if declared.Type == charm.StorageFilesystem {
		pool = cmp.Or(stated.Pool, pools.DefaultFilesystem, pool)
	}
	if pools.Providers == nil || pool == "" {
		return nil
	}
	var problems diag.List
	kind, known := pools.Providers[pool]
	attached := stated.Count > 0 || declared.CountMin > 0
	switch {
	case !known:
		problems.Error(directive.At, diag.UnknownStoragePool{Storage: subject, Pool: diag.NotAmong(pool, natural.Keys(pools.Providers))})
	case declared.Type == charm.StorageBlock && storage.ProviderType(kind).HasOnlyFilesystems():
		problems.Error(directive.At, diag.PoolLacksBlockDevices{Storage: subject, Pool: pool})
	case attached && h.inContainer && !storage.ProviderType(kind).AllowedInContainer():
		problems.Error(directive.At, diag.PoolUnusableInContainer{Storage: subject, Pool: pool})
	case attached && h.placed && kind == "maas":
		problems.Error(directive.At, diag.MAASStorageForPlacedUnit{Storage: subject, Pool: pool})
	}
	return problems
}
