package server

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	jujuerrors "github.com/juju/errors"
	"github.com/juju/gnuflag"
	"github.com/juju/juju/core/arch"
	corebase "github.com/juju/juju/core/base"
	"github.com/juju/juju/core/status"
	"github.com/juju/utils/v3"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/agents"
)

func modelCommands() []command {
	return []command{
		{"add-machine", 0, 0, addMachine},
		{"add-space", 1, unlimited, flagless(onModel(addSpace))},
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
		{"export", 0, 0, flagless(onJuju4(export))},
		{"drop-annotations", 0, 0, flagless(onJuju4(dropAnnotations))},
		{"skip-units", 2, 2, flagless(onModel(skipUnits))},
	}
}

func addMachine(flags *gnuflag.FlagSet) action {
	count, id, base := 1, 0, ubuntu("24.04")
	flags.Var(parsed(&count, natural), "n", "")
	flags.Var(parsed(&id, natural), "id", "")
	flags.Var(parsed(&base, corebase.ParseBaseFromString), "base", "")
	inst := declareInstance(flags)
	return onModel(func(_ context.Context, c *call, m *simulatedModel) error {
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
	flags.Var(parsed(&inst.Arch, oneOf(arch.AllSupportedArches...)), "arch", "")
	flags.Var(optional(&inst.Mem, utils.ParseSize), "mem", "")
	flags.Var(optional(&inst.RootDisk, utils.ParseSize), "root-disk", "")
	flags.Var(parsed(&inst.Tags, commaSeparated), "tags", "")
	flags.Var(parsed(&inst.Spaces, commaSeparated), "spaces", "")
	return &inst
}

func addSpace(_ context.Context, c *call, m *simulatedModel) error {
	for _, name := range c.args {
		if err := m.AddSpace(name); err != nil {
			return err
		}
	}
	return nil
}

// prepare adds the spaces and storage pools that a bundle expects to find.
func prepare(_ context.Context, c *call, m *simulatedModel) error {
	bundle, err := c.readBundle()
	if err != nil {
		return err
	}
	for _, name := range bundle.Spaces() {
		if err := m.AddSpace(name); err != nil && !errors.Is(err, jujuerrors.AlreadyExists) {
			return err
		}
	}
	for _, name := range bundle.Pools() {
		if err := c.session.controller.AddPool(m.details.ModelUUID, name); err != nil {
			return err
		}
	}
	return nil
}

func settle(ctx context.Context, _ *call, m *simulatedModel) error { return m.Settle(ctx) }

func lag(_ context.Context, c *call, m *simulatedModel) error {
	duration, err := time.ParseDuration(c.args[0])
	if err != nil {
		return fmt.Errorf("cannot set the lag: %w", err)
	}
	m.SetLag(duration)
	return nil
}

func pause(ctx context.Context, _ *call, m *simulatedModel) error { return m.Pause(ctx) }

func resume(_ context.Context, _ *call, m *simulatedModel) error {
	m.Resume()
	return nil
}

func setStatus(flags *gnuflag.FlagSet) action {
	var condition agents.Condition
	flags.Var(parsed(&condition.Agent, oneOf(status.Idle, status.Executing, status.Error, status.Failed, status.Rebooting)), "agent", "")
	flags.Var(parsed(&condition.Workload, oneOf(status.Active, status.Blocked, status.Waiting, status.Maintenance, status.Unknown, status.Terminated)), "workload", "")
	flags.StringVar(&condition.Message, "message", "", "")
	flags.DurationVar(&condition.Age, "age", 0, "")
	flags.IntVar(&condition.Times, "times", 1, "")
	return onModel(func(ctx context.Context, c *call, m *simulatedModel) error {
		return m.SetCondition(ctx, c.args[0], condition)
	})
}

func age(ctx context.Context, c *call, m *simulatedModel) error {
	duration, err := time.ParseDuration(c.args[0])
	if err != nil {
		return fmt.Errorf("cannot backdate statuses: %w", err)
	}
	return m.Age(ctx, duration)
}

func failMachine(flags *gnuflag.FlagSet) action {
	message := flags.String("message", "no matching instance", "")
	return onModel(func(ctx context.Context, c *call, m *simulatedModel) error {
		return m.FailMachine(ctx, c.args[0], *message)
	})
}

func loseMachine(ctx context.Context, c *call, m *simulatedModel) error {
	return m.LoseMachine(ctx, c.args[0])
}

func strand(_ context.Context, c *call, m *simulatedModel) error {
	unit, err := m.Strand(c.args[0])
	if err == nil {
		c.println(unit)
	}
	return err
}

func skipUnits(_ context.Context, c *call, m *simulatedModel) error {
	n, err := natural(c.args[1])
	if err != nil {
		return fmt.Errorf("cannot skip units: %w", err)
	}
	return m.SkipUnits(c.args[0], n)
}
