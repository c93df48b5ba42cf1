package jujucli

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// masterBranch is the branch of a model that is live.
const masterBranch = "master"

type applicationGet struct {
	Application string `json:"application"`
	Branch      string `json:"branch"`
}

// applicationSettings is the reply of Application.Get.
type applicationSettings struct {
	CharmConfig       map[string]setting `json:"config"`
	ApplicationConfig map[string]setting `json:"application-config"`
	Constraints       value.Constraints  `json:"constraints"`
	Bindings          map[string]string  `json:"endpoint-bindings"`
}

func (c *client) application(name string) (applicationSettings, error) {
	var settings applicationSettings
	err := c.model.call("Application.Get", applicationGet{name, masterBranch}, &settings)
	return settings, err
}

// A setting is an option of an application or of a model.
type setting struct {
	Value  json.RawMessage `json:"value"`
	Source string          `json:"source"`
}

// String prints a string bare, no value as nothing, and all else as it came.
func (s setting) String() string {
	var text string
	if err := json.Unmarshal(s.Value, &text); err == nil {
		return text
	}
	return string(s.Value)
}

// isLookUp tells "KEY" from "KEY=VALUE...".
func isLookUp(args []string) bool {
	return len(args) == 1 && !strings.Contains(args[0], "=")
}

// printSetting prints a key from the first of the groups that has it.
func (c *client) printSetting(key string, groups ...map[string]setting) error {
	for _, group := range groups {
		if s, ok := group[key]; ok {
			_, err := fmt.Fprintln(c.stdout, s)
			return err
		}
	}
	return fmt.Errorf("key %q not found", key)
}

func config(c *client, args []string) error {
	name, args := args[0], args[1:]
	if isLookUp(args) {
		app, err := c.application(name)
		if err != nil {
			return err
		}
		return c.printSetting(args[0], app.CharmConfig, app.ApplicationConfig)
	}
	pairs, err := parsePairs(args)
	if err != nil {
		return err
	}
	params := struct {
		Application string            `json:"application"`
		Generation  string            `json:"generation"`
		Config      map[string]string `json:"config"`
		ConfigYAML  string            `json:"config-yaml"`
	}{Application: name, Generation: masterBranch, Config: pairs}
	return c.model.callBulk("Application.SetConfigs", listOf("Args", params), nil)
}

func (c *client) modelSettings() (map[string]setting, error) {
	var result struct {
		Config map[string]setting `json:"config"`
	}
	err := c.model.call("ModelConfig.ModelGet", nil, &result)
	return result.Config, err
}
