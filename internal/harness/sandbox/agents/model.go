// Package agents simulates what the controller's workers, the machine agents
// and the unit agents would do to a model, by writing to its state.
//
// It polls nothing. Whoever changes the model calls Wake, and the simulation
// then makes rounds over the model until one finds nothing to do.
package agents

import (
	"context"
	"errors"
	"fmt"
	"log"
	"slices"
	"sync"
	"time"

	"github.com/juju/juju/core/lease"
	"github.com/juju/juju/core/secrets"
	"github.com/juju/juju/state"
)

const (
	// gather lets a burst of writes share a round.
	gather = 100 * time.Millisecond
	// revisit is the wait before returning to work that failed or is not yet due.
	revisit = time.Second
	// attempts is how many rounds in a row may achieve nothing but errors.
	// Most errors are races with a client, which the next round does not repeat.
	attempts = 3
	// defaultLag is long enough for a client to see a machine that has no name yet,
	// or a unit that still runs its old charm.
	defaultLag = time.Second
)

// Charms identifies the charms that a controller would download.
type Charms interface {
	Identify(name string, revision int) (id, hash string, ok bool)
}

// Controller is what a simulation needs of the controller.
type Controller interface {
	State(modelUUID string) (*state.PooledState, error)
	Leases() lease.Manager
}

// Model is the simulation of one model. It is safe for concurrent use.
type Model struct {
	controller Controller
	charms     Charms
	pooled     *state.PooledState
	st         *state.State
	kubernetes bool
	manual     bool

	wake chan struct{}
	stop context.CancelFunc
	done chan struct{}

	// mu is held for a whole round, and guards everything below.
	mu     sync.Mutex
	paused bool
	gone   bool
	// lag is how long slow work takes, and begun says since when each piece has waited.
	lag   time.Duration
	begun map[slowWork]time.Time
	// These remember finished work, so that a round costs a few queries
	// however large the model is.
	machines  map[string]*machineMemory
	units     map[string]*unitMemory
	relations map[int]*relationMemory
	leaders   map[string]string
	// These hold what has been asked for and has yet to happen.
	conditions map[string]Condition
	failures   map[string]string

	addresses  int
	interfaces int
	subnets    []subnet
}

// Simulate starts the simulation of a model.
func Simulate(controller Controller, charms Charms, modelUUID string) (*Model, error) {
	pooled, err := controller.State(modelUUID)
	if err != nil {
		return nil, fmt.Errorf("cannot simulate model: %w", err)
	}
	model, err := pooled.Model()
	if err != nil {
		pooled.Release()
		return nil, fmt.Errorf("cannot simulate model: %w", err)
	}
	ctx, stop := context.WithCancel(context.Background())
	m := &Model{
		controller: controller,
		charms:     charms,
		pooled:     pooled,
		st:         pooled.State,
		kubernetes: model.Type() == state.ModelTypeCAAS,
		manual:     model.CloudName() == "manual",
		wake:       make(chan struct{}, 1),
		stop:       stop,
		done:       make(chan struct{}),
		lag:        defaultLag,
		begun:      map[slowWork]time.Time{},
		machines:   map[string]*machineMemory{},
		units:      map[string]*unitMemory{},
		relations:  map[int]*relationMemory{},
		leaders:    map[string]string{},
		conditions: map[string]Condition{},
		failures:   map[string]string{},
	}
	go m.run(ctx)
	return m, nil
}

// Close ends the simulation.
func (m *Model) Close() {
	m.stop()
	<-m.done
	m.pooled.Release()
}

// Wake says that the model may have changed. It does not block.
func (m *Model) Wake() {
	select {
	case m.wake <- struct{}{}:
	default:
	}
}

// Pause finishes the work in hand, then does no more until Resume.
func (m *Model) Pause(ctx context.Context) error {
	err := m.Settle(ctx)
	m.setPaused(true)
	return err
}

// Resume undoes Pause.
func (m *Model) Resume() {
	m.setPaused(false)
	m.Wake()
}

func (m *Model) setPaused(paused bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.paused = paused
}

// Settle does all that is left to do, without waiting out the lag. In a paused
// model it does nothing.
func (m *Model) Settle(ctx context.Context) error {
	_, err := m.converge(ctx, skipLag)
	return err
}

