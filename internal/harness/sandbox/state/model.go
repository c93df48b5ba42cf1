package state

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"
)

// Model guards a State. It is safe for concurrent use. A call takes its lock
// once for each step, so that the items of a bulk call land one by one.
type Model struct {
	Identity

	mu      sync.Mutex
	state   *State
	writing []*transaction
}

// NewModel returns an empty model with the given settings.
func NewModel(id Identity, config Settings) (*Model, error) {
	s := &State{
		Identity:     id,
		Created:      time.Now(),
		Users:        map[string]Access{id.Owner: Admin},
		Annotations:  Annotations{},
		Blocks:       map[BlockType]string{},
		Spaces:       []*Space{{Name: AlphaSpace}},
		Pools:        firstPools(id.Cloud),
		Applications: map[string]*Application{},
		Offers:       map[string]*Offer{},
		Saas:         map[string]*Saas{},
		Disconnected: map[*Machine]bool{},
		charms:       map[string]*Charm{},
		images:       map[string][]byte{},
		machines:     map[string]*Machine{},
		pending:      map[string]*Resource{},
		sequences:    map[string]int{},
	}
	if err := s.initConfig(config); err != nil {
		return nil, err
	}
	return &Model{Identity: id, state: s}, nil
}

// Do runs one step, which nothing else can interrupt. The step must not call
// another model, nor keep anything mutable that it reads.
func (m *Model) Do(step func(*State) error) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	return step(m.state)
}

// Get is Do for a step that has a result.
func Get[T any](m *Model, step func(*State) (T, error)) (T, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return step(m.state)
}

// writeTime is how long a write that can conflict takes. On Juju, writes that
// overlap conflict by chance. Here they always do, and this makes it likely that
// calls which were sent together overlap.
const writeTime = 3 * time.Millisecond

// modelDocument lists a model's machines and applications, so adding either
// writes it. Each application has a document too, which goes by its name.
const modelDocument = ""

// A transaction is a write that is under way.
type transaction struct {
	documents []string
	// fragile says that Juju gives up at a conflict, instead of trying again.
	fragile bool
	aborted bool
}

// commit runs a step after writeTime. Of two transactions that overlap on a
// document, a fragile one is aborted, or the later if both are. Seen on Juju.
//
// Juju 4 aborts none. It tries a transaction again while the database is locked, for up
// to 25 seconds. Read in its source.
func (m *Model) commit(t *transaction, step func(*State) error) error {
	m.begin(t)
	time.Sleep(writeTime)
	return m.Do(func(s *State) error {
		m.writing = without(m.writing, t)
		return step(s)
	})
}

func (m *Model) begin(t *transaction) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, other := range m.writing {
		shared := slices.ContainsFunc(t.documents, func(d string) bool { return slices.Contains(other.documents, d) })
		switch {
		case !shared || other.aborted || m.Rules.QueuedWrites:
			continue
		case t.fragile:
			t.aborted = true
		case other.fragile:
			other.aborted = true
		}
	}
	m.writing = append(m.writing, t)
}

var errAborted = errors.New("transaction aborted")

// Change runs a step that writes to the named applications, and so aborts the
// adding of a unit to any of them.
func (m *Model) Change(applications []string, step func(*State) error) error {
	return m.commit(&transaction{documents: applications}, step)
}

// ChangeApplication is Change for one application, which must exist.
func (m *Model) ChangeApplication(name string, step func(*State, *Application) error) error {
	return m.Change([]string{name}, func(s *State) error {
		app, err := s.Application(name)
		if err != nil {
			return err
		}
		return step(s, app)
	})
}

// Deploy adds an application, and aborts the adding of any machine.
func (m *Model) Deploy(d Deployment) error {
	return m.commit(&transaction{documents: []string{modelDocument}}, func(s *State) (err error) {
		if d.Placements, err = s.parsePlacements(d.Placements); err != nil {
			return fmt.Errorf("cannot deploy %q: %w", d.Name, err)
		}
		return s.deploy(d)
	})
}

// AddMachine adds a machine or a container, and returns its ID. If it is
// aborted it leaves nothing, but has used up a number. Seen on Juju.
func (m *Model) AddMachine(template MachineTemplate) (id string, err error) {
	if !m.Rules.Reworded {
		defer annotate(&err, "cannot add a new machine")
	}
	t := &transaction{documents: []string{modelDocument}, fragile: true}
	err = m.commit(t, func(s *State) error {
		if t.aborted {
			s.skipMachine(template)
			return errAborted
		}
		machine, err := s.AddMachine(template)
		if err == nil {
			id = machine.ID
		}
		return err
	})
	return id, err
}

// AddUnits adds n units and gives them machines, one after another. Each
// placement serves one unit. After an error it returns no names, though the
// earlier units stay, and so does one that could not be given its machine.
// Seen on Juju 3.
func (m *Model) AddUnits(application string, n int, placements []Placement) ([]string, error) {
	if n < 1 {
		const tooFew = "must add at least one unit"
		return nil, m.Rules.Wording(errors.New(tooFew), NotValid.Errorf(tooFew))
	}
	if err := m.Do(func(s *State) error { _, err := s.Application(application); return err }); err != nil {
		return nil, err
	}
	if m.Rules.QueuedWrites {
		return m.addUnitsTogether(application, n, placements)
	}
	var names []string
	for i := range n {
		unit, err := m.addUnit(application)
		if err != nil {
			return nil, fmt.Errorf("cannot add unit %d/%d to application %q: %w", i+1, n, application, err)
		}
		if err := m.assign(unit, placementOf(i, placements)); err != nil {
			return nil, fmt.Errorf("acquiring machine to host unit %q: %w", unit.Name, err)
		}
		names = append(names, unit.Name)
	}
	return names, nil
}

func (m *Model) addUnit(application string) (unit *Unit, err error) {
	defer annotate(&err, "cannot add unit to application %q", application)
	t := &transaction{documents: []string{application}, fragile: true}
	err = m.commit(t, func(s *State) error {
		if t.aborted {
			s.SkipUnits(application, 1)
			return errors.New("inconsistent state")
		}
		unit, err = s.AddUnit(application)
		return err
	})
	return unit, err
}

// assign conflicts only if it may make a machine. Juju then tries again for an
// unplaced unit, but not for a placed one. Seen on Juju.
func (m *Model) assign(unit *Unit, p Placement) error {
	if p.Scope == MachineScope {
		return m.Do(func(s *State) error { return s.assign(unit, p) })
	}
	t := &transaction{documents: []string{modelDocument}, fragile: p != Placement{}}
	return m.commit(t, func(s *State) error {
		if t.aborted {
			return errAborted
		}
		return s.assign(unit, p)
	})
}
