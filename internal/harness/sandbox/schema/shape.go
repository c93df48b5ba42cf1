package schema

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A shape is the little of JSON Schema that Juju uses.
type shape struct {
	Ref        string            `json:"$ref"`
	Type       string            `json:"type"`
	Format     string            `json:"format"`
	Items      *shape            `json:"items"`
	Properties map[string]*shape `json:"properties"`
	Required   []string          `json:"required"`
	// Patterns makes an object a map. Its only key is anyKey.
	Patterns map[string]*shape `json:"patternProperties"`
	// Open is how Juju describes Go's interface{}, which takes any value at all.
	Open bool `json:"additionalProperties"`
}

const anyKey = ".*"

var (
	anything    = &shape{Open: true}
	emptyStruct = &shape{Type: "object"}
	integer     = &shape{Type: "integer"}
	text        = &shape{Type: "string"}

	// The schemas do not describe the envelope. Its "id" picks a watcher.
	envelope = &shape{
		Type: "object",
		Properties: map[string]*shape{
			"request-id": integer, "type": text, "version": integer, "id": text, "request": text, "params": anything,
		},
		Required: []string{"request-id", "type", "version", "request"},
	}
)

func listOf(item *shape) *shape { return &shape{Type: "array", Items: item} }

func mapOf(value *shape) *shape {
	return &shape{Type: "object", Patterns: map[string]*shape{anyKey: value}}
}

// nullable reports whether Go may hold the value in something that can be nil.
func (s *shape) nullable() bool {
	return s.Ref != "" || s.Type == "array" || s.Patterns != nil || s.Format != ""
}

// definitions holds the named shapes of one facade.
type definitions map[string]*shape

func (s *shape) refName() string { return strings.TrimPrefix(s.Ref, "#/definitions/") }

func (defs definitions) checkJSON(s *shape, data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber() // A float64 cannot hold every integer.
	var v any
	if err := decoder.Decode(&v); err != nil {
		return err
	}
	return defs.check(s, v)
}

func (defs definitions) check(s *shape, v any) error {
	if s.Ref != "" {
		name := s.refName()
		if s = defs[name]; s == nil {
			return fmt.Errorf("the schema does not define %s", name)
		}
	}
	switch {
	case s.Open:
		return nil
	case s.Type == "number" && typeOf(v) == "integer":
		return nil
	case s.Type != typeOf(v):
		return fmt.Errorf("got %s, want %s", typeOf(v), s.Type)
	}
	switch v := v.(type) {
	case string:
		return checkFormat(s.Format, v)
	case []any:
		return defs.checkList(s, v)
	case map[string]any:
		return defs.checkObject(s, v)
	}
	return nil
}

// checkWritten checks a value that Go writes even when it is nil.
func (defs definitions) checkWritten(s *shape, v any) error {
	if v == nil && s.nullable() {
		return nil
	}
	return defs.check(s, v)
}

func (defs definitions) checkList(s *shape, list []any) error {
	for i, item := range list {
		if err := defs.checkWritten(s.Items, item); err != nil {
			return fmt.Errorf("item %d: %w", i, err)
		}
	}
	return nil
}

func (defs definitions) checkObject(s *shape, object map[string]any) error {
	for _, name := range slices.Sorted(maps.Keys(object)) {
		if err := defs.checkMember(s, name, object[name]); err != nil {
			return fmt.Errorf("%q: %w", name, err)
		}
	}
	for _, name := range s.Required {
		if _, ok := object[name]; !ok {
			return fmt.Errorf("%q: required field is missing", name)
		}
	}
	return nil
}

func (defs definitions) checkMember(s *shape, name string, v any) error {
	property, known := s.Properties[name]
	switch {
	case s.Patterns != nil:
		return defs.checkWritten(s.Patterns[anyKey], v)
	case !known:
		return s.unknownField(name)
	case slices.Contains(s.Required, name):
		return defs.checkWritten(property, v)
	}
	return defs.check(property, v)
}

func (s *shape) unknownField(name string) error {
	for known := range s.Properties {
		if strings.EqualFold(known, name) {
			return fmt.Errorf("wrong case, want %q", known)
		}
	}
	return errors.New("unknown field")
}

func checkFormat(format, s string) (err error) {
	switch format {
	case "date-time":
		_, err = time.Parse(time.RFC3339Nano, s)
	case base64Format:
		_, err = base64.StdEncoding.DecodeString(s)
	}
	return err
}

// typeOf names a decoded value's type as a schema does.
func typeOf(v any) string {
	switch v := v.(type) {
	case bool:
		return "boolean"
	case string:
		return "string"
	case []any:
		return "array"
	case map[string]any:
		return "object"
	case json.Number:
		_, signedErr := v.Int64()
		_, unsignedErr := strconv.ParseUint(v.String(), 10, 64)
		if signedErr == nil || unsignedErr == nil {
			return "integer"
		}
		return "number"
	}
	return "null"
}
