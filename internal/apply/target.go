package apply

import (
	"context"

	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// Target is the model that a plan is applied to. Its errors are classed by the
// model package's ErrDisconnected, ErrUnreadable, ErrTransient and ErrDenied.
type Target interface {
	// Rules says which changes the controller can take at the same time.
	Rules() Rules

	// Perform carries out an action that makes nothing for a later one to use.
	Perform(ctx context.Context, action plan.Action) error
	// Annotate sets an entity's annotations. An empty value deletes its key.
	Annotate(ctx context.Context, entity Entity, values map[string]string) error

	// Upload returns the URL that a local charm became.
	Upload(ctx context.Context, action plan.Upload) (string, error)
	// AddResources returns the pending ID of each resource, by name.
	AddResources(ctx context.Context, action plan.AddResources) (map[string]string, error)
	// CreateSecret returns the new secret's URI.
	CreateSecret(ctx context.Context, action plan.CreateSecret) (string, error)
	Deploy(ctx context.Context, action plan.Deploy, resources map[string]string) error
	Refresh(ctx context.Context, action plan.Refresh, resources map[string]string) error
	// FloatsAtRisk returns the options that Refresh would reset, and RestoreFloats sees
	// to it that those of them that the charm now has are set.
	FloatsAtRisk(ctx context.Context, application string) (map[string]string, error)
	RestoreFloats(ctx context.Context, application string, floats map[string]string) error

	// AddMachines returns one result for each order.
	AddMachines(ctx context.Context, orders []MachineOrder) ([]MachineResult, error)
	// AddUnits puts a unit on each of the machines, or else adds count that Juju
	// places. It returns their names.
	AddUnits(ctx context.Context, application string, count int, machines []string) ([]string, error)
	// MachinesOf returns the machine of each unit.
	MachinesOf(ctx context.Context, units []string) ([]string, error)
}

// Entity is what is annotated: a machine, an application, or if neither the model.
type Entity struct {
	Machine, Application string
}

// MachineOrder asks for one machine, or for a container on Parent.
type MachineOrder struct {
	Destination layout.Destination
	Parent      string
}

// MachineResult is a new machine's ID, or why there is none.
type MachineResult struct {
	ID  string
	Err error
}
