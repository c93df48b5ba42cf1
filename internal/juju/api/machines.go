package api

import (
	"context"

	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/juju/names"
)

// NewMachine asks for a host, or for a container on one.
type NewMachine struct {
	// Base is empty for the model's default.
	Base          Base              `json:"base,omitzero"`
	Constraints   constraints.Value `json:"constraints"`
	ContainerType string            `json:"container-type"`
	Parent        string            `json:"parent-id"`
	// Directive is for the cloud: "zone=a", or the name of a MAAS host.
	Directive string `json:"-"`
}

// AddedMachine is a new machine's ID, or the reason that there is none.
type AddedMachine struct {
	ID  string
	Err error
}

type placement struct {
	Scope     string `json:"scope"`
	Directive string `json:"directive"`
}

type machineRequest struct {
	NewMachine
	Jobs      []string  `json:"jobs"`
	Placement placement `json:"placement,omitzero"`

	// These are for a machine that is running already.
	InstanceID string     `json:"instance-id"`
	Nonce      string     `json:"nonce"`
	Hardware   struct{}   `json:"hardware-characteristics"`
	Addresses  []struct{} `json:"addresses"`
}

// AddMachines returns a result for each machine, in order.
func (c Client) AddMachines(ctx context.Context, machines []NewMachine) ([]AddedMachine, error) {
	const call = "MachineManager.AddMachines"
	requests := convert(machines, func(m NewMachine) machineRequest {
		request := machineRequest{NewMachine: m, Jobs: []string{"JobHostUnits"}}
		if m.Directive != "" {
			request.Placement = placement{Scope: c.ModelUUID, Directive: m.Directive}
		}
		return request
	})
	var reply struct {
		Machines []struct {
			outcome
			ID string `json:"machine"`
		} `json:"machines"`
	}
	if err := c.call(ctx, call, list("params", requests...), &reply); err != nil {
		return nil, err
	}
	var added []AddedMachine
	for _, m := range reply.Machines {
		if m.Error == nil && !names.IsValidMachine(m.ID) {
			return nil, unreadable(call, "%q is not a machine's ID", m.ID)
		}
		added = append(added, AddedMachine{ID: m.ID, Err: m.errorIn(call)})
	}
	return added, checkCount(call, len(machines), len(added))
}

// AddUnits adds units, and returns their names. The first go to the machines given.
func (c Client) AddUnits(ctx context.Context, application string, count int, machines []string) ([]string, error) {
	const call = "Application.AddUnits"
	args := struct {
		Application string      `json:"application"`
		Count       int         `json:"num-units"`
		Placement   []placement `json:"placement"`
	}{application, count, convert(machines, func(id string) placement { return placement{Scope: "#", Directive: id} })}
	var reply struct {
		Units []string `json:"units"`
	}
	if err := c.call(ctx, call, args, &reply); err != nil {
		return nil, err
	}
	if err := checkCount(call, count, len(reply.Units)); err != nil {
		return nil, err
	}
	return reply.Units, nil
}

// MachinesOf returns the ID of each unit's machine.
func (c Client) MachinesOf(ctx context.Context, units []string) ([]string, error) {
	type info struct {
		outcome
		Result struct {
			Machine string `json:"machine"`
		} `json:"result"`
	}
	infos, err := all[info](ctx, c, "Application.UnitsInfo", tagged(names.UnitTag, units...), len(units))
	return convert(infos, func(i info) string { return i.Result.Machine }), err
}

// RetryHook has a unit in error run its failed hook again.
func (c Client) RetryHook(ctx context.Context, unit string) error {
	return c.do(ctx, "Application.ResolveUnitErrors", struct {
		Tags entities `json:"tags"`
		// Without Retry, the hook would be skipped.
		Retry bool `json:"retry"`
	}{tagged(names.UnitTag, unit), true})
}
