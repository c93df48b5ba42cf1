package jujucli

import (
	"cmp"
	"maps"
	"strings"

	"github.com/juju/gnuflag"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// applicationInfo is the part of a result of Application.ApplicationsInfo that is
// printed as it comes.
type applicationInfo struct {
	Channel          string                     `json:"channel,omitempty"`
	Constraints      value.Constraints          `json:"constraints"`
	Principal        bool                       `json:"principal"`
	Exposed          bool                       `json:"exposed"`
	ExposedEndpoints map[string]exposedEndpoint `json:"exposed-endpoints,omitempty"`
	Remote           bool                       `json:"remote"`
	Life             string                     `json:"life,omitempty"`
	Bindings         map[string]string          `json:"endpoint-bindings,omitempty"`
}

type exposedEndpoint struct {
	Spaces []string `json:"expose-to-spaces,omitempty"`
	CIDRs  []string `json:"expose-to-cidrs,omitempty"`
}

func showApplication(flags *gnuflag.FlagSet) action {
	type shownInfo struct {
		Charm string `json:"charm,omitempty"`
		Base  string `json:"base,omitempty"`
		applicationInfo
	}
	format := formatFlag(flags, formatYAML, formatJSON)
	return func(c *client, args []string) error {
		var info struct {
			Result struct {
				Charm string `json:"charm"`
				Base  base   `json:"base"`
				applicationInfo
			} `json:"result"`
		}
		if err := c.model.callBulk("Application.ApplicationsInfo", entities(value.ApplicationKind.Tag(args[0])), &info); err != nil {
			return err
		}
		app := info.Result
		return format.write(c.stdout, map[string]shownInfo{args[0]: {app.Charm, app.Base.String(), app.applicationInfo}})
	}
}

func expose(flags *gnuflag.FlagSet) action {
	cidrs := flags.String("to-cidrs", "", "")
	return func(c *client, args []string) error {
		params := struct {
			Application string                     `json:"application"`
			Endpoints   map[string]exposedEndpoint `json:"exposed-endpoints,omitempty"`
		}{Application: args[0]}
		if *cidrs != "" {
			params.Endpoints = map[string]exposedEndpoint{"": {CIDRs: strings.Split(*cidrs, ",")}}
		}
		return c.model.call("Application.Expose", params, nil)
	}
}

// bind sends every binding, as Juju's client does. It is the client that moves the
// endpoints which are in the old default space to a new one.
func bind(flags *gnuflag.FlagSet) action {
	force := flags.Bool("force", false, "")
	return func(c *client, args []string) error {
		app, err := c.application(args[0])
		if err != nil {
			return err
		}
		asked := map[string]string{}
		for _, arg := range args[1:] {
			if endpoint, space, ok := strings.Cut(arg, "="); ok {
				asked[endpoint] = space
			} else {
				asked[""] = arg
			}
		}
		bindings := mapValues(app.Bindings, func(space string) string {
			if space == app.Bindings[""] {
				return cmp.Or(asked[""], space)
			}
			return space
		})
		maps.Copy(bindings, asked)
		params := struct {
			Tag      string            `json:"application-tag"`
			Bindings map[string]string `json:"bindings"`
			Force    bool              `json:"force"`
		}{value.ApplicationKind.Tag(args[0]), bindings, *force}
		return c.model.callBulk("Application.MergeBindings", listOf("args", params), nil)
	}
}
