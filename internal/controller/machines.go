package controller

import (
	"context"
	"fmt"

	"github.com/juju/juju/api/client/application"
	"github.com/juju/juju/api/client/machinemanager"
	"github.com/juju-bundler/juju-bundler/internal/juju/instance"
	coremodel "github.com/juju/juju/core/model"
	"github.com/juju/juju/rpc/params"
	"github.com/juju-bundler/juju-bundler/internal/juju/names"

	"github.com/juju-bundler/juju-bundler/internal/apply"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// AddMachines implements apply.Target.
func (w Writer) AddMachines(ctx context.Context, orders []apply.MachineOrder) ([]apply.MachineResult, error) {
	args := make([]params.AddMachineParams, len(orders))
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
		args[i] = params.AddMachineParams{
			Base:        &params.Base{Name: d.Base.OS, Channel: d.Base.Channel.String()},
			Constraints: d.Constraints, Jobs: []coremodel.MachineJob{coremodel.JobHostUnits},
			ParentId: order.Parent, ContainerType: d.Container,
		}
		if d.Directive != "" {
			args[i].Placement = &instance.Placement{Scope: w.UUID, Directive: d.Directive}
		}
	}
	replies, err := machinemanager.NewClient(w.conn(ctx)).AddMachines(args)
	if err != nil {
		return nil, w.classify(err)
	}
	results := make([]apply.MachineResult, len(replies))
	for i, reply := range replies {
		results[i].ID = reply.Machine
		if reply.Error != nil {
			results[i].Err = w.classify(reply.Error)
		}
	}
	return results, nil
}

// AddUnits implements apply.Target.
func (w Writer) AddUnits(ctx context.Context, name string, count int, machines []string) ([]string, error) {
	placements := make([]*instance.Placement, len(machines))
	for i, id := range machines {
		if id == "" {
			// The controller would panic.
			return nil, fmt.Errorf("cannot add a unit of %s: its machine is not known", name)
		}
		placements[i] = &instance.Placement{Scope: instance.MachineScope, Directive: id}
	}
	units, err := application.NewClient(w.conn(ctx)).AddUnits(application.AddUnitsParams{ApplicationName: name, NumUnits: count, Placement: placements})
	return units, w.classify(err)
}

// MachinesOf implements apply.Target.
func (w Writer) MachinesOf(ctx context.Context, units []string) ([]string, error) {
	tags := make([]names.UnitTag, len(units))
	for i, unit := range units {
		tags[i] = names.NewUnitTag(unit)
	}
	infos, err := application.NewClient(w.conn(ctx)).UnitsInfo(tags)
	if err != nil {
		return nil, w.classify(err)
	}
	machines := make([]string, len(infos))
	for i, info := range infos {
		if info.Error != nil {
			return nil, fmt.Errorf("cannot find the machine of %s: %w", units[i], info.Error)
		}
		machines[i] = info.Machine
	}
	return machines, nil
}
