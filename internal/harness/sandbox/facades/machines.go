package facades

import (
	"errors"
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

const hostUnitsJob = "JobHostUnits"

type addMachines struct {
	Params []addMachineParams `json:"params"`
}

type addMachineParams struct {
	Base          *base             `json:"base"`
	Constraints   value.Constraints `json:"constraints"`
	Jobs          []string          `json:"jobs"`
	ContainerType string            `json:"container-type"`
	ParentID      string            `json:"parent-id"`
	Placement     *placement        `json:"placement"`
	InstanceID    string            `json:"instance-id"`
	Disks         []value.Storage   `json:"disks"`
}

type addMachinesResults struct {
	Machines []addMachineResult `json:"machines"`
}

type addMachineResult struct {
	failure
	Machine string `json:"machine"`
}

func (c *caller) addMachines(args addMachines) (addMachinesResults, error) {
	return addMachinesResults{each(args.Params, func(p addMachineParams) addMachineResult {
		p.Constraints = c.release.constraints(p.Constraints)
		template, err := p.template(c.model.Identity)
		if err != nil {
			return addMachineResult{failure: failed(err)}
		}
		id, err := c.model.AddMachine(template)
		return addMachineResult{failed(err), id}
	})}, nil
}

func (p addMachineParams) template(model state.Identity) (t state.MachineTemplate, err error) {
	switch {
	case len(p.Jobs) == 0:
		return t, errors.New("cannot add a new machine: no jobs specified")
	case len(p.Jobs) > 1 || p.Jobs[0] != hostUnitsJob:
		return t, fmt.Errorf("invalid machine jobs %q", p.Jobs)
	case p.InstanceID != "" || len(p.Disks) > 0:
		return t, state.NotImplemented.Errorf("adding a machine with an instance or with disks is not implemented")
	}
	t = state.MachineTemplate{Constraints: p.Constraints, ContainerType: p.ContainerType, Host: p.ParentID}
	if p.Base != nil {
		if t.Base, err = value.ParseBase(p.Base.Name + "@" + p.Base.Channel); err != nil {
			return t, err
		}
	}
	switch to := p.Placement; {
	case to == nil:
		return t, nil
	case state.IsContainerType(to.Scope):
		t.ContainerType, t.Host = to.Scope, to.Directive
	case model.Rules.LiteralModelScope:
		return t, refuseDirective(to.Scope, model)
	case to.Scope == model.UUID || to.Scope == model.Name:
		t.Placement = to.Directive
	default:
		return t, fmt.Errorf("invalid model name %q", to.Scope)
	}
	return t, nil
}

// refuseDirective refuses every scope that a directive for the cloud could have. Seen on
// Juju 4. The facade wants the model's UUID, which the layer below it does not know. The
// words are from Juju's reference and its issue 22222.
func refuseDirective(scope string, model state.Identity) error {
	if scope != model.UUID {
		return fmt.Errorf("invalid model id %q", scope)
	}
	return state.ScopeAsContainer(scope)
}