func (m *Model) run(ctx context.Context) {
	defer close(m.done)
	var again <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-m.wake:
			time.Sleep(gather)
		case <-again:
		}
		again = nil
		waiting, err := m.converge(ctx, keepLag)
		if err != nil && ctx.Err() == nil {
			log.Printf("model %s: %v", m.st.ModelUUID(), err)
		}
		if waiting || err != nil {
			again = time.After(revisit)
		}
	}
}

// converge makes rounds until one changes nothing. It reports whether there is
// work that is not yet due.
func (m *Model) converge(ctx context.Context, pace pace) (waiting bool, err error) {
	for failed := 0; ctx.Err() == nil; {
		r := m.makeRound(pace)
		switch {
		case r.changed:
			failed = 0
		case len(r.errs) == 0:
			return r.waiting, nil
		default:
			if failed++; failed == attempts {
				return false, fmt.Errorf("cannot settle model: %w", errors.Join(r.errs...))
			}
		}
	}
	return false, fmt.Errorf("cannot settle model: %w", ctx.Err())
}

// A round is one pass over a model. An error stops only the step that met it.
type round struct {
	*Model
	pace         pace
	model        *state.Model
	applications map[string]*state.Application
	allUnits     []*state.Unit
	unitsOf      map[string][]*state.Unit // By application, in order.
	allRelations []*state.Relation

	changed bool
	waiting bool
	errs    []error
}

func (m *Model) makeRound(pace pace) *round {
	m.mu.Lock()
	defer m.mu.Unlock()
	r := &round{Model: m, pace: pace}
	if m.paused || m.gone {
		return r
	}
	r.cleanUp()
	r.assignUnits()
	r.tendMachines()
	if r.ok(r.load()) {
		r.tendApplications()
		r.tendStorage()
		r.tendUnits()
		r.tendRelations()
		r.tendSaas()
		r.electLeaders()
		r.buryModel()
	}
	return r
}

// ok notes the outcome of a read.
func (r *round) ok(err error) bool {
	if err != nil {
		r.errs = append(r.errs, err)
	}
	return err == nil
}

// did notes the outcome of a write.
func (r *round) did(err error) bool {
	r.changed = r.changed || err == nil
	return r.ok(err)
}

func (r *round) load() (err error) {
	if r.model, err = r.st.Model(); err != nil {
		return err
	}
	// Applications are read last, so that no unit or relation is newer than they.
	if r.allUnits, err = r.model.AllUnits(); err != nil {
		return err
	}
	slices.SortStableFunc(r.allUnits, byNumber)
	r.unitsOf = map[string][]*state.Unit{}
	for _, unit := range r.allUnits {
		r.unitsOf[unit.ApplicationName()] = append(r.unitsOf[unit.ApplicationName()], unit)
	}
	if r.allRelations, err = r.st.AllRelations(); err != nil {
		return err
	}
	applications, err := r.st.AllApplications()
	r.applications = map[string]*state.Application{}
	for _, app := range applications {
		r.applications[app.Name()] = app
	}
	return err
}

// cleanUp runs the steps of removals that Juju has queued.
func (r *round) cleanUp() {
	before, err := r.queuedCleanups()
	if !r.ok(err) || before == "" {
		return
	}
	r.ok(r.st.Cleanup(func(*secrets.URI, int) error { return nil }))
	after, err := r.queuedCleanups()
	if r.ok(err) {
		r.changed = r.changed || after != before
		r.waiting = r.waiting || after != ""
	}
}

func (r *round) assignUnits() {
	assignments, err := r.st.AllUnitAssignments()
	if !r.ok(err) {
		return
	}
	for _, assignment := range assignments {
		if r.memoryOf(assignment.Unit).unassignable {
			continue
		}
		results, err := r.st.AssignStagedUnits([]string{assignment.Unit})
		if r.did(err) && results[0].Error != nil {
			r.ok(r.failAssignment(assignment.Unit, results[0].Error))
		}
	}
}

// buryModel finishes the removal of a model that is dying and empty.
func (r *round) buryModel() {
	if r.model.Life() == state.Alive || r.changed {
		return
	}
	if r.st.ProcessDyingModel() == nil {
		r.gone = r.did(r.st.RemoveDyingModel())
	}
}
