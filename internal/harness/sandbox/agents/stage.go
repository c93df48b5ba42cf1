package agents

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"strings"
	"time"

	jujuerrors "github.com/juju/errors"
	corebase "github.com/juju/juju/core/base"
	"github.com/juju/juju/core/instance"
	"github.com/juju/juju/state"
	"github.com/juju/names/v5"
)

// This file puts a model into states that no client can ask for.

// NextMachine stands for whichever machine or container is provisioned next.
const NextMachine = "next"

// AddMachine adds a machine that has already started, and returns its ID.
func (m *Model) AddMachine(base corebase.Base, inst Instance) (string, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.kubernetes {
		return "", errors.New("cannot add machine: this is a Kubernetes model")
	}
	next, err := m.nextNumber("machine")
	if err != nil {
		return "", err
	}
	inst = m.invent(strconv.Itoa(next), inst)
	machine, err := m.st.AddOneMachine(state.MachineTemplate{
		Base:                    state.Base{OS: base.OS, Channel: base.Channel.String()},
		Jobs:                    []state.MachineJob{state.JobHostUnits},
		InstanceId:              instance.Id(inst.ID),
		DisplayName:             inst.DisplayName,
		Nonce:                   m.nonce(),
		HardwareCharacteristics: inst.hardware(),
	})
	if err != nil {
		return "", err
	}
	return machine.Id(), m.startMachine(machine, inst)
}

// SkipMachinesTo uses up numbers so that the next machine has the given one.
func (m *Model) SkipMachinesTo(id int) error {
	next, err := m.nextNumber("machine")
	if err != nil {
		return err
	}
	if id < next {
		return fmt.Errorf("cannot add machine %d: IDs below %d are used up", id, next)
	}
	return m.skipNumbers("machine", id-next)
}

// SkipUnits uses up an application's next n unit numbers. The application
// need not exist yet.
func (m *Model) SkipUnits(application string, n int) error {
	if !names.IsValidApplication(application) {
		return fmt.Errorf("cannot skip units: %q is not an application name", application)
	}
	return m.skipNumbers(names.NewApplicationTag(application).String(), n)
}

// Strand adds a unit with no machine, as a failed AddUnits leaves, and returns
// its name.
func (m *Model) Strand(application string) (string, error) {
	app, err := m.st.Application(application)
	if err != nil {
		return "", fmt.Errorf("cannot strand unit: %w", err)
	}
	unit, err := app.AddUnit(state.AddUnitParams{})
	if err != nil {
		return "", fmt.Errorf("cannot strand unit: %w", err)
	}
	return unit.Name(), nil
}

// FailMachine gives a machine a provisioning error, now or when it appears.
func (m *Model) FailMachine(ctx context.Context, id, message string) error {
	if id != NextMachine && !names.IsValidMachine(id) {
		return fmt.Errorf("cannot fail machine: %q is not a machine ID", id)
	}
	if err := m.Settle(ctx); err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	machine, err := m.st.Machine(id)
	if errors.Is(err, jujuerrors.NotFound) {
		m.failures[id] = message
		return nil
	}
	if err == nil {
		err = m.failMachine(machine, message)
	}
	if err != nil {
		return fmt.Errorf("cannot fail machine %s: %w", id, err)
	}
	return nil
}

// LoseMachine removes a machine by force, with its containers and units.
func (m *Model) LoseMachine(ctx context.Context, id string) error {
	if err := m.Settle(ctx); err != nil {
		return err
	}
	machine, err := m.st.Machine(id)
	if err == nil {
		err = machine.ForceDestroy(0)
	}
	if err == nil {
		err = m.Settle(ctx)
	}
	if err != nil {
		return fmt.Errorf("cannot lose machine %s: %w", id, err)
	}
	if _, err := m.st.Machine(id); !errors.Is(err, jujuerrors.NotFound) {
		return fmt.Errorf("cannot lose machine %s: it is still there; is the model paused?", id)
	}
	return nil
}

// SetCondition sets the status of a unit, or of all an application's units,
// including those that have yet to start.
func (m *Model) SetCondition(ctx context.Context, target string, c Condition) error {
	if !names.IsValidUnit(target) && !names.IsValidApplication(target) {
		return fmt.Errorf("cannot set status: %q names no unit or application", target)
	}
	if err := m.Settle(ctx); err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	covers := func(unit string) bool { return unit == target || strings.HasPrefix(unit, target+"/") }
	maps.DeleteFunc(m.conditions, func(name string, _ Condition) bool { return covers(name) })
	m.conditions[target] = c
	for name, memory := range m.units {
		if !covers(name) || !memory.started {
			continue
		}
		unit, err := m.st.Unit(name)
		if err == nil {
			err = m.report(unit, c)
		}
		if err != nil {
			return fmt.Errorf("cannot set status of %s: %w", name, err)
		}
	}
	// A unit whose hook has ended may have work waiting.
	m.Wake()
	return nil
}

// Age backdates every status in the model.
func (m *Model) Age(ctx context.Context, age time.Duration) error {
	if err := m.Settle(ctx); err != nil {
		return err
	}
	if err := m.ageStatuses(age); err != nil {
		return fmt.Errorf("cannot backdate statuses: %w", err)
	}
	return nil
}
