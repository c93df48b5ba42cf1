package plan

import (
	"cmp"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/juju/storage"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// storageChange is a directive of a live application that is not as the bundle states.
type storageChange struct {
	name         string
	at           diag.Pos
	live, wanted storage.Constraints
}

// changedStorage leaves out the directives that the controller did not tell.
func changedStorage(app application) []storageChange {
	var changes []storageChange
	for name, stated := range natural.All(app.spec.Storage) {
		live, known := app.liveSettings().Storage[name]
		if wanted, _ := app.directive(name); known && live != wanted {
			changes = append(changes, storageChange{name, stated.At, live, wanted})
		}
	}
	return changes
}

// directive returns the one that new units are to get, if it is stated or live.
func (a application) directive(name string) (_ storage.Constraints, known bool) {
	live, known := a.liveSettings().Storage[name]
	stated := a.spec.Storage[name]
	if stated.Value.Uncounted && live == (storage.Constraints{Pool: stated.Value.Pool, Size: stated.Value.Size}) {
		// The bundle is an export of the application.
		return live, true
	}
	return completed(stated.Value.Constraints, live), known || stated.Stated
}

// completed fills in from a live storage directive what a stated one leaves to Juju.
func completed(stated, live storage.Constraints) storage.Constraints {
	return storage.Constraints{Pool: cmp.Or(stated.Pool, live.Pool), Size: cmp.Or(stated.Size, live.Size), Count: cmp.Or(stated.Count, live.Count)}
}

// compareStorage returns nil if no directive differs, or none that an update can change.
// It refuses new units that would get other storage than the bundle states.
func compareStorage(in Input, app application) (*UpdateStorage, findings) {
	found := findings{problems: noteUncheckedStorage(app)}
	update := UpdateStorage{Application: app.name, Old: app.liveSettings().Storage, New: map[string]storage.Constraints{}}
	grows := len(app.spec.Storage) > 0 && gainsUnits(in, app)
	for name, stated := range natural.All(app.spec.Storage) {
		if directive, _ := app.directive(name); grows && directive.Count == 0 {
			subject := diag.ApplicationStorage{Application: app.name, Name: name}
			found.problems.Warn(stated.At, diag.DirectiveTakenForNone{Storage: subject, Stated: stated.Value.String(), ForOne: stated.Value.Constraints.String()})
		}
	}
	// An ordered upgrade adds its units before it refreshes.
	byRefresh, tooLate := refreshTakesStorage(in.Model, app), grows && len(in.Options.Order) > 0
	for _, c := range changedStorage(app) {
		subject := diag.ApplicationStorage{Application: app.name, Name: c.name}
		refusal := diag.NewUnitGetsOldStorage{Storage: subject, Live: c.live.String(), Wanted: c.wanted.String(), Ordered: byRefresh, Kubernetes: in.Model.Kubernetes}
		switch {
		case byRefresh && !tooLate:
			found.problems.Note(c.at, diag.VolumesStay{Storage: subject})
		case canUpdate(in.Model, c):
			update.New[c.name] = c.wanted
		case grows:
			found.problems.Error(c.at, refusal)
		default:
			d := differing(Fixed, app.object(), AspectStorage, refusal.Live, refusal.Wanted)
			d.Name = c.name
			found.leaveFixed(c.at, d)
		}
	}
	if len(update.New) == 0 {
		return nil, found
	}
	return &update, found
}

func gainsUnits(in Input, app application) bool {
	if in.Model.Kubernetes {
		return app.lacksPods()
	}
	return slices.ContainsFunc(in.Layout.Units, func(u layout.Unit) bool { return u.Application == app.name })
}

func canUpdate(s *model.Snapshot, c storageChange) bool {
	if !s.Kubernetes {
		return !s.Capabilities.NoStorageUpdates
	}
	// Another provider or count would change the pods themselves, and not only their claims.
	sameShape := c.live.Count == c.wanted.Count && s.Pools.Providers[c.live.Pool] == s.Pools.Providers[c.wanted.Pool]
	return !s.Capabilities.NoPodStorageUpdates && sameShape
}

// refreshTakesStorage reports whether the application moves to another charm on machines.
// Juju then takes new directives with it, and checks them against that charm.
func refreshTakesStorage(s *model.Snapshot, app application) bool {
	return !s.Kubernetes && app.choice.Running != nil && app.choice.URL != app.live.Charm.URL
}

// storageWithRefresh returns the directives that go with a refresh, and those that they replace.
func storageWithRefresh(s *model.Snapshot, app application) (old, directives map[string]storage.Constraints) {
	if !refreshTakesStorage(s, app) {
		return nil, nil
	}
	old, directives = map[string]storage.Constraints{}, statedStorage(app)
	for name := range app.choice.Running.Meta.Storage {
		delete(directives, name)
	}
	for _, c := range changedStorage(app) {
		old[c.name], directives[c.name] = c.live, c.wanted
	}
	return old, directives
}

func statedStorage(app application) map[string]storage.Constraints {
	directives := map[string]storage.Constraints{}
	for name, stated := range app.spec.Storage {
		directives[name] = stated.Value.Constraints
	}
	return directives
}

// noteUncheckedStorage tells of stated storage that the running charm has, and whose
// directive the controller did not tell.
func noteUncheckedStorage(app application) diag.List {
	running := cmp.Or(app.choice.Running, app.metadata())
	if running == nil || app.settingsUnknown() {
		return nil
	}
	var problems diag.List
	stated := filter.Among(natural.Keys(app.spec.Storage), natural.Keys(running.Meta.Storage))
	if len(filter.Without(stated, natural.Keys(app.live.Settings.Storage))) > 0 {
		problems.Note(app.spec.At, diag.StorageNotCompared{Application: app.name}).Unchecked = diag.Storage
	}
	return problems
}
