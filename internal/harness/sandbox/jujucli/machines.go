package jujucli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/juju/gnuflag"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

func listMachines(c *client, _ []string) error {
	status, err := c.fullStatus()
	if err != nil {
		return err
	}
	_, err = fmt.Fprint(c.stdout, status.machineTable())
	return err
}

func showMachine(flags *gnuflag.FlagSet) action {
	format := formatFlag(flags, formatYAML, formatJSON)
	return func(c *client, ids []string) error {
		status, err := c.fullStatus()
		if err != nil {
			return err
		}
		shown := struct {
			Model    string                  `json:"model"`
			Machines map[string]shownMachine `json:"machines"`
		}{status.Model.Name, map[string]shownMachine{}}
		for _, id := range ids {
			machine, ok := status.Machines[id]
			if !ok {
				return fmt.Errorf("machine %s not found", id)
			}
			shown.Machines[id] = machine.shown()
		}
		return format.write(c.stdout, shown)
	}
}

type addMachineParams struct {
	Base          base              `json:"base,omitzero"`
	Constraints   value.Constraints `json:"constraints"`
	Jobs          []string          `json:"jobs"`
	Placement     placement         `json:"placement,omitzero"`
	ContainerType string            `json:"container-type"`
	ParentID      string            `json:"parent-id"`
	InstanceID    string            `json:"instance-id"`
	Nonce         string            `json:"nonce"`
	Hardware      struct{}          `json:"hardware-characteristics"`
	Addresses     []struct{}        `json:"addresses"`
}

func addMachine(flags *gnuflag.FlagSet) action {
	params := addMachineParams{Jobs: []string{"JobHostUnits"}}
	flags.Var(&params.Base, "base", "")
	count := flags.Uint("n", 1, "")
	return func(c *client, args []string) error {
		if placements := c.placements(optional(args, 0)); len(placements) > 0 {
			params.Placement = placements[0]
		}
		var added struct {
			Machines []struct {
				ID    string    `json:"machine"`
				Error *apiError `json:"error"`
			} `json:"machines"`
		}
		all := slices.Repeat([]addMachineParams{params}, int(*count))
		if err := c.model.call("MachineManager.AddMachines", listOf("params", all...), &added); err != nil {
			return err
		}
		var errs []error
		for _, machine := range added.Machines {
			switch {
			case machine.Error != nil:
				errs = append(errs, machine.Error)
			case strings.Contains(machine.ID, "/"):
				c.remarkf("created container %s", machine.ID)
			default:
				c.remarkf("created machine %s", machine.ID)
			}
		}
		return errors.Join(errs...)
	}
}
