package server

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/juju/gnuflag"
	"gopkg.in/yaml.v2"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/agents"
)

func agentCommands() []command {
	return []command{
		{"hook-time", 1, 1, flagless(onModel(hookTime))},
		{"hooks", 1, 1, flagless(onModel(hookLog))},
		{"wake", 1, 1, wakeHost},
		{"agent", 1, 1, setProcess},
		{"elect", 1, 1, flagless(onModel(elect))},
		{"hold-refresh", 1, 1, flagless(onModel(holdRefresh))},
		{"withhold-charms", 0, 0, withholdCharms},
	}
}

func hookTime(_ context.Context, c *call, m *simulatedModel) error {
	duration, err := time.ParseDuration(c.args[0])
	if err != nil {
		return fmt.Errorf("cannot set the time of a hook: %w", err)
	}
	m.SetHookTime(duration)
	return nil
}

func hookLog(_ context.Context, c *call, m *simulatedModel) error {
	lines, err := m.HookLog(c.args[0])
	for _, line := range lines {
		c.println(line)
	}
	return err
}

func elect(_ context.Context, c *call, m *simulatedModel) error { return m.Elect(c.args[0]) }

func holdRefresh(_ context.Context, c *call, m *simulatedModel) error {
	return m.HoldRefresh(c.args[0])
}

func wakeHost(flags *gnuflag.FlagSet) action {
	undo := flags.Bool("undo", false, "")
	return onModel(func(_ context.Context, c *call, m *simulatedModel) error {
		return m.SetWoken(c.args[0], !*undo)
	})
}

func setProcess(flags *gnuflag.FlagSet) action {
	choices := map[agents.Process]*bool{
		agents.Frozen:  flags.Bool("freeze", false, ""),
		agents.Stopped: flags.Bool("stop", false, ""),
		agents.Running: flags.Bool("start", false, ""),
	}
	containers := flags.Bool("containers", false, "")
	return onModel(func(_ context.Context, c *call, m *simulatedModel) error {
		var chosen []agents.Process
		for process, given := range choices {
			if *given {
				chosen = append(chosen, process)
			}
		}
		if len(chosen) != 1 {
			return errors.New("cannot change the agent: give one of --freeze, --stop and --start")
		}
		return m.SetProcess(c.args[0], chosen[0], *containers)
	})
}

func withholdCharms(flags *gnuflag.FlagSet) action {
	undo := flags.Bool("undo", false, "")
	return onModel(func(_ context.Context, _ *call, m *simulatedModel) error {
		m.WithholdCharms(!*undo)
		return nil
	})
}

// markScripted adds to a charm's metadata the tag by which the agents know it.
func markScripted(metadata []byte) ([]byte, error) {
	fields := map[string]any{}
	if err := yaml.Unmarshal(metadata, &fields); err != nil {
		return nil, fmt.Errorf("cannot read charm: %w", err)
	}
	tags, _ := fields["tags"].([]any)
	fields["tags"] = append(tags, agents.ScriptedTag)
	return yaml.Marshal(fields)
}
