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
	path    string
	// several marks instances that go in numbered directories under the path, and so do not clash with each other.
	several bool
	// optional marks one that a live unit may lack, whatever the directive now says.
	optional bool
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
		m := mount{diag.ApplicationStorage{Application: app.name, Name: name}, path.Clean(declared.Location), declared.CountMax != 1, declared.CountMin == 0}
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

// A place is a machine, known by its ID if it has one and otherwise by its destination.
type place struct {
	machine     string
	destination layout.DestinationID
}

// An arrival is the filesystems that a plan gives to one unit.
type arrival struct {
	on     place
	mounts []mount
}

// findArrivals returns those of a refresh for live units, and then those of new units.
func findArrivals(in Input) []arrival {
	var arrivals []arrival
	ofApplication := map[string][]mount{}
	for _, name := range in.applicationsInScope() {
		app := in.application(name)
		ofApplication[name] = mountsOf(app)
		if gained := filter.Keep(ofApplication[name], app.gainsMount); len(gained) > 0 {
			for _, u := range app.live.Placed() {
				arrivals = append(arrivals, arrival{place{machine: u.Machine}, gained})
			}
		}
	}
	for _, u := range in.Layout.Units {
		on := place{machine: in.Layout.Destination(u.Destination).Machine.ID}
		if on.machine == "" {
			on.destination = u.Destination
		}
		if mounts := ofApplication[u.Application]; len(mounts) > 0 {
			arrivals = append(arrivals, arrival{on, mounts})
		}
	}
	return arrivals
}

func (a application) gainsMount(m mount) bool { return a.gainsStorage(m.storage.Name) }

// MountNeighbours returns the live applications that are out of scope, and that have a unit
// where the plan mounts a filesystem. Only their charms tell where their own are.
func MountNeighbours(in Input) []*model.Application {
	machines := map[string]bool{}
	for _, a := range findArrivals(in) {
		machines[a.on.machine] = true
	}
	var neighbours []*model.Application
	for name, app := range natural.All(in.Model.Applications) {
		if !in.inScope(name) && slices.ContainsFunc(app.Placed(), func(u *model.Unit) bool { return machines[u.Machine] }) {
			neighbours = append(neighbours, app)
		}
	}
	return neighbours
}

// checkMounts refuses a new filesystem that would overlap one of another unit on its
// machine, or Juju's own.
func checkMounts(in Input) diag.List {
	arrivals := findArrivals(in)
	if len(arrivals) == 0 {
		return nil
	}
	mounted := map[place][]mount{}
	for name, live := range natural.All(in.Model.Applications) {
		app := in.application(name)
		had := filter.Keep(mountsOf(app), func(m mount) bool { return !m.optional && !app.gainsMount(m) })
		for _, u := range live.Placed() {
			mounted[place{machine: u.Machine}] = append(mounted[place{machine: u.Machine}], had...)
		}
	}
	var problems diag.List
	for _, a := range arrivals {
		for _, m := range a.mounts {
			at := in.Bundle.Applications[m.storage.Application].At
			// A controller that prohibits locations has had this one reported as such.
			reported := len(in.Model.Capabilities.ProhibitedLocations) > 0 && in.Model.Applications[m.storage.Application] == nil
			if isWithin(m.path, jujuStorageDirectory) && !reported {
				problems.Error(at, diag.MountInJujuDirectory{Storage: m.storage, Directory: jujuStorageDirectory})
			}
			if i := slices.IndexFunc(mounted[a.on], func(other mount) bool { return m.covers(other) || other.covers(m) }); i >= 0 {
				other := mounted[a.on][i]
				problems.Error(at, diag.MountsOverlap{Storage: [2]diag.ApplicationStorage{m.storage, other.storage}, Paths: [2]string{m.path, other.path}})
			}
		}
		mounted[a.on] = append(mounted[a.on], a.mounts...)
	}
	return problems
}
