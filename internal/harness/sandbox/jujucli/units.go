package jujucli

import (
	"strconv"

	"github.com/juju/gnuflag"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

func addUnit(flags *gnuflag.FlagSet) action {
	count := flags.Int("n", 1, "")
	to := flags.String("to", "", "")
	return func(c *client, args []string) error {
		params := struct {
			Application string      `json:"application"`
			NumUnits    int         `json:"num-units"`
			Placement   []placement `json:"placement"`
		}{args[0], *count, c.placements(*to)}
		return c.model.call("Application.AddUnits", params, nil)
	}
}

func scaleApplication(c *client, args []string) error {
	scale, err := strconv.Atoi(args[1])
	if err != nil {
		return usagef("invalid scale %q", args[1])
	}
	params := struct {
		Tag   string `json:"application-tag"`
		Scale int    `json:"scale"`
		Force bool   `json:"force"`
	}{Tag: value.ApplicationKind.Tag(args[0]), Scale: scale}
	return c.model.callBulk("Application.ScaleApplications", listOf("applications", params), nil)
}

func resolved(flags *gnuflag.FlagSet) action {
	noRetry := flags.Bool("no-retry", false, "")
	return func(c *client, names []string) error {
		var units []entity
		for _, name := range names {
			units = append(units, entity{value.UnitKind.Tag(name)})
		}
		params := struct {
			Tags  any  `json:"tags"`
			Retry bool `json:"retry"`
		}{listOf("entities", units...), !*noRetry}
		return c.model.callBulk("Application.ResolveUnitErrors", params, nil)
	}
}
