package server

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/juju/gnuflag"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/agents"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/controller"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/export"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

func modelCommands() []command {
	return []command{
		{"add-machine", 0, 0, addMachine},
		{"add-space", 1, unlimited, addSpace},
		{"prepare", 1, unlimited, flagless(onModel(prepare))},
		{"settle", 0, 0, flagless(onModel(settle))},
		{"lag", 1, 1, flagless(onModel(lag))},
		{"pause", 0, 0, flagless(onModel(pause))},
		{"resume", 0, 0, flagless(onModel(resume))},
		{"set-status", 1, 1, setStatus},
		{"age", 1, 1, flagless(onModel(age))},
		{"fail-machine", 1, 1, failMachine},
		{"lose-machine", 1, 1, flagless(onModel(loseMachine))},
		{"strand", 1, 1, flagless(onModel(strand))},
		{"forget-connections", 0, 0, flagless(onModel(forgetConnections))},
		{"export", 0, 0, flagless(onModel(exportModel))},
		{"skip-units", 2, 2, flagless(onModel(skipUnits))},
	}
}

func addMachine(flags *gnuflag.FlagSet) action {
	count, id, base := 1, 0, value.DefaultBase()
	flags.Var(parsed(&count, natural), "n", "")
	flags.Var(parsed(&id, natural), "id", "")
	flags.Var(parsed(&base, value.ParseBase), "base", "")
	inst := declareInstance(flags)
	return onModel(func(_ context.Context, c *call, m *simulatedModel) error {
		inst.Spaces = append(inst.Spaces, state.AlphaSpace)
		if c.given("id") {
			if err := m.SkipMachinesTo(id); err != nil {
				return err
			}
		}
		for range count {
			added, err := m.AddMachine(base, *inst)
			if err != nil {
				return err
			}
			c.println(added)
		}
		return nil
	})
}

func declareInstance(flags *gnuflag.FlagSet) *agents.Instance {
	var inst agents.Instance
	flags.StringVar(&inst.Hostname, "hostname", "", "")
	flags.StringVar(&inst.DisplayName, "display-name", "", "")
	flags.StringVar(&inst.ID, "instance-id", "", "")
	flags.StringVar(&inst.Address, "address", "", "")
	flags.StringVar(&inst.Zone, "zone", "", "")
	flags.Var(optional(&inst.Cores, func(text string) (uint64, error) { return strconv.ParseUint(text, 10, 64) }), "cores", "")
	flags.Var(parsed(&inst.Arch, oneOf(value.Architectures()...)), "arch", "")
	flags.Var(optional(&inst.Mem, value.ParseSize), "mem", "")
	flags.Var(optional(&inst.RootDisk, value.ParseSize), "root-disk", "")
	flags.Var(parsed(&inst.Tags, commaSeparated), "tags", "")
	flags.Var(parsed(&inst.Spaces, commaSeparated), "spaces", "")
	return &inst
}

func addSpace(flags *gnuflag.FlagSet) action {
	everywhere := flags.Bool("everywhere", false, "")
	return onModel(func(_ context.Context, c *call, m *simulatedModel) error {
		for _, name := range c.args {
			if err := m.AddSpace(name, *everywhere); err != nil {
				return err
			}
		}
		return nil
	})
}

// prepare adds the spaces and storage pools that a bundle expects to find.
func prepare(_ context.Context, c *call, m *simulatedModel) error {
	bundle, err := c.readBundle()
	if err != nil {
		return err
	}
	for _, name := range bundle.Spaces() {
		if err := m.AddSpace(name, false); err != nil && !errors.Is(err, state.AlreadyExists) {
			return err
		}
	}
	for _, name := range bundle.Pools() {
		if err := controller.AddPool(m.state, name); err != nil {
			return err
		}
	}
	return nil
}

func settle(_ context.Context, _ *call, m *simulatedModel) error {
	m.Settle()
	return nil
}

func lag(_ context.Context, c *call, m *simulatedModel) error {
	duration, err := time.ParseDuration(c.args[0])
	if err != nil {
		return fmt.Errorf("cannot set the lag: %w", err)
	}
	m.SetLag(duration)
	return nil
}

func pause(_ context.Context, _ *call, m *simulatedModel) error {
	m.Pause()
	return nil
}

func resume(_ context.Context, _ *call, m *simulatedModel) error {
	m.Resume()
	return nil
}

func setStatus(flags *gnuflag.FlagSet) action {
	var condition agents.Condition
	flags.Var(parsed(&condition.Agent, oneOf(state.Idle, state.Executing, state.Error, state.Failed, state.Rebooting)), "agent", "")
	flags.Var(parsed(&condition.Workload, oneOf(state.Active, state.Blocked, state.Waiting, state.Maintenance, state.Unknown, state.Terminated)), "workload", "")
	flags.StringVar(&condition.Message, "message", "", "")
	flags.DurationVar(&condition.Age, "age", 0, "")
	flags.IntVar(&condition.Times, "times", 1, "")
	return onModel(func(_ context.Context, c *call, m *simulatedModel) error {
		return m.SetCondition(c.args[0], condition)
	})
}

func age(_ context.Context, c *call, m *simulatedModel) error {
	duration, err := time.ParseDuration(c.args[0])
	if err != nil {
		return fmt.Errorf("cannot backdate statuses: %w", err)
	}
	return m.Age(duration)
}

func failMachine(flags *gnuflag.FlagSet) action {
	message := flags.String("message", "no matching instance", "")
	return onModel(func(_ context.Context, c *call, m *simulatedModel) error {
		return m.FailMachine(c.args[0], *message)
	})
}

func loseMachine(_ context.Context, c *call, m *simulatedModel) error {
	return m.LoseMachine(c.args[0])
}

func strand(_ context.Context, c *call, m *simulatedModel) error {
	unit, err := m.Strand(c.args[0])
	if err == nil {
		c.println(unit)
	}
	return err
}

// forgetConnections settles every model first, since it is the consuming one that
// makes a connection.
func forgetConnections(_ context.Context, c *call, m *simulatedModel) error {
	for _, model := range c.session.allModels() {
		model.Settle()
	}
	return m.ForgetConnections()
}

func skipUnits(_ context.Context, c *call, m *simulatedModel) error {
	n, err := natural(c.args[1])
	if err != nil {
		return fmt.Errorf("cannot skip units: %w", err)
	}
	return m.SkipUnits(c.args[0], n)
}

func exportModel(_ context.Context, c *call, m *simulatedModel) error {
	text, err := state.Get(m.state, export.Bundle)
	if err != nil {
		return fmt.Errorf("cannot export model: %w", err)
	}
	c.output.WriteString(text)
	return nil
}
