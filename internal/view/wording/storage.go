package wording

import (
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
)

func storage(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.SharedStorageUnstated:
		return messagef("%s: charm %s needs a directive for its shared storage %s", r.Application, r.Charm, r.Storage)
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
		return aboutStorage(r.Storage, "comes from %s, and Juju cannot attach that to a container", r.Pool).
			hintf("place %s on a machine, or use rootfs, loop or tmpfs", r.Storage.Application)
	case diag.MAASStorageForPlacedUnit:
		return aboutStorage(r.Storage, "comes from %s, and MAAS gives disks only to a machine that Juju acquires for the unit", r.Pool).
			hintf(`drop the directive and name the disks in an option, or leave %s to Juju, with no "to" and no "auto"`, r.Storage.Application)
	}
	return text{}
}

// aboutStorage returns a message whose subject is the storage.
func aboutStorage(s diag.ApplicationStorage, format string, args ...any) text {
	return messagef("%s: storage %s %s", s.Application, s.Name, fmt.Sprintf(format, args...))
}
