// Package agents simulates what the controller's workers, the cloud, the machine
// agents and the unit agents would do to a model.
//
// It polls nothing. Whoever changes the model calls Wake, and the simulation
// then makes rounds over the model until one finds nothing to do.
package agents

import (
	"sync"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

const (
	// gather lets a burst of writes share a round.
	gather = 100 * time.Millisecond
	// defaultLag is long enough for a client to see a machine that has no name yet,
	// or a unit that still runs its old charm.
	defaultLag = time.Second
)

// Controller finds the models whose offers are consumed.
type Controller interface {
	// Model returns nil for a UUID that it does not have.
	Model(uuid string) *state.Model
}

// Model is the simulation of one model. It is safe for concurrent use.
type Model struct {
	controller Controller
	model      *state.Model

	// mu is taken before any state's lock, and guards everything below.
	mu             sync.Mutex
	paused, closed bool
	// alarm starts the next rounds at alarmTime. It is nil in an idle model.
	alarm     *time.Timer
	alarmTime time.Time

	// lag is how long slow work takes, and begun says since when each piece has waited.
	lag   time.Duration
	begun map[slowWork]time.Time

	// These hold what has been asked for and has yet to happen.
	conditions   map[string]Condition // By unit or application.
	failures     map[string]string    // By machine.
	hookFailures map[*state.Unit]int  // How often each must still be resolved.

	// confined holds the spaces of the machines that are not in all of them.
	confined              map[*state.Machine][]string
	addresses, interfaces int
	// consumed holds, by offer, the relations that the offering model has been told of.
	consumed map[offerID][]state.Consumer
}

// Simulate starts the simulation of a model.
func Simulate(controller Controller, model *state.Model) *Model {
	return &Model{
		controller:   controller,
		model:        model,
		lag:          defaultLag,
		begun:        map[slowWork]time.Time{},
		conditions:   map[string]Condition{},
		failures:     map[string]string{},
		hookFailures: map[*state.Unit]int{},
		confined:     map[*state.Machine][]string{},
	}
}

// Close ends the simulation.
func (m *Model) Close() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.closed = true
	if m.alarm != nil {
		m.alarm.Stop()
	}
}

// Wake says that the model may have changed.
func (m *Model) Wake() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.wakeIn(gather)
}

// wakeIn sets the alarm, unless it is set for sooner.
func (m *Model) wakeIn(delay time.Duration) {
	at := time.Now().Add(delay)
	if m.closed || m.alarm != nil && !at.Before(m.alarmTime) {
		return
	}
	if m.alarm != nil {
		m.alarm.Stop()
	}
	m.alarmTime = at
	m.alarm = time.AfterFunc(delay, func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		if m.alarmTime.Equal(at) {
			m.alarm = nil
			m.converge(keepLag)
		}
	})
}

// Settle does all that is left to do, without waiting out the lag. In a paused
// model it does nothing.
func (m *Model) Settle() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.converge(skipLag)
}

// Pause settles the model, and then does no more until Resume.
func (m *Model) Pause() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.converge(skipLag)
	m.paused = true
}

// Resume undoes Pause.
func (m *Model) Resume() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.paused = false
	m.wakeIn(gather)
}

// converge makes rounds until one changes nothing. Clients get their turn between
// rounds, and so can see the model part of the way there.
func (m *Model) converge(pace pace) {
	for changed := true; changed && !m.paused && !m.closed; {
		r := &round{Model: m, pace: pace}
		_ = m.model.Do(r.run) // A round cannot fail.
		changed = m.tendSaas() || r.changed
	}
}

// A round is one pass over a model.
type round struct {
	*Model
	state   *state.State
	pace    pace
	changed bool
}

func (r *round) run(s *state.State) error {
	r.state = s
	r.tendMachines()
	r.tendApplications()
	r.tendStorage()
	r.tendRelations()
	return nil
}

// stage runs a step that puts the model in a state which no client can ask for.
func (m *Model) stage(step func(*state.State) error) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	defer m.wakeIn(gather)
	return m.model.Do(step)
}
