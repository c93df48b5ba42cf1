package server

import (
	"context"
	"errors"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/agents"
)

func errorCommands() []command {
	return []command{
		{"fail-application", 2, 2, flagless(setError((*agents.Model).FailApplication))},
		{"fail-profile", 2, 2, flagless(setError((*agents.Model).FailProfile))},
	}
}

// setError makes an action of a method that only the Juju 3.6 simulation has.
func setError(method func(m *agents.Model, ctx context.Context, name, message string) error) action {
	return onModel(func(ctx context.Context, c *call, m *simulatedModel) error {
		model, ok := m.simulation.(*agents.Model)
		if !ok {
			return errors.New("cannot set that error: it is simulated only on Juju 3.6")
		}
		return method(model, ctx, c.args[0], c.args[1])
	})
}
