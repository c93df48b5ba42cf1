package agents

import (
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

// tendLeader lets the lease of a leader whose agent is stopped lapse after the lag, and gives
// an application without a leader its first unit that can lead. On Juju a lease lasts up to a
// minute. Read in its source. Which unit then takes it is a matter of chance there.
func (r *round) tendLeader(app *state.Application) {
	switch {
	case app.Leader == nil || !r.state.Disconnected[app.Leader.Host()]:
		delete(r.begun, slowWork{lapseLease, app.Name})
	case r.due(lapseLease, app.Name):
		r.setLeader(app, nil)
		r.changed = true
	}
	for _, unit := range app.Units {
		if app.Leader == nil && canLead(r.state, unit) {
			r.setLeader(app, unit)
		}
	}
}

func canLead(s *state.State, unit *state.Unit) bool {
	return unit.Life == state.Alive && unit.Started() && !s.Disconnected[unit.Host()]
}

// setLeader has the old leader run leader-elected again, if it ever leads again.
func (m *Model) setLeader(app *state.Application, unit *state.Unit) {
	if old := m.uniters[app.Leader]; old != nil && app.Leader != unit {
		old.elected = false
	}
	app.Leader = unit
}

// Elect makes a unit its application's leader.
func (m *Model) Elect(name string) error {
	return m.stageSettled(func(s *state.State) error {
		unit, err := s.Unit(name)
		if err != nil {
			return fmt.Errorf("cannot elect %s: %w", name, err)
		}
		if !canLead(s, unit) {
			return fmt.Errorf("cannot elect %s: it is dying, or its agent is not running", name)
		}
		m.setLeader(unit.Application, unit)
		return nil
	})
}
