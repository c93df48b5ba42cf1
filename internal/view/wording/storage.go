package wording

import (
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
)

func storage(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.SharedStorageUnsupported:
		return messagef("%s: charm %s has the shared storage %s, which Juju does not support", r.Application, r.Charm, r.Storage).
			hintf("choose a revision without it, or drop \"shared\" from the charm's metadata")
	case diag.TooManyStorageInstances:
		return aboutStorage(r.Storage, "takes at most %s, not %d", english.Count(r.Max, "instance"), r.Stated)
	case diag.TooFewStorageInstances:
		return aboutStorage(r.Storage, "takes at least %s, not %d", english.Count(r.Min, "instance"), r.Stated)
	case diag.StorageTooSmall:
		return aboutStorage(r.Storage, "needs at least %dM, not %dM", r.MinMiB, r.StatedMiB)
	case diag.UnknownStoragePool:
		return aboutStorage(r.Storage, "comes from pool %q, which the model does not have", r.Pool.Name).suggest(r.Pool.Alternatives)
	case diag.PoolLacksBlockDevices:
		return aboutStorage(r.Storage, "is a block device, and pool %s has only filesystems", r.Pool)
	case diag.PoolUnusableInContainer:
		return poolUnusableInContainer(r)
	case diag.MAASStorageForPlacedUnit:
		return aboutStorage(r.Storage, "comes from %s, and MAAS gives disks only to a machine that Juju acquires for the unit", r.Pool).
			hintf(`remove the directive and name the disks in an option, or leave %s to Juju, with no "to" and no "auto"`, r.Storage.Application)
	case diag.NewUnitGetsOldStorage:
		t := aboutStorage(r.Storage, "would be %s for a new unit, not %s", r.Live, r.Wanted)
		switch {
		case r.Ordered:
			return t.hintf("the refresh changes it, and --order adds units before that; add them in a later run")
		case r.Kubernetes:
			return t.hintf("this controller cannot make that change to a live application; write %s, or deploy the charm under another name", r.Live)
		}
		return t.hintf("this controller changes it only with a refresh to another revision; until then, write %s", r.Live)
	case diag.MountsOverlap:
		return aboutStorage(r.Storage[0], "is mounted at %s, and a unit of %s on the same machine has storage %s at %s",
			r.Paths[0], r.Storage[1].Application, r.Storage[1].Name, r.Paths[1]).hintf("give each unit a machine or a container of its own")
	case diag.MountInJujuDirectory:
		return aboutStorage(r.Storage, "has a location within %s, which Juju keeps for itself", r.Directory)
	case diag.DirectiveTakenForNone:
		return aboutStorage(r.Storage, "has no instances, which Juju exports as %s, so new units get none", r.Stated).hintf("to give each unit one instance, write %s", r.ForOne)
	case diag.VolumesStay:
		return aboutStorage(r.Storage, "changes only for new units; the volumes that it has stay as they are")
	case diag.NoWorkloadStorage:
		return aboutStorage(r.Storage, "names no pool, and the model's workload-storage is empty").
			hintf("name a pool in the bundle, or run juju model-config workload-storage=CLASS")
	}
	return text{}
}

func poolUnusableInContainer(r diag.PoolUnusableInContainer) text {
	if !r.ByDefault {
		return aboutStorage(r.Storage, "comes from %s, and Juju cannot attach that to a container", r.Pool).
			hintf("place %s on a machine, or use rootfs, loop or tmpfs", r.Storage.Application)
	}
	local := "rootfs"
	if r.Block {
		local = "loop"
	}
	return aboutStorage(r.Storage, "comes from %s by default, and Juju cannot attach that to a container", r.Pool).
		hintf("keep its units out of containers, or name a pool, as in: storage: {%s: %s}", r.Storage.Name, local)
}

// aboutStorage returns a message whose subject is the storage.
func aboutStorage(s diag.ApplicationStorage, format string, args ...any) text {
	return messagef("%s: storage %s %s", s.Application, s.Name, fmt.Sprintf(format, args...))
}
