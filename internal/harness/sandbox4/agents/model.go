// Package agents simulates what a cloud, the machine agents and the unit agents
// would do to a model.
//
// It finds work with queries on the model's database, and does it through the
// services that Juju's facades would call for a real agent. Whenever the
// database has changed, it makes rounds until one leaves it as it was.
package agents

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log"
	"sync"
	"time"

	"github.com/juju/juju/cmd/sandbox4/controller"
	"github.com/juju/juju/core/lease"
	"github.com/juju/juju/internal/services"
)

// lookEvery is how often the database is asked whether it has changed.
const lookEvery = 100 * time.Millisecond

// Model is the simulation of one model. It is safe for concurrent use.
type Model struct {
	controller         *controller.Controller
	uuid               string
	juju               services.DomainServices
	leadership         lease.Claimer
	manual, kubernetes bool
	db                 *sql.DB
	// observer never writes, so that its data_version counts every commit.
	observer *sql.Conn
	stop     context.CancelFunc

	// mu is held for a whole round, and guards everything below.
	mu     sync.Mutex
	paused bool
	// seen is the database's version before the last round.
	seen int
	// waiting says that the last round left work that was not yet due, and
	// settling that this one does not wait out the lag.
	waiting, settling bool
	behindSince       time.Time
	lag               time.Duration
	begun             map[string]time.Time
	// machines holds those that have started, and failed those that never will.
	machines map[string]Instance
	failed   map[string]bool
	// reported is what each started unit last reported.
	reported map[string]Condition
	leaders  map[string]string
	// outsiders holds the relations that a subordinate is not part of.
	outsiders map[[2]string]bool
	// conditions and failures hold what has been asked for and has yet to happen.
	conditions map[string]Condition
	failures   map[string]string

	addresses int
	subnets   []subnet
}

// Simulate starts the simulation of a model.
func Simulate(c *controller.Controller, uuid string) (*Model, error) {
	ctx, stop := context.WithCancel(context.Background())
	m := &Model{
		controller: c, uuid: uuid, stop: stop, lag: defaultLag, begun: map[string]time.Time{},
		machines: map[string]Instance{}, failed: map[string]bool{}, failures: map[string]string{},
		reported: map[string]Condition{}, conditions: map[string]Condition{},
		leaders: map[string]string{}, outsiders: map[[2]string]bool{},
	}
	if err := m.open(ctx, c); err != nil {
		stop()
		return nil, err
	}
	go m.run(ctx)
	return m, nil
}

func (m *Model) open(ctx context.Context, c *controller.Controller) (err error) {
	if m.juju, err = c.Services(ctx, m.uuid); err != nil {
		return err
	}
	if m.leadership, err = c.Leadership(m.uuid); err != nil {
		return err
	}
	if m.db, err = c.Database(m.uuid); err != nil {
		return err
	}
	if m.observer, err = m.db.Conn(ctx); err != nil {
		return err
	}
	if err := m.db.QueryRowContext(ctx, `SELECT cloud_type = 'unmanaged', type = 'caas' FROM model`).Scan(&m.manual, &m.kubernetes); err != nil {
		return err
	}
	if err := errors.Join(m.addSubnets(ctx), m.keepSecretsInside(ctx)); err != nil || m.manual {
		return err
	}
	return m.AddPool(ctx, "persistent")
}

// Close ends the simulation.
func (m *Model) Close() error {
	m.setPaused(true)
	m.stop()
	return errors.Join(m.observer.Close(), m.db.Close())
}

// Pause finishes the work in hand, then does no more until Resume.
func (m *Model) Pause(ctx context.Context) error {
	err := m.Settle(ctx)
	m.setPaused(true)
	return err
}

// Resume undoes Pause.
func (m *Model) Resume() { m.setPaused(false) }

func (m *Model) setPaused(paused bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.paused = paused
}

// Settle does all that is left to do, without waiting out the lag. In a paused model it does nothing.
func (m *Model) Settle(ctx context.Context) error {
	for {
		again, err := m.makeRound(ctx, true)
		if again && ctx.Err() == nil {
			continue
		}
		if err = errors.Join(err, ctx.Err()); err != nil {
			return fmt.Errorf("cannot settle model: %w", err)
		}
		return nil
	}
}

func (m *Model) run(ctx context.Context) {
	for ctx.Err() == nil {
		again, err := m.makeRound(ctx, false)
		if again {
			// Most errors are races with a client, which the next round does not repeat.
			continue
		}
		if err != nil {
			log.Printf("model %s: %v", m.uuid, err)
		}
		time.Sleep(lookEvery)
	}
}

// makeRound reports whether another is needed, as it is if the database changed.
// Unless it is settling, it does nothing if all is as the last round found it.
func (m *Model) makeRound(ctx context.Context, settling bool) (again bool, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.paused {
		return false, nil
	}
	before, err := m.version(ctx)
	if err != nil || (before == m.seen && !m.waiting && !settling) {
		return false, err
	}
	m.seen, m.waiting, m.settling = before, false, settling
	behind, err := m.offerersBehind(ctx)
	if behind {
		m.waiting = true
		time.Sleep(lookEvery)
		return true, err
	}
	roundErr := errors.Join(err, m.tendMachines(ctx), m.tendPods(ctx), m.tendStorage(ctx), m.tendUnits(ctx), m.tendRelations(ctx), m.runRemovalJobs(ctx))
	after, err := m.version(ctx)
	return err == nil && after != before, errors.Join(roundErr, err)
}

func (m *Model) version(ctx context.Context) (version int, err error) {
	err = m.observer.QueryRowContext(ctx, "PRAGMA data_version").Scan(&version)
	return version, err
}

// each calls do with the two columns of each row that a query finds. An error
// stops only the row that met it.
//
// In these queries, a life_id of 0 is alive, 1 is dying and 2 is dead.
func (m *Model) each(ctx context.Context, query string, do func(first, second string) error) error {
	rows, err := m.db.QueryContext(ctx, query)
	if err != nil {
		return err
	}
	var found [][2]string
	var errs []error
	for rows.Next() {
		var row [2]string
		errs = append(errs, rows.Scan(&row[0], &row[1]))
		found = append(found, row)
	}
	if err := errors.Join(append(errs, rows.Err(), rows.Close())...); err != nil {
		return err
	}
	for _, row := range found {
		if err := do(row[0], row[1]); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", row[1], err))
		}
	}
	return errors.Join(errs...)
}

// runRemovalJobs does the work of Juju's removal worker. A job whose entity is
// not yet ready to go stays queued.
func (m *Model) runRemovalJobs(ctx context.Context) error {
	jobs, err := m.juju.Removal().GetAllJobs(ctx)
	errs := []error{err}
	for _, job := range jobs {
		if job.ScheduledFor.After(time.Now()) {
			m.waiting = true
			continue
		}
		errs = append(errs, m.juju.Removal().ExecuteJob(ctx, job))
	}
	return errors.Join(errs...)
}
