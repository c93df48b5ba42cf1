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
	// Reach returns nil for a model that does not exist, and an error for one on
	// another controller that this one cannot connect to.
	Reach(uuid string) (*state.Model, error)
	// Lingers reports whether a connection to an offer outlasts its consumer's relation.
	Lingers() bool
}

// Model is the simulation of one model. It is safe for concurrent use.
type Model struct {
	controller Controller
	model      *state.Model
	wakeOthers func()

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
	conditions map[string]Condition // By unit or application.
	failures   map[string]string    // By machine.

	// hosts is in order of starting, and keeps those that have left the model.
	hosts     []*host
	hostsByID map[string]*host
	uniters   map[*state.Unit]*uniter
	members   map[*state.Relation][]*member
	watches   map[*state.Application]*watch
	hookTime  time.Duration
	// logged is the time of the last line in any host's log, in microseconds.
	logged int64

	// withholding keeps from agents the charms of Charmhub that are not yet downloaded.
	withholding bool
	downloaded  map[*state.Charm]bool

	// A machine is in its own spaces and, unless it is a container, in those that are everywhere.
	spaces                map[*state.Machine][]string
	everywhere            map[string]bool
	addresses, interfaces int
	// told is what other models have been told of this one.
	told crossModel
}

// Simulate starts the simulation of a model. It calls wakeOthers when the model has
// changed in a way that matters across an offer.
func Simulate(controller Controller, model *state.Model, wakeOthers func()) *Model {
	return &Model{
		controller: controller,
		model:      model,
		wakeOthers: wakeOthers,
		lag:        defaultLag,
		begun:      map[slowWork]time.Time{},
		conditions: map[string]Condition{},
		failures:   map[string]string{},
		hostsByID:  map[string]*host{},
		uniters:    map[*state.Unit]*uniter{},
		members:    map[*state.Relation][]*member{},
		watches:    map[*state.Application]*watch{},
		hookTime:   defaultHookTime,
		downloaded: map[*state.Charm]bool{},
		spaces:     map[*state.Machine][]string{},
		everywhere: map[string]bool{},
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

// Settle does all that is left to do, without waiting out the lag or the time of
// hooks. It neither wakes a hook nor hastens a retry. In a paused model it does nothing.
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
	now := time.Now()
	for changed := true; changed && !m.paused && !m.closed; {
		r := &round{Model: m, pace: pace, now: now}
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
	// now stands still until the rounds converge, or hooks that keep ending would never let them.
	now time.Time
	// openings is by application.
	openings map[string][]opening
}

func (r *round) run(s *state.State) error {
	r.state = s
	r.tendMachines()
	r.findOpenings()
	r.tendApplications()
	for _, h := range r.hosts {
		r.runHooks(h)
	}
	r.tendStorage()
	r.tendRelations()
	r.tendConnections()
	return nil
}

// stage runs a step that puts the model in a state which no client can ask for.
func (m *Model) stage(step func(*state.State) error) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	defer m.wakeIn(gather)
	return m.model.Do(step)
}

// stageSettled is stage for a step whose effect is to show as soon as it returns.
func (m *Model) stageSettled(step func(*state.State) error) error {
	m.Settle()
	defer m.Settle()
	return m.stage(step)
}
