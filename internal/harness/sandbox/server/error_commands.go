package server

import "context"

func errorCommands() []command {
	return []command{
		{"fail-application", 2, 2, flagless(onModel(failApplication))},
		{"fail-profile", 2, 2, flagless(onModel(failProfile))},
	}
}

func failApplication(_ context.Context, c *call, m *simulatedModel) error {
	return m.FailApplication(c.args[0], c.args[1])
}

func failProfile(_ context.Context, c *call, m *simulatedModel) error {
	return m.FailProfile(c.args[0], c.args[1])
}
