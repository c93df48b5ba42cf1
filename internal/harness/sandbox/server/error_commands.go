package server

import (
	"context"
	"errors"

	"github.com/juju/gnuflag"
)

func errorCommands() []command {
	return []command{
		{"fail-application", 2, 2, flagless(onModel(failApplication))},
		{"fail-profile", 2, 2, flagless(onModel(failProfile))},
		{"fail-saas", 1, 2, failSaas},
		{"fail-relation", 2, 3, failRelation},
		{"suspend-relation", 2, 2, suspendRelation},
	}
}

func failApplication(_ context.Context, c *call, m *simulatedModel) error {
	return m.FailApplication(c.args[0], c.args[1])
}

func failProfile(_ context.Context, c *call, m *simulatedModel) error {
	return m.FailProfile(c.args[0], c.args[1])
}

// messageAt returns the last argument of a command that needs one unless it is to undo.
func (c *call) messageAt(i int, undo bool) (string, error) {
	switch {
	case undo:
		return "", nil
	case len(c.args) <= i || c.args[i] == "":
		return "", errors.New("give a message, or --undo")
	}
	return c.args[i], nil
}

func failSaas(flags *gnuflag.FlagSet) action {
	undo := flags.Bool("undo", false, "")
	return onModel(func(_ context.Context, c *call, m *simulatedModel) error {
		message, err := c.messageAt(1, *undo)
		if err != nil {
			return err
		}
		return m.FailSaas(c.args[0], message)
	})
}

func failRelation(flags *gnuflag.FlagSet) action {
	undo := flags.Bool("undo", false, "")
	return onModel(func(_ context.Context, c *call, m *simulatedModel) error {
		message, err := c.messageAt(2, *undo)
		switch {
		case err != nil:
			return err
		case *undo:
			return m.MendRelation(c.args[:2])
		}
		return m.FailRelation(c.args[:2], message)
	})
}

func suspendRelation(flags *gnuflag.FlagSet) action {
	message := flags.String("message", "", "")
	undo := flags.Bool("undo", false, "")
	return onModel(func(_ context.Context, c *call, m *simulatedModel) error {
		return m.SetSuspended(c.args, !*undo, *message)
	})
}
