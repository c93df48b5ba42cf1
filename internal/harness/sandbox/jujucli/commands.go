package jujucli

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/juju/gnuflag"
)

// A command is one of the stand-in's own verbs.
type command struct {
	name             string
	scope            scope
	synopsis         string
	minArgs, maxArgs int
	// define declares the command's flags, and returns the action that reads them.
	define func(*gnuflag.FlagSet) action
}

// An action carries out a command, given the arguments that are not flags.
type action func(c *client, args []string) error

const many = math.MaxInt

var commands = []command{
	{"add-machine", onModel, "[PLACEMENT] [-n N] [--base BASE]", 0, 1, addMachine},
	{"add-model", onController, "NAME [-c CONTROLLER] [--no-switch] [--config KEY=VALUE]...", 1, 1, addModel},
	{"add-secret", onModel, "NAME KEY=VALUE...", 2, many, noFlags(addSecret)},
	{"add-storage", onModel, "UNIT NAME=DIRECTIVE", 2, 2, noFlags(addStorage)},
	{"add-unit", onModel, "APP [-n N] [--to PLACEMENT]", 1, 1, addUnit},
	{"bind", onModel, "APP [SPACE] [ENDPOINT=SPACE...] [--force]", 2, many, bind},
	{"config", onModel, "APP KEY | APP KEY=VALUE...", 2, many, noFlags(config)},
	{"constraints", onModel, "APP", 1, 1, noFlags(showConstraints)},
	{"create-storage-pool", onModel, "NAME PROVIDER [KEY=VALUE...]", 2, many, noFlags(createPool)},
	{"deploy", onModel, "CHARM [APP] [-n N] [--to PLACEMENT] [--base BASE] [--constraints C] [--storage NAME=DIRECTIVE] [--config KEY=VALUE]...", 1, 2, deploy},
	{"destroy-model", onNamedModel, "[CONTROLLER:]NAME --no-prompt [--destroy-storage] [--force [--no-wait] [--timeout D]]", 1, 1, destroyModel},
	{"disable-command", onModel, "all|remove-object [MESSAGE]", 1, 2, noFlags(switchBlock("Block.SwitchBlockOn"))},
	{"enable-command", onModel, "all|remove-object", 1, 1, noFlags(switchBlock("Block.SwitchBlockOff"))},
	{"export-bundle", onModel, "", 0, 0, noFlags(exportBundle)},
	{"expose", onModel, "APP [--to-cidrs CIDR,...]", 1, 1, expose},
	{"grant-secret", onModel, "SECRET APP,...", 2, 2, noFlags(changeSecretAccess("Secrets.GrantSecret"))},
	{"integrate", onModel, "APP[:ENDPOINT] APP[:ENDPOINT]", 2, 2, noFlags(integrate)},
	{"machines", onModel, "", 0, 0, noFlags(listMachines)},
	{"model-config", onModel, "[KEY] [--format tabular|yaml|json] | [--reset KEY,...] [KEY=VALUE...]", 0, many, modelConfig},
	{"model-constraints", onModel, "", 0, 0, noFlags(showModelConstraints)},
	{"models", onController, "[-c CONTROLLER] [--format yaml|json]", 0, 0, listModels},
	{"offer", onModel, "APP:ENDPOINT,... [NAME]", 1, 2, noFlags(offer)},
	{"refresh", onModel, "APP [--revision N] [--switch PATH]", 1, 1, refresh},
	{"remove-application", onModel, "APP... --no-prompt [--destroy-storage]", 1, many, removeApplication},
	{"remove-machine", onModel, "MACHINE... --no-prompt [--force]", 1, many, removeMachine},
	{"remove-offer", onModel, "URL... [--force --yes]", 1, many, removeOffer},
	{"remove-relation", onModel, "APP[:ENDPOINT] APP[:ENDPOINT]", 2, 2, noFlags(removeRelation)},
	{"remove-secret", onModel, "SECRET", 1, 1, noFlags(removeSecret)},
	{"remove-storage-pool", onModel, "NAME", 1, 1, noFlags(removePool)},
	{"remove-unit", onModel, "UNIT... --no-prompt [--force]", 1, many, removeUnit},
	{"resolved", onModel, "UNIT... [--no-retry]", 1, many, resolved},
	{"resources", onModel, "APP", 1, 1, noFlags(listResources)},
	{"revoke-secret", onModel, "SECRET APP,...", 2, 2, noFlags(changeSecretAccess("Secrets.RevokeSecret"))},
	{"run", onModel, "UNIT ACTION [KEY=VALUE...]", 2, many, noFlags(runAction)},
	{"scale-application", onModel, "APP SCALE", 2, 2, noFlags(scaleApplication)},
	{"secrets", onModel, "[--format tabular|yaml|json]", 0, 0, listSecrets},
	{"set-constraints", onModel, "APP CONSTRAINT...", 2, many, noFlags(setConstraints)},
	{"set-model-constraints", onModel, "CONSTRAINT...", 1, many, noFlags(setModelConstraints)},
	{"show-application", onModel, "APP [--format yaml|json]", 1, 1, showApplication},
	{"show-machine", onModel, "MACHINE... [--format yaml|json]", 1, many, showMachine},
	{"show-offer", onModel, "URL [--format yaml|json]", 1, 1, showOffer},
	{"show-secret", onModel, "SECRET [--reveal] [--format yaml|json]", 1, 1, showSecret},
	{"status", onModel, "[--relations] [--format tabular|oneline|yaml|json]", 0, 0, status},
	{"storage", onModel, "", 0, 0, noFlags(listStorage)},
	{"storage-pools", onModel, "[--format tabular|yaml|json]", 0, 0, listPools},
	{"switch", onController, "MODEL", 1, 1, noFlags(switchModel)},
	{"update-secret", onModel, "SECRET KEY=VALUE...", 2, many, noFlags(updateSecret)},
	{"update-storage-pool", onModel, "NAME [KEY=VALUE...]", 1, many, noFlags(updatePool)},
}

