package charm

import (
	"errors"
	"fmt"
	"maps"
	"regexp"

	"gopkg.in/yaml.v2"
)

// Actions holds a charm's actions, by name.
type Actions map[string]Action

// Action is something that a client can ask a unit to do.
type Action struct {
	Description    string
	Parallel       bool
	ExecutionGroup string
	// Schema describes its parameters.
	Schema Schema
}

var actionName = regexp.MustCompile(`^[a-z0-9]([a-z0-9-]*[a-z0-9])?$`)

// ParseActions reads the text of an actions.yaml.
func ParseActions(text string) (Actions, error) {
	var declared map[string]map[string]any
	if err := yaml.Unmarshal([]byte(text), &declared); err != nil {
		return nil, err
	}
	actions := Actions{}
	for name, fields := range declared {
		if !actionName.MatchString(name) {
			return nil, fmt.Errorf("bad action name %s", name)
		}
		action := Action{Description: "No description", Schema: Schema{"type": "object", "title": name, "properties": map[string]any{}}}
		for key, v := range fields {
			if err := action.set(key, v); err != nil {
				return nil, err
			}
		}
		action.Schema["description"] = action.Description
		actions[name] = action
	}
	return actions, nil
}

// set takes one key of an action. Its params are the schema's properties, and a key that
// Juju has no use for, such as required or additionalProperties, goes into the schema as
// it is. Read in Juju's source, and borne out by a recorded reply.
func (a *Action) set(key string, given any) error {
	v, err := JSONValue(given)
	if err != nil {
		return err
	}
	ok := true
	switch key {
	case "description":
		a.Description, ok = v.(string)
	case "parallel":
		a.Parallel, ok = v.(bool)
	case "execution-group":
		a.ExecutionGroup, ok = v.(string)
	case "params":
		a.Schema["properties"], ok = v.(map[string]any)
	case "required":
		a.Schema[key], ok = v.([]any)
	default:
		a.Schema[key] = v
	}
	if !ok {
		return fmt.Errorf("value for schema key %q has the wrong type", key)
	}
	return nil
}

// Closed returns the actions with no parameters allowed but those declared, except where
// the charm says otherwise.
func (actions Actions) Closed() Actions {
	closed := Actions{}
	for name, action := range actions {
		schema := Schema{"additionalProperties": false}
		maps.Copy(schema, action.Schema)
		action.Schema = schema
		closed[name] = action
	}
	return closed
}

// JSONValue gives a value that was decoded from YAML the types that it would have from JSON.
func JSONValue(v any) (_ any, err error) {
	switch v := v.(type) {
	case int:
		return float64(v), nil
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			if list[i], err = JSONValue(item); err != nil {
				return nil, err
			}
		}
		return list, nil
	case map[any]any:
		object := map[string]any{}
		for key, item := range v {
			name, ok := key.(string)
			if !ok {
				return nil, errors.New("map keyed with non-string value")
			}
			if object[name], err = JSONValue(item); err != nil {
				return nil, err
			}
		}
		return object, nil
	}
	return v, nil
}
