package plan

import (
	"cmp"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/juju/storage"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// hosting is where the units that get a storage are, as far as that cares.
type hosting struct {
	// placed says that a unit's machine is there before the storage, and inContainer
	// that one is in a container.
	placed, inContainer bool
}

// findHosting returns that of each application's new units.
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

// with adds live units to the new ones.
func (h hosting) with(units []*model.Unit) hosting {
	for _, u := range units {
		h.placed = h.placed || u.Machine != ""
		h.inContainer = h.inContainer || model.ContainerOf(u.Machine) != ""
	}
	return h
}

// checkStorage checks storage and devices. Storage with no directive falls back to
// the machine's own disk, which suits a container too.
func checkStorage(s *model.Snapshot, app application, h hosting) diag.List {
	var problems diag.List
	meta := app.metadata().Meta
	for name, device := range natural.All(app.spec.Devices) {
		if _, known := meta.Devices[name]; !known {
			problems.Error(device.At, app.undeclared(diag.CharmDevice, name, natural.Keys(meta.Devices)))
		}
	}
	for name, stated := range natural.All(app.spec.Storage) {
		if declared, known := meta.Storage[name]; known {
			problems = append(problems, checkAmount(app.name, declared, stated)...)
		} else {
			problems.Error(stated.At, app.undeclared(diag.CharmStorage, name, natural.Keys(meta.Storage)))
		}
	}
	for name, declared := range natural.All(meta.Storage) {
		at, gets := cmp.Or(app.spec.Storage[name].At, app.spec.At), h
		if app.gainsStorage(name) && declared.Shared {
			problems.Error(app.spec.Charm.At, diag.SharedStorageUnsupported{Application: app.name, Charm: meta.Name, Storage: name})
		}
		if app.gainsStorage(name) && app.live != nil {
			gets = h.with(app.live.Units)
		}
		if directive, known := app.directive(name); known && (app.spec.Storage[name].Stated || gets != hosting{}) {
			problems = append(problems, checkPool(s.Pools, at, app.name, declared, directive, gets)...)
		}
	}
	return problems
}

// gainsStorage reports whether a storage of the chosen charm is new to the application.
func (a application) gainsStorage(name string) bool {
	if a.choice.Running == nil {
		return a.live == nil
	}
	_, had := a.choice.Running.Meta.Storage[name]
	return !had
}

func checkAmount(application string, declared charm.Storage, directive bundle.Field[storage.Directive]) diag.List {
	var problems diag.List
	stated, subject := directive.Value, diag.ApplicationStorage{Application: application, Name: declared.Name}
	if declared.CountMax >= 0 && stated.Count > uint64(declared.CountMax) {
		problems.Error(directive.At, diag.TooManyStorageInstances{Storage: subject, Max: declared.CountMax, Stated: stated.Count})
	}
	if stated.Count < uint64(declared.CountMin) {
		problems.Error(directive.At, diag.TooFewStorageInstances{Storage: subject, Min: declared.CountMin, Stated: stated.Count})
	}
	if stated.Size > 0 && stated.Size < declared.MinimumSize {
		problems.Error(directive.At, diag.StorageTooSmall{Storage: subject, MinMiB: declared.MinimumSize, StatedMiB: stated.Size})
	}
	return problems
}

func checkPool(pools model.Pools, at diag.Pos, application string, declared charm.Storage, directive storage.Constraints, h hosting) diag.List {
	subject := diag.ApplicationStorage{Application: application, Name: declared.Name}
	pool := cmp.Or(directive.Pool, pools.DefaultBlock)
	if declared.Type == charm.StorageFilesystem {
		pool = cmp.Or(directive.Pool, pools.DefaultFilesystem, pool)
	}
	if pools.Providers == nil || pool == "" {
		return nil
	}
	var problems diag.List
	kind, known := pools.Providers[pool]
	attached := directive.Count > 0
	switch {
	case !known:
		problems.Error(at, diag.UnknownStoragePool{Storage: subject, Pool: diag.NotAmong(pool, natural.Keys(pools.Providers))})
	case declared.Type == charm.StorageBlock && storage.ProviderType(kind).HasOnlyFilesystems():
		problems.Error(at, diag.PoolLacksBlockDevices{Storage: subject, Pool: pool})
	case attached && h.inContainer && !storage.ProviderType(kind).AllowedInContainer():
		problems.Error(at, diag.PoolUnusableInContainer{Storage: subject, Pool: pool})
	case attached && h.placed && kind == "maas":
		problems.Error(at, diag.MAASStorageForPlacedUnit{Storage: subject, Pool: pool})
	}
	return problems
}