func noFlags(act action) func(*gnuflag.FlagSet) action {
	return func(*gnuflag.FlagSet) action { return act }
}

func findCommand(name string) (command, bool) {
	i := slices.IndexFunc(commands, func(c command) bool { return c.name == name })
	if i < 0 {
		return command{}, false
	}
	return commands[i], true
}

func (c command) String() string {
	return strings.TrimSpace(c.name + " " + c.synopsis)
}

func (c command) printUsage(w io.Writer) {
	fmt.Fprintf(w, "Usage: juju %s\n\nThis is a stand-in for tests. It is not Juju.\n", c)
}

func (c command) run(s streams, args []string) error {
	flags := gnuflag.NewFlagSetWithFlagKnownAs(c.name, gnuflag.ContinueOnError, "option")
	flags.SetOutput(io.Discard)
	flags.Usage = func() {}
	open := c.scope(flags)
	act := c.define(flags)

	switch err := flags.Parse(true, args); {
	case errors.Is(err, gnuflag.ErrHelp):
		c.printUsage(s.stdout)
		return nil
	case err != nil:
		return usageError{err}
	case flags.NArg() < c.minArgs || flags.NArg() > c.maxArgs:
		return usagef("usage: juju %s", c)
	}

	client, err := open(s)
	if err != nil {
		return err
	}
	defer client.close()
	return act(client, flags.Args())
}

// parsePairs reads arguments of the form KEY=VALUE.
func parsePairs(args []string) (map[string]string, error) {
	pairs := map[string]string{}
	for _, arg := range args {
		key, value, ok := strings.Cut(arg, "=")
		if !ok {
			return nil, usagef("expected KEY=VALUE, got %q", arg)
		}
		pairs[key] = value
	}
	return pairs, nil
}

// optional returns an argument that may have been left out.
func optional(args []string, i int) string {
	if i < len(args) {
		return args[i]
	}
	return ""
}
