package server

import (
	"context"
	"errors"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/juju4"
)

func onJuju4(act func(c *call, m *juju4.Model) error) action {
	return onModel(func(_ context.Context, c *call, m *simulatedModel) error {
		model, ok := m.simulation.(*juju4.Model)
		if !ok {
			return errors.New("this command is only for Juju 4")
		}
		return act(c, model)
	})
}

// export stands in for "juju export-bundle", which Juju 4 has dropped.
func export(c *call, m *juju4.Model) error {
	document, err := m.Export()
	c.println(string(document))
	return err
}

func dropAnnotations(_ *call, m *juju4.Model) error { return m.DropAnnotations() }
