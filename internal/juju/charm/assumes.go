package charm

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/juju/version"
)

// Assumes is what a charm needs of a model. All of it must hold. It is the same
// list in metadata.yaml and in a controller's JSON.
type Assumes []Assumption

// Assumption is one entry of Assumes: a feature, or a group of further entries.
type Assumption struct {
	// Feature is empty for a group.
	Feature string
	// Comparison is empty if any version of the feature will do.
	Comparison Comparison
	Version    version.Number

	// Group must all hold, or with AnyOf one of it must.
	Group Assumes
	AnyOf bool
}

// ComparesVersionOf reports whether any entry asks more of a feature than that it is there.
func (assumes Assumes) ComparesVersionOf(feature string) bool {
	return slices.ContainsFunc(assumes, func(a Assumption) bool {
		return (a.Feature == feature && a.Comparison != "") || a.Group.ComparesVersionOf(feature)
	})
}

// Comparison relates the version of a model's feature to the one that a charm names.
type Comparison string

// The comparisons that a charm can make.
const (
	AtLeast Comparison = ">="
	Before  Comparison = "<"
)

var (
	featureExpression = regexp.MustCompile(`^([a-z][a-z0-9-]*)(?:\s*(>=|<)\s*(\S+))?$`)
	errAssumption     = errors.New("an entry is a feature, or a map of any-of or all-of to a list")
)

// UnmarshalYAML implements yaml.Unmarshaler.
func (a *Assumes) UnmarshalYAML(unmarshal func(any) error) error {
	var entries []any
	if err := unmarshal(&entries); err != nil {
		return err
	}
	return a.parse(entries)
}

// UnmarshalJSON implements json.Unmarshaler.
func (a *Assumes) UnmarshalJSON(data []byte) error {
	var entries []any
	if err := json.Unmarshal(data, &entries); err != nil {
		return err
	}
	return a.parse(entries)
}

func (a *Assumes) parse(entries []any) (err error) {
	if *a, err = parseAssumptions(entries); err != nil {
		return fmt.Errorf("assumes: %w", err)
	}
	return nil
}

func parseAssumptions(entries []any) (Assumes, error) {
	var all Assumes
	for _, entry := range entries {
		assumption, err := parseAssumption(entry)
		if err != nil {
			return nil, err
		}
		all = append(all, assumption)
	}
	return all, nil
}

func parseAssumption(entry any) (Assumption, error) {
	switch entry := entry.(type) {
	case string:
		return parseFeature(entry)
	case map[string]any: // From JSON.
		return parseGroup(len(entry), entry["any-of"], entry["all-of"])
	case map[any]any: // From YAML.
		return parseGroup(len(entry), entry["any-of"], entry["all-of"])
	}
	return Assumption{}, errAssumption
}

func parseGroup(keys int, anyOf, allOf any) (Assumption, error) {
	members := allOf
	if anyOf != nil {
		members = anyOf
	}
	entries, isList := members.([]any)
	if keys != 1 || !isList {
		return Assumption{}, errAssumption
	}
	group, err := parseAssumptions(entries)
	return Assumption{Group: group, AnyOf: anyOf != nil}, err
}

func parseFeature(text string) (Assumption, error) {
	parts := featureExpression.FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil {
		return Assumption{}, fmt.Errorf("%.80q is not FEATURE, FEATURE >= VERSION or FEATURE < VERSION", text)
	}
	a := Assumption{Feature: parts[1], Comparison: Comparison(parts[2])}
	if a.Comparison == "" {
		return a, nil
	}
	var err error
	a.Version, err = version.ParseLoose(parts[3])
	return a, err
}

// String returns the assumption in words, such as "(juju < 3.0.0 or k8s-api)".
func (a Assumption) String() string {
	if a.Comparison != "" {
		return fmt.Sprintf("%s %s %s", a.Feature, a.Comparison, a.Version)
	}
	if a.Feature != "" {
		return a.Feature
	}
	members := make([]string, len(a.Group))
	for i, member := range a.Group {
		members[i] = member.String()
	}
	if a.AnyOf {
		return "(" + strings.Join(members, " or ") + ")"
	}
	return "(" + strings.Join(members, " and ") + ")"
}
