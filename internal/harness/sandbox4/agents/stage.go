package agents

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	corebase "github.com/juju/juju/core/base"
	"github.com/juju/juju/core/machine"
	"github.com/juju/juju/core/unit"
	"github.com/juju/juju/domain/deployment"
	domainmachine "github.com/juju/juju/domain/machine"
	machineerrors "github.com/juju/juju/domain/machine/errors"
)

// This file puts a model into states that no client can ask for.

// AddMachine adds a machine that has already started, and returns its ID.
func (m *Model) AddMachine(ctx context.Context, baseName string, inst Instance) (string, error) {
	base, err := corebase.ParseBaseFromString(baseName)
	if err != nil {
		return "", err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	added, err := m.juju.Machine().AddMachine(ctx, domainmachine.AddMachineArgs{
		Platform: deployment.Platform{OSType: deployment.Ubuntu, Channel: base.Channel.String()},
	})
	if err != nil {
		return "", fmt.Errorf("cannot add machine: %w", err)
	}
	uuid, err := m.juju.Machine().GetMachineUUID(ctx, added.MachineName)
	if err != nil {
		return "", err
	}
	return added.MachineName.String(), m.start(ctx, uuid, added.MachineName.String(), inst)
}

// SkipMachinesTo uses up numbers so that the next machine has the given one.
func (m *Model) SkipMachinesTo(ctx context.Context, id int) error {
	var next int
	err := m.db.QueryRowContext(ctx, `SELECT coalesce(max(value) + 1, 0) FROM sequence WHERE namespace = 'machine'`).Scan(&next)
	if err != nil {
		return err
	}
	if id < next {
		return fmt.Errorf("cannot add machine %d: IDs below %d are used up", id, next)
	}
	return m.skip(ctx, "machine", id-next)
}

// SkipUnits uses up an application's next n unit numbers. The application need not exist yet.
func (m *Model) SkipUnits(ctx context.Context, application string, n int) error {
	return m.skip(ctx, "application_"+application, n)
}

// skip uses up n numbers of a sequence, whose row holds the last that was given.
func (m *Model) skip(ctx context.Context, sequence string, n int) error {
	if n == 0 {
		return nil // Juju's schema refuses an update that does not advance the row.
	}
	_, err := m.db.ExecContext(ctx, `INSERT INTO sequence VALUES (?1, ?2 - 1) ON CONFLICT DO UPDATE SET value = value + ?2`, sequence, n)
	return err
}

// FailMachine gives a machine a provisioning error, now or when it appears.
func (m *Model) FailMachine(ctx context.Context, id, message string) error {
	if err := m.Settle(ctx); err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.started(id) {
		m.failures[id] = message
		return nil
	}
	return m.fail(ctx, id, message)
}

// LoseMachine removes a machine by force, with its containers and units.
func (m *Model) LoseMachine(ctx context.Context, id string) error {
	if err := m.Settle(ctx); err != nil {
		return err
	}
	uuid, err := m.juju.Machine().GetMachineUUID(ctx, machine.Name(id))
	if err == nil {
		_, err = m.juju.Removal().RemoveMachine(ctx, uuid, true, 0)
	}
	if err == nil {
		err = m.Settle(ctx)
	}
	if err != nil {
		return fmt.Errorf("cannot lose machine %s: %w", id, err)
	}
	_, err = m.juju.Machine().GetMachineUUID(ctx, machine.Name(id))
	if !errors.Is(err, machineerrors.MachineNotFound) {
		return fmt.Errorf("cannot lose machine %s: it is still there; is the model paused?", id)
	}
	return nil
}

// SetCondition sets the status of a unit, or of all an application's units,
// including those that have yet to start.
func (m *Model) SetCondition(ctx context.Context, target string, c Condition) error {
	if err := m.Settle(ctx); err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	covers := func(name string) bool { return name == target || strings.HasPrefix(name, target+"/") }
	maps.DeleteFunc(m.conditions, func(name string, _ Condition) bool { return covers(name) })
	m.conditions[target] = c
	return m.each(ctx, runningUnits, func(_, name string) error {
		if !covers(name) {
			return nil
		}
		return m.report(ctx, unit.Name(name), c)
	})
}

// Age backdates every status in the model.
func (m *Model) Age(ctx context.Context, age time.Duration) error {
	errs := []error{m.Settle(ctx)}
	for _, table := range []string{"machine_status", "machine_cloud_instance_status", "application_status", "unit_agent_status", "unit_workload_status", "relation_status"} {
		_, err := m.db.ExecContext(ctx, "UPDATE "+table+" SET updated_at = datetime(updated_at, ?, 'subsec')", fmt.Sprintf("%f seconds", -age.Seconds()))
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

// DropAnnotations leaves a model as a migration from Juju 3.6 does.
func (m *Model) DropAnnotations(ctx context.Context) error {
	_, err := m.db.ExecContext(ctx, `DELETE FROM annotation_model; DELETE FROM annotation_machine; DELETE FROM annotation_application`)
	return err
}
