package agents

import (
	"fmt"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

// A partition keeps a refresh from all of an application's units but the highest-numbered,
// as database charms do with that of their stateful set. It is the charms' doing, and not Juju's.
type partition struct {
	// charm and resourceVersion are the application's before the refresh.
	charm           *state.Charm
	resourceVersion int
	// refreshed says that the refresh has come.
	refreshed bool
}

// HoldRefresh partitions an application's next refresh, until an action resumes it.
func (m *Model) HoldRefresh(name string) error {
	m.Settle()
	return m.stage(func(s *state.State) error {
		app, err := s.Application(name)
		if err != nil {
			return fmt.Errorf("cannot hold the refresh of %s: %w", name, err)
		}
		m.watchApplication(app)
		w := m.watches[app]
		w.partition = &partition{charm: app.Charm, resourceVersion: w.resourceVersion}
		return nil
	})
}

func (w *watch) noteRefresh(app *state.Application) {
	if p := w.partition; p != nil && (p.charm != app.Charm || p.resourceVersion != w.resourceVersion) {
		p.refreshed = true
	}
}

// noteCompleted lifts the partition if the action is one that resumes a refresh, and there is one.
func (w *watch) noteCompleted(action string) {
	if w.partition != nil && w.partition.refreshed && (action == "resume-refresh" || action == "resume-upgrade") {
		w.partition = nil
	}
}

// partitioned reports whether the unit is to keep the charm that it has.
func (u *uniter) partitioned() bool {
	higher := func(other *state.Unit) bool { return other.Number > u.unit.Number }
	return u.watch.partition != nil && slices.ContainsFunc(u.unit.Application.Units, higher)
}
