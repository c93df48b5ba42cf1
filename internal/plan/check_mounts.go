package plan

import (
	"path"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// jujuStorageDirectory is where Juju mounts the filesystems that name no location.
const jujuStorageDirectory = "/var/lib/juju/storage"

// mount is a filesystem that each unit of an application has, at a place of its charm's choosing.
type mount struct {
	storage diag.ApplicationStorage
	// Several instances go in numbered directories under the path, and so do not clash with each other.
	path    string
	several bool
}

func mountsOf(app application) []mount {
	if app.metadata() == nil {
		return nil
	}
	var mounts []mount
	for name, declared := range natural.All(app.metadata().Meta.Storage) {
		directive, _ := app.directive(name)
		if declared.Type != charm.StorageFilesystem || declared.Location == "" || (declared.CountMin == 0 && directive.Count == 0) {
			continue
		}
		m := mount{diag.ApplicationStorage{Application: app.name, Name: name}, path.Clean(declared.Location), declared.CountMax != 1}
		if m.several {
			m.path = path.Join(m.path, name)
		}
		mounts = append(mounts, m)
	}
	return mounts
}

// covers reports whether the other filesystem would be mounted at the same place, or inside this one.
func (m mount) covers(other mount) bool {
	return !m.several && isWithin(other.path, m.path)
}

func isWithin(inner, outer string) bool {
	return strings.HasPrefix(inner+"/", strings.TrimSuffix(outer, "/")+"/")
}

// checkMounts refuses a new unit whose filesystems would overlap those of another unit
// of the bundle on its machine, or Juju's own.
func checkMounts(in Input, want wanted) diag.List {
	// A machine is known by its ID if it has one, and otherwise by its destination.
	type machine struct {
		id          string
		destination layout.DestinationID
	}
	ofApplication, mounted := map[string][]mount{}, map[machine][]mount{}
	for _, app := range want.applications {
		ofApplication[app.name] = mountsOf(app)
		if app.live == nil {
			continue
		}
		for _, u := range filter.Keep(app.live.Units, func(u *model.Unit) bool { return !u.Dying }) {
			mounted[machine{id: u.Machine}] = append(mounted[machine{id: u.Machine}], ofApplication[app.name]...)
		}
	}
	var problems diag.List
	for _, u := range in.Layout.Units {
		on, at := machine{id: in.Layout.Destination(u.Destination).Machine.ID}, in.Bundle.Applications[u.Application].At
		if on.id == "" {
			on.destination = u.Destination
		}
		for _, m := range ofApplication[u.Application] {
			if isWithin(m.path, jujuStorageDirectory) {
				problems.Error(at, diag.MountInJujuDirectory{Storage: m.storage, Directory: jujuStorageDirectory})
			}
			if i := slices.IndexFunc(mounted[on], func(other mount) bool { return m.covers(other) || other.covers(m) }); i >= 0 {
				other := mounted[on][i]
				problems.Error(at, diag.MountsOverlap{Storage: [2]diag.ApplicationStorage{m.storage, other.storage}, Paths: [2]string{m.path, other.path}})
			}
		}
		mounted[on] = append(mounted[on], ofApplication[u.Application]...)
	}
	return problems
}
