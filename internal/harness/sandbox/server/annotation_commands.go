package server

import (
	"context"

	"github.com/juju/gnuflag"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

func annotationCommands() []command {
	return []command{
		{"drop-annotations", 0, 0, flagless(onModel(dropAnnotations))},
		{"replace-annotations", 0, 0, replaceAnnotations},
	}
}

func dropAnnotations(_ context.Context, _ *call, m *simulatedModel) error {
	return m.state.Do(func(s *state.State) error {
		s.DropAnnotations()
		return nil
	})
}

func replaceAnnotations(flags *gnuflag.FlagSet) action {
	undo := flags.Bool("undo", false, "")
	return onModel(func(_ context.Context, _ *call, m *simulatedModel) error {
		return m.state.Do(func(s *state.State) error { return s.SetReplacing(!*undo) })
	})
}
