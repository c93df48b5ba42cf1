package yamltree

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"gopkg.in/yaml.v3"

	"github.com/juju-bundler/juju-bundler/internal/diag"
)

// Decode stores a JSON file, or the first document of a YAML file, in value. It
// reads the same encodings as a Parser. Text that is not YAML is a problem, and any
// other fault is an error that starts with name.
//
// JSON is matched to a struct by its json tags and YAML by its yaml tags, so a
// type that may come as either needs both.
func Decode(name string, data []byte, value any) (diag.List, error) {
	text, err := toUTF8(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if isJSON(text) {
		return nil, unmarshalJSON(name, text, value)
	}
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		return diag.List{syntaxProblem(name, text, nil, err)}, nil
	}
	if err := document.Decode(value); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return nil, nil
}

// DecodeJSON is Decode for a file that may only be JSON.
func DecodeJSON(name string, data []byte, value any) error {
	text, err := toUTF8(data)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return unmarshalJSON(name, text, value)
}

// unmarshalJSON gives its errors a line, and leaves Go's types out of them.
func unmarshalJSON(name string, text []byte, value any) error {
	err := json.Unmarshal(text, value)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("%s:%d: %w", name, countLines(text[:syntax.Offset]), err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s: %s cannot be a JSON %s", name, cmp.Or(mismatch.Field, "the file"), mismatch.Value)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}
