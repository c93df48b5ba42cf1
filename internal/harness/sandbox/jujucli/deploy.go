package jujucli

import (
	"cmp"
	"maps"
	"strconv"

	"github.com/juju/gnuflag"
	"gopkg.in/yaml.v2"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

type applicationDeploy struct {
	Application string            `json:"application"`
	CharmURL    string            `json:"charm-url"`
	Origin      origin            `json:"charm-origin"`
	Channel     string            `json:"channel"`
	NumUnits    int               `json:"num-units"`
	Config      pairsFlag         `json:"config,omitempty"`
	ConfigYAML  string            `json:"config-yaml"`
	Constraints value.Constraints `json:"constraints"`
	Placement   []placement       `json:"placement,omitempty"`
	Storage     storageFlag       `json:"storage,omitempty"`
	Resources   map[string]string `json:"resources,omitempty"`
	Force       bool              `json:"Force"`
}

// pairsFlag gathers the values of a repeated flag, each KEY=VALUE.
type pairsFlag map[string]string

// Set implements gnuflag.Value.
func (f pairsFlag) Set(text string) error {
	pairs, err := parsePairs([]string{text})
	maps.Copy(f, pairs)
	return err
}

// String implements gnuflag.Value.
func (pairsFlag) String() string { return "" }

func deploy(flags *gnuflag.FlagSet) action {
	params := applicationDeploy{Storage: storageFlag{}, Config: pairsFlag{}}
	flags.IntVar(&params.NumUnits, "n", 1, "")
	flags.Var(&params.Origin.Base, "base", "")
	flags.Var(params.Storage, "storage", "")
	flags.Var(params.Config, "config", "")
	constraints := flags.String("constraints", "", "")
	to := flags.String("to", "", "")
	return func(c *client, args []string) (err error) {
		if params.Constraints, err = value.ParseConstraints(*constraints); err != nil {
			return usageError{err}
		}
		params.Application, params.Placement = optional(args, 1), c.placements(*to)
		return c.deploy(args[0], params)
	}
}

// deploy completes the parameters that the command line gave, and sends them.
func (c *client) deploy(reference string, params applicationDeploy) error {
	platform, err := c.platform(params)
	if err != nil {
		return err
	}
	charm, err := c.addCharm(reference, platform)
	if err != nil {
		return err
	}
	meta, err := c.charmMeta(charm.URL)
	if err != nil {
		return err
	}
	params.Application = cmp.Or(params.Application, meta.Name)
	params.CharmURL, params.Origin, params.Channel = charm.URL, charm.Origin, charm.Origin.Risk
	if meta.Subordinate {
		params.NumUnits = 0
	}
	if err := params.typeFloats(meta); err != nil {
		return err
	}
	if params.Resources, err = c.addStoreResources(params.Application, charm, meta.Resources); err != nil {
		return err
	}
	if err := c.model.callBulk("Application.Deploy", listOf("applications", params), nil); err != nil {
		return err
	}
	c.remarkf("Deployed %q from charm %s on %s", params.Application, charm.URL, charm.Origin.Base)
	return nil
}

// typeFloats sends every option in YAML if any is a float, which Juju 4 takes only as a
// number. The others go too, since Juju 3 resets an empty string that is beside YAML.
func (d *applicationDeploy) typeFloats(meta charmMeta) error {
	options, hasFloat := map[string]any{}, false
	for key, text := range d.Config {
		options[key] = text
		if number, err := strconv.ParseFloat(text, 64); err == nil && meta.Options[key].Type == "float" {
			options[key], hasFloat = number, true
		}
	}
	if !hasFloat {
		return nil
	}
	text, err := yaml.Marshal(map[string]any{d.Application: options})
	d.Config, d.ConfigYAML = nil, string(text)
	return err
}

// platform chooses the architecture and the base to ask for. The command line comes
// first, then the machine that it names, and then the model. If none of them has a
// base, that is left to the charm.
func (c *client) platform(params applicationDeploy) (origin, error) {
	var machine machineStatus
	if to := params.Placement; len(to) > 0 && to[0].Scope == machineScope {
		status, err := c.fullStatus()
		if err != nil {
			return origin{}, err
		}
		machine = status.Machines[to[0].Directive]
	}
	constraints, err := c.modelConstraints()
	if err != nil {
		return origin{}, err
	}
	settings, err := c.modelSettings()
	if err != nil {
		return origin{}, err
	}
	var modelBase base
	if text := settings["default-base"].String(); text != "" {
		if err := modelBase.Set(text); err != nil {
			return origin{}, err
		}
	}
	return origin{
		Architecture: cmp.Or(params.Constraints.Architecture(), machine.hardware("arch"), constraints.Architecture(), value.DefaultArchitecture),
		Base:         cmp.Or(params.Origin.Base, machine.Base, modelBase),
	}, nil
}
