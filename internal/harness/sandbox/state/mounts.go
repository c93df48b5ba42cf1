package state

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
)

// storageDirectory holds the filesystems whose charms give no location.
const storageDirectory = "/var/lib/juju/storage"

// mountPoint is the charm's location itself only for a store that can have just
// one instance. Read in Juju's source.
func (st *Storage) mountPoint() string {
	if st.Store.Location != "" && st.Store.CountMax == 1 {
		return st.Store.Location
	}
	return path.Join(cmp.Or(st.Store.Location, storageDirectory), st.ID)
}

// checkLocation keeps charms out of Juju's own directory. Read in Juju's source.
func checkLocation(store charm.Storage) error {
	if strings.HasPrefix(store.Location, storageDirectory) {
		return fmt.Errorf("getting filesystem mount point for storage %s: invalid location %q: must not fall within %q",
			store.Name, store.Location, storageDirectory)
	}
	return nil
}

// checkMountPoint refuses a location that is, holds or lies within the mount point
// of a filesystem that the machine has already. Filesystems that arrive together are
// not compared, and Juju 4 compares none. Read in Juju's source.
func (s *State) checkMountPoint(machine *Machine, added *Storage) error {
	if added.Store.Location == "" || s.Rules.HostsUnchecked {
		return nil
	}
	for _, mounted := range s.Storage {
		if mounted.Filesystem == "" || mounted.Host() != machine {
			continue
		}
		if err := cmp.Or(checkOutside(mounted, added), checkOutside(added, mounted)); err != nil {
			return fmt.Errorf("validating filesystem mount points: %w", err)
		}
	}
	return nil
}

func checkOutside(outer, inner *Storage) error {
	if !strings.HasPrefix(path.Clean(inner.mountPoint())+"/", path.Clean(outer.mountPoint())+"/") {
		return nil
	}
	return fmt.Errorf("mount point %q for %q storage contains mount point %q for %q storage",
		outer.mountPoint(), outer.Store.Name, inner.mountPoint(), inner.Store.Name)
}
