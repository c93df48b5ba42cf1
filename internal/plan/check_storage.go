package plan

import (
	"cmp"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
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
			problems.Errorf(device.At, "%s: charm %s has no device %q", app.name, app.choice.Name, name).Suggest(name, natural.Keys(meta.Devices))
		}
	}
	for name, directive := range natural.All(app.spec.Storage) {
		declared, known := meta.Storage[name]
		if !known {
			problems.Errorf(directive.At, "%s: charm %s has no storage %q", app.name, app.choice.Name, name).Suggest(name, natural.Keys(meta.Storage))
			continue
		}
		problems = slices.Concat(problems, checkAmount(app.name, declared, directive), checkPool(s.Pools, app.name, declared, directive, h))
	}
	return problems
}

func checkAmount(application string, declared charm.Storage, directive bundle.Field[storage.Constraints]) diag.List {
	var problems diag.List
	stated, subject := directive.Value, application+": storage "+declared.Name
	if declared.CountMax >= 0 && stated.Count > uint64(declared.CountMax) {
		problems.Errorf(directive.At, "%s takes at most %s, not %d", subject, english.Count(declared.CountMax, "instance"), stated.Count)
	}
	if stated.Count > 0 && stated.Count < uint64(declared.CountMin) {
		problems.Errorf(directive.At, "%s takes at least %s, not %d", subject, english.Count(declared.CountMin, "instance"), stated.Count)
	}
	if stated.Size > 0 && stated.Size < declared.MinimumSize {
		problems.Errorf(directive.At, "%s needs at least %dM, not %dM", subject, declared.MinimumSize, stated.Size)
	}
	return problems
}

func checkPool(pools model.Pools, application string, declared charm.Storage, directive bundle.Field[storage.Constraints], h hosting) diag.List {
	stated, subject := directive.Value, application+": storage "+declared.Name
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
		problems.Errorf(directive.At, "%s comes from pool %q, which the model does not have", subject, pool).Suggest(pool, natural.Keys(pools.Providers))
	case declared.Type == charm.StorageBlock && storage.ProviderType(kind).HasOnlyFilesystems():
		problems.Errorf(directive.At, "%s is a block device, and pool %s has only filesystems", subject, pool)
	case attached && h.inContainer && !storage.ProviderType(kind).AllowedInContainer():
		problems.Errorf(directive.At, "%s comes from %s, and Juju cannot attach that to a container", subject, pool).
			Hintf("place %s on a machine, or use rootfs, loop or tmpfs", application)
	case attached && h.placed && kind == "maas":
		problems.Errorf(directive.At, "%s comes from %s, and MAAS gives disks only to a machine that Juju acquires for the unit", subject, pool).
			Hintf(`drop the directive and name the disks in an option, or leave %s to Juju, with no "to" and no "auto"`, application)
	}
	return problems
}
