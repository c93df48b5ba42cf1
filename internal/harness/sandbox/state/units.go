package state

import (
	"errors"
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// Unit is a unit of an application.
type Unit struct {
	Name        string
	Number      int
	Application *Application
	Life        Life
	Annotations Annotations

	// Machine is nil for a subordinate, a pod, or a unit that is not assigned.
	Machine      *Machine
	Principal    *Unit // Nil unless this is a subordinate.
	Subordinates []*Unit
	Storage      []*Storage

	// Charm is the one that its agent runs, and nil until that has started.
	Charm           *Charm
	Agent, Workload Status
	// Address is a pod's.
	Address string
	// Actions holds those that are not over, oldest first.
	Actions []*Action
	// Resolved says what a client has asked for the hook that failed.
	Resolved Resolution
	// Removal says how a dying unit is to go.
	Removal Removal
	// Removed says that it is no longer in the model.
	Removed bool

	model *Identity
}

// Resolution is what to do about a failed hook.
type Resolution int

// The resolutions.
const (
	Unresolved Resolution = iota
	RetryHook
	SkipHook
)

// Started reports whether the unit's agent has run.
func (u *Unit) Started() bool { return u.Charm != nil }

// Host returns the machine that the unit runs on, even if it is a subordinate.
func (u *Unit) Host() *Machine {
	if u.Principal != nil {
		return u.Principal.Machine
	}
	return u.Machine
}

// Resolve asks the agent to get past a failed hook. Juju 4 words its refusal otherwise.
// Seen on Juju. It replaces an earlier request. Read in its reference.
func (u *Unit) Resolve(how Resolution) error {
	switch {
	case u.Agent.Value != Error:
		return u.model.Rules.Wording(fmt.Errorf("unit %q is not in an error state", u.Name),
			fmt.Errorf("resolving unit: checking unit %q status: unit is not in error state", u.model.UUIDOf(u.Name)))
	case u.Resolved != Unresolved && !u.model.Rules.ResolvesAgain:
		return fmt.Errorf("cannot set resolved mode for unit %q: already resolved", u.Name)
	}
	u.Resolved = how
	return nil
}

// Unit finds a unit.
func (s *State) Unit(name string) (*Unit, error) {
	application, _, err := value.SplitUnit(name)
	if app := s.Applications[application]; err == nil && app != nil {
		for _, unit := range app.Units {
			if unit.Name == name {
				return unit, nil
			}
		}
	}
	return nil, NotFound.Errorf("unit %q not found", name)
}

// AddUnit adds a principal unit that has no machine.
func (s *State) AddUnit(application string) (*Unit, error) {
	app, err := s.Application(application)
	switch {
	case err != nil:
		return nil, err
	case app.Subordinate():
		return nil, errors.New("application is a subordinate")
	case app.Life != Alive:
		return nil, errNotAlive
	}
	return s.insertUnit(app, s.next(unitSequence(application))), nil
}

// AddPod adds a unit of a Kubernetes application. Like the pods of a stateful
// set, these do reuse numbers. Assumed.
func (s *State) AddPod(app *Application, number int) {
	unit := s.insertUnit(app, number)
	unit.Workload.Message = "installing agent"
	s.placeStorage(unit)
}

// AddSubordinate adds a unit of app beside a principal.
func (s *State) AddSubordinate(app *Application, principal *Unit) {
	unit := s.insertUnit(app, s.next(unitSequence(app.Name)))
	unit.Principal, principal.Subordinates = principal, append(principal.Subordinates, unit)
	s.placeStorage(unit)
}

func (s *State) insertUnit(app *Application, number int) *Unit {
	unit := &Unit{
		Name: fmt.Sprintf("%s/%d", app.Name, number), Number: number, Application: app, Life: Alive, Annotations: Annotations{},
		Agent: NewStatus(Allocating, ""), Workload: NewStatus(Waiting, "waiting for machine"), model: &s.Identity,
	}
	app.Units = append(app.Units, unit)
	for _, store := range sortedKeys(app.Storage) {
		s.insertStorage(unit, store, app.Storage[store])
	}
	return unit
}

// SkipUnits uses up n unit numbers. They outlive the application, which need
// not exist yet. Seen on Juju.
func (s *State) SkipUnits(application string, n int) { s.sequences[unitSequence(application)] += n }

func unitSequence(application string) string { return value.ApplicationKind.Tag(application) }

// SetScale says how many pods a Kubernetes application is to have.
func (a *Application) SetScale(scale int) error {
	switch {
	case scale < 0:
		return NotValid.Errorf("application scale %d not valid", scale)
	case a.Life != Alive:
		return fmt.Errorf("cannot set scale for application %q to %d: %w", a.Name, scale, errNotAlive)
	}
	a.Scale = scale
	return nil
}
