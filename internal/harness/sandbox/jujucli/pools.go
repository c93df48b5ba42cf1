package jujucli

import (
	"fmt"
	"strings"

	"github.com/juju/gnuflag"
)

// A pool is as it is on the wire.
type pool struct {
	Name       string         `json:"name"`
	Provider   string         `json:"provider"`
	Attributes map[string]any `json:"attrs"`
}

func createPool(c *client, args []string) error {
	return c.sendPool("Storage.CreatePool", args[0], args[1], args[2:])
}

func updatePool(c *client, args []string) error {
	return c.sendPool("Storage.UpdatePool", args[0], "", args[1:])
}

// sendPool sends each attribute as text, as Juju's client does.
func (c *client) sendPool(method, name, provider string, args []string) error {
	pairs, err := parsePairs(args)
	if err != nil {
		return err
	}
	attributes := mapValues(pairs, func(text string) any { return text })
	return c.model.callBulk(method, listOf("pools", pool{name, provider, attributes}), nil)
}

func removePool(c *client, args []string) error {
	return c.model.callBulk("Storage.RemovePool", listOf("pools", map[string]string{"name": args[0]}), nil)
}

func listPools(flags *gnuflag.FlagSet) action {
	type shown struct {
		Provider   string         `json:"provider"`
		Attributes map[string]any `json:"attrs,omitempty"`
	}
	output := formatFlag(flags, formatTabular, formatYAML, formatJSON)
	return func(c *client, _ []string) error {
		var found struct {
			Pools []pool `json:"storage-pools"`
		}
		if err := c.model.callBulk("Storage.ListPools", listOf("filters", struct{}{}), &found); err != nil {
			return err
		}
		// As in Juju, a provider hides a pool of its name, since it is listed later.
		pools := map[string]shown{}
		for _, p := range found.Pools {
			pools[p.Name] = shown{p.Provider, p.Attributes}
		}
		if output.name != formatTabular {
			return output.write(c.stdout, pools)
		}
		t := table{{"Name", "Provider", "Attributes"}}
		for _, name := range sortedKeys(pools) {
			var pairs []string
			for _, key := range sortedKeys(pools[name].Attributes) {
				pairs = append(pairs, fmt.Sprintf("%s=%v", key, pools[name].Attributes[key]))
			}
			t.add(name, pools[name].Provider, strings.Join(pairs, " "))
		}
		return writeTables(c.stdout, t)
	}
}
