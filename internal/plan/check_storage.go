package plan

import (
	"cmp"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/juju/storage"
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
func findHosting(in Input, want wanted) map[string]hosting {
	l, byApplication := in.Layout, map[string]hosting{}
	for _, u := range l.Units {
		h, d := byApplication[u.Application], l.Destination(u.Destination)
		h.placed = h.placed || !u.Unplaced
		h.inContainer = h.inContainer || d.Host != 0 || model.ContainerOf(d.Machine.ID) != ""
		byApplication[u.Application] = h
	}
	if in.Model.Capabilities.NoRootfsFallback {
		addSubordinateHosting(byApplication, in, want)
	}
	return byApplication
}

// addSubordinateHosting puts a subordinate's units beside its principals' new ones, and
// beside the live ones that it is yet to be related to.
func addSubordinateHosting(byApplication map[string]hosting, in Input, want wanted) {
	for _, r := range filter.Keep(want.relations, func(r statedRelation) bool { return r.relation.Container }) {
		for i, end := range r.relation.Ends {
			if own := in.charm(end.Application); own == nil || own.Metadata == nil || !own.Meta.Subordinate {
				continue
			}
			principal := r.relation.Ends[1-i].Application
			h := byApplication[end.Application]
			h.inContainer = h.inContainer || byApplication[principal].inContainer
			if live := in.Model.Applications[principal]; live != nil && r.toAdd {
				h = h.with(live.Units)
			}
			byApplication[end.Application] = h
		}
	}
}

// with adds live units to the new ones.
func (h hosting) with(units []*model.Unit) hosting {
	for _, u := range units {
		h.placed = h.placed || u.Machine != ""
		h.inContainer = h.inContainer || model.ContainerOf(u.Machine) != ""
	}
	return h
}

// checkStorage checks storage and devices.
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
		directive, known := app.directive(name)
		switch {
		case known && (app.spec.Storage[name].Stated || gets != hosting{}):
			problems = append(problems, checkPool(s, at, app, declared, directive, gets)...)
		case app.gainsStorage(name) && s.Capabilities.NoRootfsFallback && declared.CountMin > 0 && !declared.Shared:
			problems = append(problems, checkPool(s, at, app, declared, storage.Constraints{Count: uint64(declared.CountMin)}, gets)...)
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

func checkPool(s *model.Snapshot, at diag.Pos, app application, declared charm.Storage, directive storage.Constraints, h hosting) diag.List {
	pools, subject := s.Pools, diag.ApplicationStorage{Application: app.name, Name: declared.Name}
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
	case kind == "maas" && s.Capabilities.NoMAASStorage && pool != app.liveSettings().Storage[declared.Name].Pool:
		problems.Error(at, diag.UnsupportedMAASStorage{Storage: subject, Pool: pool})
	case s.Cloud == model.MAAS && s.Capabilities.NoMAASStorage && directive.Pool == "" && app.spec.Storage[declared.Name].Stated && attached:
		problems.Warn(at, diag.NotAMAASDisk{Storage: subject, Pool: pool})
	case attached && h.inContainer && !storage.ProviderType(kind).AllowedInContainer():
		problems.Error(at, diag.PoolUnusableInContainer{Storage: subject, Pool: pool, ByDefault: directive.Pool == "", Block: declared.Type == charm.StorageBlock})
	case attached && h.placed && kind == "maas":
		problems.Error(at, diag.MAASStorageForPlacedUnit{Storage: subject, Pool: pool})
	}
	return problems
}
