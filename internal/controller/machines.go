package controller

import (
	"context"
	"fmt"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/apply"
	"github.com/juju-bundler/juju-bundler/internal/juju/api"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// AddMachines implements apply.Target.
func (w Writer) AddMachines(ctx context.Context, orders []apply.MachineOrder) ([]apply.MachineResult, error) {
	machines := make([]api.NewMachine, len(orders))
	for i, order := range orders {
		d := order.Destination
		if d.Container != "" && order.Parent == "" {
			// Juju would make a new host for it.
			return nil, fmt.Errorf("cannot add a container for %s: its host is not known", d.Application)
		}
		if model.HostOf(order.Parent) != order.Parent {
			// Juju 4 would accept it, and then fail every status call on the model.
			return nil, fmt.Errorf("cannot add a container inside container %s", order.Parent)
		}
		machines[i] = api.NewMachine{
			Base: wireBase(d.Base), Constraints: d.Constraints, Directive: d.Directive,
			Parent: order.Parent, ContainerType: string(d.Container),
		}
	}
	added, err := w.api().AddMachines(ctx, machines)
	if err != nil {
		return nil, w.classify(err)
	}
	results := make([]apply.MachineResult, len(added))
	for i, machine := range added {
		results[i] = apply.MachineResult{ID: machine.ID, Err: w.classify(machine.Err)}
	}
	return results, nil
}

// AddUnits implements apply.Target.
func (w Writer) AddUnits(ctx context.Context, name string, count int, machines []string) ([]string, error) {
	if slices.Contains(machines, "") {
		// The controller would panic.
		return nil, fmt.Errorf("cannot add a unit of %s: its machine is not known", name)
	}
	units, err := w.api().AddUnits(ctx, name, count, machines)
	return units, w.classify(err)
}

// MachinesOf implements apply.Target.
func (w Writer) MachinesOf(ctx context.Context, units []string) ([]string, error) {
	machines, err := w.api().MachinesOf(ctx, units)
	if err != nil {
		return nil, w.classify(fmt.Errorf("cannot find the machines of the new units: %w", err))
	}
	return machines, nil
}
