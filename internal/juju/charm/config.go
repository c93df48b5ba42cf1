package charm

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
)

// Config is the options that a charm declares in config.yaml.
type Config struct {
	Options map[string]Option
}

// Option is one setting of a charm.
type Option struct {
	// Type is "string", "int", "float", "boolean" or "secret".
	Type string
}

// NewConfig returns the Config of a charm that has no options.
func NewConfig() *Config {
	return &Config{Options: map[string]Option{}}
}

type configYAML struct {
	Options map[string]optionYAML `yaml:"options"`
	// hasOptions tells "options:" with no value, which Juju takes, from no such key.
	hasOptions bool
}

func (doc *configYAML) UnmarshalYAML(unmarshal func(any) error) error {
	var keys map[string]any
	if err := unmarshal(&keys); err != nil {
		return err
	}
	_, doc.hasOptions = keys["options"]
	type plain configYAML
	return unmarshal((*plain)(doc))
}

type optionYAML struct {
	Type    string `yaml:"type"`
	Default any    `yaml:"default"`
}

// ReadConfig reads a config.yaml.
func ReadConfig(r io.Reader) (*Config, error) {
	var doc configYAML
	if err := decodeYAML(r, &doc); err != nil {
		return nil, err
	}
	if !doc.hasOptions {
		return nil, errors.New(`it has no "options"`)
	}
	if len(doc.Options) == 0 {
		return NewConfig(), nil
	}
	options, err := convertEach("option", doc.Options, optionYAML.option)
	if err != nil {
		return nil, err
	}
	return &Config{Options: options}, nil
}

func (doc optionYAML) option(string) (Option, error) {
	option := Option{Type: cmp.Or(doc.Type, "string")}
	// Juju takes a number or a boolean in quotes, but wants quotes on a string that looks like one.
	text := fmt.Sprint(doc.Default)
	var fits bool
	switch option.Type {
	case "string", "secret":
		_, fits = doc.Default.(string)
	case "int":
		_, err := strconv.ParseInt(text, 0, 64)
		fits = err == nil
	case "float":
		_, err := strconv.ParseFloat(text, 64)
		fits = err == nil
	case "boolean":
		_, err := strconv.ParseBool(text)
		fits = err == nil
	default:
		return Option{}, fmt.Errorf("the type is string, int, float, boolean or secret, not %.80q", option.Type)
	}
	if doc.Default != nil && !fits {
		return Option{}, fmt.Errorf("its default is not of type %s", option.Type)
	}
	return option, nil
}
