package jujucli

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/juju/gnuflag"
)

func modelConfig(flags *gnuflag.FlagSet) action {
	output := formatFlag(flags, formatTabular, formatYAML, formatJSON)
	reset := flags.String("reset", "", "")
	return func(c *client, args []string) error {
		switch {
		case *reset != "" && isLookUp(args):
			return usagef("cannot use --reset flag and get value simultaneously")
		case *reset == "" && (len(args) == 0 || isLookUp(args)):
			return c.showModelConfig(output, optional(args, 0))
		}
		pairs, err := parsePairs(args)
		if err != nil {
			return err
		}
		if *reset != "" {
			if err := c.model.call("ModelConfig.ModelUnset", map[string]any{"keys": strings.Split(*reset, ",")}, nil); err != nil || len(pairs) == 0 {
				return err
			}
		}
		// Juju's client sends every value as text.
		return c.model.call("ModelConfig.ModelSet", map[string]any{"config": pairs}, nil)
	}
}

// showModelConfig prints one setting or, with no key, all but those that identify the model.
// Unlike Juju, it prints one of those if it is asked for.
func (c *client) showModelConfig(output *format, key string) error {
	settings, err := c.modelSettings()
	if err != nil {
		return err
	}
	switch one, found := settings[key]; {
	case key == "":
		delete(settings, "name")
		delete(settings, "type")
		delete(settings, "uuid")
	case !found || output.name == formatTabular:
		return c.printSetting(key, settings)
	default:
		settings = map[string]setting{key: one}
	}
	switch output.name {
	case formatYAML:
		return output.write(c.stdout, settings)
	case formatJSON:
		// Juju's JSON has capitals, which its YAML has not.
		type shown struct {
			Value  json.RawMessage
			Source string
		}
		return output.write(c.stdout, mapValues(settings, func(s setting) shown { return shown(s) }))
	}
	t := table{{"Attribute", "From", "Value"}}
	for _, name := range sortedKeys(settings) {
		text := settings[name].String()
		if text == "" || strings.Contains(text, "\n") {
			text = fmt.Sprintf("%q", text)
		}
		t.add(name, settings[name].Source, text)
	}
	return writeTables(c.stdout, t)
}
