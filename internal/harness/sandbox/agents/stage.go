package agents

import (
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// This file puts a model into states that no client can ask for.

// NextMachine stands for whichever machine or container is provisioned next.
const NextMachine = "next"

// AddMachine adds a machine that has already started, and returns its ID.
func (m *Model) AddMachine(base value.Base, inst Instance) (id string, err error) {
	if m.model.Kubernetes() {
		return "", errors.New("cannot add machine: this is a Kubernetes model")
	}
	err = m.stage(func(s *state.State) error {
		machine, err := s.AddMachine(state.MachineTemplate{Base: base})
		if err != nil {
			return fmt.Errorf("cannot add machine: %w", err)
		}
		// Juju keeps no constraints for a machine that came with its instance.
		id, machine.Constraints = machine.ID, value.Constraints{}
		m.startMachine(s, machine, inst)
		return nil
	})
	return id, err
}

// SkipMachinesTo uses up numbers so that the next machine has the given one.
func (m *Model) SkipMachinesTo(id int) error {
	return m.stage(func(s *state.State) error { return s.SkipMachinesTo(id) })
}

// SkipUnits uses up an application's next n unit numbers. The application
// need not exist yet.
func (m *Model) SkipUnits(application string, n int) error {
	if !value.IsName(application) {
		return fmt.Errorf("cannot skip units: %q is not an application name", application)
	}
	return m.stage(func(s *state.State) error {
		s.SkipUnits(application, n)
		return nil
	})
}

// Strand adds a unit with no machine, as a failed AddUnits leaves, and returns
// its name.
func (m *Model) Strand(application string) (name string, err error) {
	if m.model.Rules.QueuedWrites {
		return "", fmt.Errorf("cannot strand unit: Juju %s gives each a machine", m.model.Version)
	}
	err = m.stage(func(s *state.State) error {
		unit, err := s.AddUnit(application)
		if err != nil {
			return fmt.Errorf("cannot strand unit: %w", err)
		}
		name = unit.Name
		return nil
	})
	return name, err
}

// FailMachine gives a machine a provisioning error, now or when it appears.
func (m *Model) FailMachine(id, message string) error {
	if id != NextMachine && !value.IsMachine(id) {
		return fmt.Errorf("cannot fail machine: %q is not a machine ID", id)
	}
	m.Settle()
	return m.stage(func(s *state.State) error {
		if machine, err := s.Machine(id); err == nil {
			failMachine(machine, message)
		} else {
			m.failures[id] = message
		}
		return nil
	})
}

// FailProfile gives a machine the error that Juju sets when LXD refuses a charm's profile.
func (m *Model) FailProfile(id, message string) error {
	if m.model.Rules.NoLXDProfiles {
		return fmt.Errorf("cannot fail the profile of machine %s: Juju %s has no LXD profiles", id, m.model.Version)
	}
	m.Settle()
	return m.stage(func(s *state.State) error {
		machine, err := s.Machine(id)
		if err != nil {
			return fmt.Errorf("cannot fail the profile of machine %s: %w", id, err)
		}
		machine.Modification = state.NewStatus(state.Error, message)
		return nil
	})
}

// FailApplication gives a Kubernetes application the error that Juju sets when
// the cluster refuses to make its pods.
func (m *Model) FailApplication(name, message string) error {
	if !m.model.Kubernetes() {
		return fmt.Errorf("cannot fail application %s: this is not a Kubernetes model", name)
	}
	m.Settle()
	return m.stage(func(s *state.State) error {
		app, err := s.Application(name)
		if err != nil {
			return fmt.Errorf("cannot fail application %s: %w", name, err)
		}
		app.Operator = state.NewStatus(state.Error, message)
		return nil
	})
}

// LoseMachine removes a machine by force, with its containers and units.
func (m *Model) LoseMachine(id string) error {
	return m.stageSettled(func(s *state.State) error {
		machine, err := s.Machine(id)
		if err != nil {
			return fmt.Errorf("cannot lose machine %s: %w", id, err)
		}
		s.RemoveMachine(machine)
		return nil
	})
}

// ForgetConnections leaves the model's present connections as a migration does.
func (m *Model) ForgetConnections() error {
	return m.stage(func(s *state.State) error {
		s.ForgetConnections()
		return nil
	})
}

// SetCondition sets the status of a unit, or of all an application's units,
// including those that have yet to start. It leaves alone one whose own hook has failed.
func (m *Model) SetCondition(target string, c Condition) error {
	if !value.IsUnit(target) && !value.IsName(target) {
		return fmt.Errorf("cannot set status: %q names no unit or application", target)
	}
	m.Settle()
	covers := func(name string) bool { return name == target || strings.HasPrefix(name, target+"/") }
	return m.stage(func(s *state.State) error {
		maps.DeleteFunc(m.conditions, func(name string, _ Condition) bool { return covers(name) })
		m.conditions[target] = c
		for _, app := range s.Applications {
			for _, unit := range app.Units {
				if u := m.uniters[unit]; u != nil && u.started && u.failure == nil && covers(unit.Name) {
					u.report(c)
				}
			}
		}
		return nil
	})
}

// Age backdates every status in the model.
func (m *Model) Age(age time.Duration) error {
	m.Settle()
	return m.stage(func(s *state.State) error {
		s.Backdate(age)
		return nil
	})
}
