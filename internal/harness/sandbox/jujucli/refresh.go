package jujucli

import (
	"cmp"

	"github.com/juju/gnuflag"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

type setCharm struct {
	Application string            `json:"application"`
	Generation  string            `json:"generation"`
	CharmURL    string            `json:"charm-url"`
	Origin      origin            `json:"charm-origin"`
	Channel     string            `json:"channel"`
	ResourceIDs map[string]string `json:"resource-ids,omitempty"`
	Force       bool              `json:"force"`
	ForceBase   bool              `json:"force-base"`
	ForceUnits  bool              `json:"force-units"`
}

func refresh(flags *gnuflag.FlagSet) action {
	revision := flags.Int("revision", -1, "")
	switchTo := flags.String("switch", "", "")
	return func(c *client, args []string) error {
		app := args[0]
		var current addedCharm
		if err := c.model.call("Application.GetCharmURLOrigin", applicationGet{app, masterBranch}, &current); err != nil {
			return err
		}
		url, err := value.ParseCharmURL(current.URL)
		if err != nil {
			return err
		}
		if url.Schema == value.LocalSchema && *switchTo == "" {
			return usagef("%s has a local charm: use --switch", app)
		}
		wanted := current.Origin
		wanted.ID, wanted.Revision = "", nil
		if *revision >= 0 {
			wanted.Revision = revision
		}
		charm, err := c.addCharm(cmp.Or(*switchTo, url.Name), wanted)
		if err != nil {
			return err
		}
		if charm.URL == current.URL {
			c.remarkf("charm %q: already up-to-date", url.Name)
			return nil
		}
		return c.setCharm(app, charm)
	}
}

// setCharm takes the new charm's resources too, but for those that were uploaded.
func (c *client) setCharm(app string, charm addedCharm) error {
	meta, err := c.charmMeta(charm.URL)
	if err != nil {
		return err
	}
	resources, err := c.resources(app)
	if err != nil {
		return err
	}
	for _, r := range resources {
		if r.Origin == fromUpload {
			delete(meta.Resources, r.Name)
		}
	}
	ids, err := c.addStoreResources(app, charm, meta.Resources)
	if err != nil {
		return err
	}
	return c.model.call("Application.SetCharm", setCharm{
		Application: app,
		Generation:  masterBranch,
		CharmURL:    charm.URL,
		Origin:      charm.Origin,
		Channel:     charm.Origin.Risk,
		ResourceIDs: ids,
	}, nil)
}
