package controller

import (
	"context"
	"fmt"

	"github.com/juju/juju/api/client/application"
	"github.com/juju/juju/api/client/machinemanager"
	"github.com/juju/juju/core/instance"
	coremodel "github.com/juju/juju/core/model"
	"github.com/juju/juju/rpc/params"
	"github.com/juju/names/v5"

	"github.com/juju-bundler/juju-bundler/internal/apply"
)

// AddMachines implements apply.Target.
func (c *Client) AddMachines(ctx context.Context, orders []apply.MachineOrder) ([]apply.MachineResult, error) {
	args := make([]params.AddMachineParams, len(orders))
	for i, order := range orders {
		if order.Container != "" && order.Parent == "" {
			// Juju would make a new host for it.
			return nil, fmt.Errorf("cannot add a container for %s: its host is not known", order.Application)
		}
		args[i] = params.AddMachineParams{
			Base:        &params.Base{Name: order.Base.OS, Channel: order.Base.Channel.String()},
			Constraints: order.Constraints, Jobs: []coremodel.MachineJob{coremodel.JobHostUnits},
			ParentId: order.Parent, ContainerType: order.Container,
		}
		if order.Directive != "" {
			args[i].Placement = &instance.Placement{Scope: c.UUID, Directive: order.Directive}
		}
	}
	replies, err := machinemanager.NewClient(c.conn(ctx)).AddMachines(args)
	if err != nil {
		return nil, c.classify(err)
	}
	results := make([]apply.MachineResult, len(replies))
	for i, reply := range replies {
		results[i].ID = reply.Machine
		if reply.Error != nil {
			results[i].Err = c.classify(reply.Error)
		}
	}
	return results, nil
}

// AddUnits implements apply.Target.
func (c *Client) AddUnits(ctx context.Context, name string, count int, machines []string) ([]string, error) {
	placements := make([]*instance.Placement, len(machines))
	for i, id := range machines {
		if id == "" {
			// The controller would panic.
			return nil, fmt.Errorf("cannot add a unit of %s: its machine is not known", name)
		}
		placements[i] = &instance.Placement{Scope: instance.MachineScope, Directive: id}
	}
	units, err := application.NewClient(c.conn(ctx)).AddUnits(application.AddUnitsParams{ApplicationName: name, NumUnits: count, Placement: placements})
	return units, c.classify(err)
}

// MachinesOf implements apply.Target.
func (c *Client) MachinesOf(ctx context.Context, units []string) ([]string, error) {
	tags := make([]names.UnitTag, len(units))
	for i, unit := range units {
		tags[i] = names.NewUnitTag(unit)
	}
	infos, err := application.NewClient(c.conn(ctx)).UnitsInfo(tags)
	if err != nil {
		return nil, c.classify(err)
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
