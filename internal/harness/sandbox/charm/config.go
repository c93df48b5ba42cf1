package charm

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"

	"gopkg.in/yaml.v2"
)

// Config holds a charm's options, by name.
type Config map[string]Option

// Option is one of a charm's options. Its values are of type string, int64,
// float64 or bool.
type Option struct {
	// Type is "string", "int", "float", "boolean" or "secret".
	Type        string
	Description string
	// Default is nil if the option has none.
	Default any
}

// ParseConfig reads and checks the text of a config.yaml.
func ParseConfig(text string) (Config, error) {
	var doc struct {
		Options Config
	}
	var keys map[string]any
	if err := errors.Join(yaml.Unmarshal([]byte(text), &doc), yaml.Unmarshal([]byte(text), &keys)); err != nil {
		return nil, fmt.Errorf("invalid config: %w", err)
	}
	if _, ok := keys["options"]; !ok {
		return nil, errors.New("invalid config: empty configuration")
	}
	for name, option := range doc.Options {
		option.Type = cmp.Or(option.Type, "string")
		doc.Options[name] = option
		switch option.Type {
		case "string", "int", "float", "boolean", "secret":
		default:
			return nil, fmt.Errorf("invalid config: option %q has unknown type %q", name, option.Type)
		}
		var err error
		if option.Default, err = doc.Options.Coerce(name, option.Default); err != nil {
			return nil, fmt.Errorf("invalid config default: %w", err)
		}
		doc.Options[name] = option
	}
	return doc.Options, nil
}

var secretPattern = regexp.MustCompile(`^(secret:(//[0-9a-f-]{36}/)?[0-9a-v]{20})?$`)

// Parse reads a string by the type of the option that it is for.
func (c Config) Parse(name, text string) (any, error) {
	option, ok := c[name]
	if !ok {
		return nil, fmt.Errorf("unknown option %q", name)
	}
	var v any = text
	var err error
	switch option.Type {
	case "int":
		v, err = strconv.ParseInt(text, 10, 64)
	case "float":
		v, err = strconv.ParseFloat(text, 64)
	case "boolean":
		v, err = strconv.ParseBool(text)
	}
	if err != nil {
		return nil, option.mismatch(name, text)
	}
	return c.Coerce(name, v)
}

// Coerce checks a value decoded from YAML against its option's type, and widens
// numbers to that type. Nil, which unsets an option, stays nil.
func (c Config) Coerce(name string, v any) (any, error) {
	option, ok := c[name]
	if !ok {
		return nil, fmt.Errorf("unknown option %q", name)
	}
	if n, isInt := v.(int); isInt {
		v = int64(n)
	}
	if n, isInt := v.(int64); isInt && option.Type == "float" {
		v = float64(n)
	}
	if !option.accepts(v) {
		return nil, option.mismatch(name, v)
	}
	return v, nil
}

func (o Option) accepts(v any) bool {
	switch v := v.(type) {
	case string:
		return o.Type == "string" || o.Type == "secret" && secretPattern.MatchString(v)
	case int64:
		return o.Type == "int"
	case float64:
		// JSON could not carry these back to a client.
		return o.Type == "float" && !math.IsNaN(v) && !math.IsInf(v, 0)
	case bool:
		return o.Type == "boolean"
	}
	return v == nil
}

func (o Option) mismatch(name string, v any) error {
	return fmt.Errorf("option %q expected %s, got %#v", name, o.Type, v)
}
