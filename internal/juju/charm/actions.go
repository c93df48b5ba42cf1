package charm

import (
	"fmt"
	"io"
)

// Actions holds the parameters of each action that a charm declares, as an object.
type Actions map[string]ParamSchema

// ParamSchema is the part of a JSON schema that Bundler checks a value against. The zero
// ParamSchema allows anything.
type ParamSchema struct {
	// Types are JSON's own, such as "string" or "integer".
	Types []string
	// Enum lists the scalars that are allowed.
	Enum []string
	// Properties and Required are for an object, and Items for an array.
	Properties map[string]ParamSchema
	Required   []string
	Items      *ParamSchema
}

// ReadActions reads an actions.yaml.
func ReadActions(r io.Reader) (Actions, error) {
	var doc map[string]struct {
		Params   any `yaml:"params"`
		Required any `yaml:"required"`
	}
	if err := decodeYAML(r, &doc); err != nil {
		return nil, err
	}
	actions := Actions{}
	for name, action := range doc {
		actions[name] = NewParamSchema(map[string]any{"type": "object", "properties": action.Params, "required": action.Required})
	}
	return actions, nil
}

// NewParamSchema reads decoded JSON or YAML. Charms write schemas by hand, so what has
// another shape than it should is left for the controller to judge.
func NewParamSchema(decoded any) ParamSchema {
	keys := entriesOf(decoded)
	s := ParamSchema{Types: scalarsOf(keys["type"]), Enum: scalarsOf(keys["enum"])}
	if required, isList := keys["required"].([]any); isList {
		s.Required = scalarsOf(required)
	}
	if properties := entriesOf(keys["properties"]); len(properties) > 0 {
		s.Properties = map[string]ParamSchema{}
		for name, property := range properties {
			s.Properties[name] = NewParamSchema(property)
		}
	}
	if items := entriesOf(keys["items"]); len(items) > 0 {
		s.Items = new(NewParamSchema(items))
	}
	return s
}

// entriesOf returns nil for anything but a mapping.
func entriesOf(decoded any) map[string]any {
	fromYAML, isYAML := decoded.(map[any]any)
	if !isYAML {
		fromJSON, _ := decoded.(map[string]any)
		return fromJSON
	}
	entries := map[string]any{}
	for key, value := range fromYAML {
		entries[fmt.Sprint(key)] = value
	}
	return entries
}

// scalarsOf spells the items of a list, or one scalar.
func scalarsOf(decoded any) []string {
	if text, isText := decoded.(string); isText {
		return []string{text}
	}
	var scalars []string
	list, _ := decoded.([]any)
	for _, item := range list {
		scalars = append(scalars, fmt.Sprint(item))
	}
	return scalars
}
