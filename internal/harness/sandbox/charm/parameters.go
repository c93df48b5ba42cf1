package charm

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// Parameters are those of one run of an action, as they are decoded from JSON.
type Parameters map[string]any

// String returns compact JSON with sorted keys.
func (p Parameters) String() string {
	if len(p) == 0 {
		return "{}"
	}
	return compact(map[string]any(p))
}

func compact(v any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v) // It has only JSON's types.
	return strings.TrimSpace(text.String())
}

// Schema is a JSON schema. These keywords are obeyed: type, enum, pattern, minimum,
// maximum, items, properties, required, additionalProperties as a boolean, and default.
type Schema map[string]any

// Check lists all that is wrong with parameters. Each complaint repeats the value that it
// is about. The words were read in Juju's tests and in its library for schemas, and their
// order is assumed.
func (s Schema) Check(p Parameters) error {
	given := map[string]any{}
	maps.Copy(given, p)
	if complaints := s.complaints("(root)", given); len(complaints) > 0 {
		return fmt.Errorf("validation failed: %s", strings.Join(complaints, "; "))
	}
	return nil
}

func (s Schema) complaints(path string, v any) (all []string) {
	for _, fault := range s.faults(v) {
		all = append(all, fmt.Sprintf("%s : %s, given %s", path, fault, compact(v)))
	}
	switch v := v.(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			all = append(all, s.child("properties").child(name).complaints(path+"."+name, v[name])...)
		}
	case []any:
		for i, item := range v {
			all = append(all, s.child("items").complaints(fmt.Sprintf("%s.%d", path, i), item)...)
		}
	}
	return all
}

// child returns nil, which allows anything, if the key holds no object.
func (s Schema) child(key string) Schema {
	child, _ := s[key].(map[string]any)
	return child
}

// words reads a keyword that holds one string, or a list of them.
func (s Schema) words(key string) (words []string) {
	switch v := s[key].(type) {
	case string:
		return []string{v}
	case []any:
		for _, item := range v {
			words = append(words, fmt.Sprint(item))
		}
	}
	return words
}

// faults says what is wrong with a value, but not with the values inside it.
func (s Schema) faults(v any) (faults []string) {
	if types := s.words("type"); len(types) > 0 && !slices.ContainsFunc(types, func(t string) bool { return hasType(v, t) }) {
		return []string{"must be of type " + strings.Join(types, ",")}
	}
	if choices, ok := s["enum"].([]any); ok && !slices.ContainsFunc(choices, func(c any) bool { return reflect.DeepEqual(c, v) }) {
		faults = append(faults, "must match one of the enum values "+compact(choices))
	}
	switch v := v.(type) {
	case string:
		pattern, _ := s["pattern"].(string)
		if matches, err := regexp.MatchString(pattern, v); err == nil && !matches {
			faults = append(faults, fmt.Sprintf("does not match pattern '%s'", pattern))
		}
	case float64:
		if least, ok := s["minimum"].(float64); ok && v < least {
			faults = append(faults, "must be greater than "+compact(least))
		}
		if most, ok := s["maximum"].(float64); ok && v > most {
			faults = append(faults, "must be lower than "+compact(most))
		}
	case map[string]any:
		faults = append(faults, s.propertyFaults(v)...)
	}
	return faults
}

func (s Schema) propertyFaults(object map[string]any) (faults []string) {
	for _, name := range s.words("required") {
		if _, given := object[name]; !given {
			faults = append(faults, fmt.Sprintf("%q property is missing and required", name))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		if _, declared := s.child("properties")[name]; !declared && s["additionalProperties"] == false {
			faults = append(faults, fmt.Sprintf("additional property %q is not allowed", name))
		}
	}
	return faults
}

func hasType(v any, name string) bool {
	switch v := v.(type) {
	case string:
		return name == "string"
	case bool:
		return name == "boolean"
	case float64:
		return name == "number" || name == "integer" && v == math.Trunc(v)
	case []any:
		return name == "array"
	case map[string]any:
		return name == "object"
	}
	return name == "null"
}

// WithDefaults returns a copy of the parameters, with the default of each that is absent.
func (s Schema) WithDefaults(p Parameters) Parameters {
	filled := Parameters{}
	maps.Copy(filled, p)
	for name := range s.child("properties") {
		property := s.child("properties").child(name)
		v, given := p[name]
		if fallback, ok := property["default"]; ok && !given {
			filled[name] = fallback
			continue
		}
		if object, ok := v.(map[string]any); ok || !given {
			if inner := property.WithDefaults(object); len(inner) > 0 {
				filled[name] = map[string]any(inner)
			}
		}
	}
	return filled
}
