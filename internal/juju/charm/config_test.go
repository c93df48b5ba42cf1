package charm_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
)

const everyOption = `options:
  motd: {description: A greeting.}
  since: {type: string, default: 2024-01-01}
  port: {type: int, default: "0x50"}
  ratio: {type: float, default: 1}
  y: {type: boolean, default: yes}
  key: {type: secret, default: }
`

var optionTypes = []string{"string", "int", "float", "boolean", "secret"}

func readConfig(text string) (*charm.Config, error) { return charm.ReadConfig(strings.NewReader(text)) }

func TestConfigGivesEachOptionItsType(t *testing.T) {
	for text, want := range map[string]map[string]charm.Option{
		"options:":    {},
		"options: {}": {},
		everyOption: {
			"motd": {Type: "string"}, "since": {Type: "string"}, "port": {Type: "int"},
			"ratio": {Type: "float"}, "y": {Type: "boolean"}, "key": {Type: "secret"},
		},
	} {
		got, err := readConfig(text)
		checkParsed(t, text, got, err, &charm.Config{Options: want})
	}
	for text, want := range map[string]string{
		"":                           `it has no "options"`,
		"{}":                         `it has no "options"`,
		"options: [a]":               "line 1: expected a map",
		"options: {a: {type: bool}}": `option "a": the type is`,
		"options: {a: {default: 1}}": "its default is not of type string",
		"options: {a: {type: int, default: 1.5}}":      "its default is not of type int",
		"options: {a: {type: float, default: true}}":   "its default is not of type float",
		"options: {a: {type: boolean, default: sure}}": "its default is not of type boolean",
	} {
		_, err := readConfig(text)
		checkRefused(t, text, err, want)
	}
}

func TestAnyConfigReadsBack(t *testing.T) {
	for r := range trials() {
		defaults := object{"string": pick(r, "", "no", "null", "1.10"), "int": r.Int64(), "float": r.NormFloat64(), "boolean": pick(r, true, false)}
		want, written := charm.NewConfig(), object{}
		for range r.IntN(5) {
			name, kind := pick(r, "n", "on", "a-b", fmt.Sprint(r.IntN(99))), pick(r, optionTypes...)
			want.Options[name], written[name] = charm.Option{Type: kind}, object{"type": kind, "default": defaults[kind]}
		}
		text := marshalYAML(t, object{"options": written})
		got, err := readConfig(text)
		checkParsed(t, text, got, err, want)
	}
}

func FuzzReadConfig(f *testing.F) {
	f.Add(everyOption)
	f.Fuzz(func(t *testing.T, text string) {
		config, err := readConfig(text)
		if err != nil {
			return
		}
		for name, option := range config.Options {
			if !slices.Contains(optionTypes, option.Type) {
				t.Errorf("%q: option %q has type %q", text, name, option.Type)
			}
		}
	})
}
