package jujucli

import (
	"github.com/juju/gnuflag"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// withoutPrompt makes a removal demand --no-prompt, since the stand-in cannot ask.
func withoutPrompt(flags *gnuflag.FlagSet, remove action) action {
	noPrompt := flags.Bool("no-prompt", false, "")
	return func(c *client, args []string) error {
		if !*noPrompt {
			return usagef("the stand-in cannot prompt: use --no-prompt")
		}
		return remove(c, args)
	}
}

func removeApplication(flags *gnuflag.FlagSet) action {
	type destroyParams struct {
		Tag            string `json:"application-tag"`
		DestroyStorage bool   `json:"destroy-storage"`
		Force          bool   `json:"force"`
	}
	destroyStorage := flags.Bool("destroy-storage", false, "")
	return withoutPrompt(flags, func(c *client, names []string) error {
		var apps []destroyParams
		for _, name := range names {
			apps = append(apps, destroyParams{Tag: value.ApplicationKind.Tag(name), DestroyStorage: *destroyStorage})
		}
		return c.model.callBulk("Application.DestroyApplication", listOf("applications", apps...), nil)
	})
}

func removeUnit(flags *gnuflag.FlagSet) action {
	type destroyParams struct {
		Tag   string `json:"unit-tag"`
		Force bool   `json:"force"`
	}
	force := flags.Bool("force", false, "")
	return withoutPrompt(flags, func(c *client, names []string) error {
		var units []destroyParams
		for _, name := range names {
			units = append(units, destroyParams{value.UnitKind.Tag(name), *force})
		}
		return c.model.callBulk("Application.DestroyUnit", listOf("units", units...), nil)
	})
}

func removeMachine(flags *gnuflag.FlagSet) action {
	force := flags.Bool("force", false, "")
	return withoutPrompt(flags, func(c *client, ids []string) error {
		var tags []string
		for _, id := range ids {
			tags = append(tags, value.MachineKind.Tag(id))
		}
		params := struct {
			Tags  []string `json:"machine-tags"`
			Force bool     `json:"force"`
		}{tags, *force}
		return c.model.callBulk("MachineManager.DestroyMachineWithParams", params, nil)
	})
}
