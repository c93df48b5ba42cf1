package charm

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// Assumes lists what a charm needs of a model. Its JSON is the form on the wire.
type Assumes []Assumption

// Assumption is a feature or, if Feature is empty, a group of assumptions.
type Assumption struct {
	Feature string
	// Operator is ">=" or "<", or "" if any version will do.
	Operator string
	Version  value.Version

	AnyOf, AllOf Assumes

	text string // A feature as the charm wrote it.
}

// Features holds what a model offers. A nil version is one that is not known.
type Features map[string]*value.Version

// assumptionGroup is the form of a group in both YAML and JSON.
type assumptionGroup struct {
	AnyOf Assumes `yaml:"any-of" json:"any-of,omitempty"`
	AllOf Assumes `yaml:"all-of" json:"all-of,omitempty"`
}

var featurePattern = regexp.MustCompile(`^\s*([a-z][a-z0-9-]*)\s*(?:(>=|<)\s*(\S+)\s*)?$`)

// UnmarshalYAML reads FEATURE, FEATURE >= V, FEATURE < V, or a group.
func (a *Assumption) UnmarshalYAML(unmarshal func(any) error) (err error) {
	if unmarshal(&a.text) != nil {
		var group assumptionGroup
		if err := unmarshal(&group); err != nil {
			return err
		}
		if (group.AnyOf == nil) == (group.AllOf == nil) {
			return errors.New(`an "assumes" group needs one of "any-of" and "all-of"`)
		}
		a.AnyOf, a.AllOf = group.AnyOf, group.AllOf
		return nil
	}
	m := featurePattern.FindStringSubmatch(a.text)
	if m == nil {
		return fmt.Errorf("assumption %q not valid", a.text)
	}
	a.Feature, a.Operator = m[1], m[2]
	if a.Operator != "" {
		a.Version, err = value.ParseLooseVersion(m[3])
	}
	return err
}

// MarshalJSON writes the assumption as the charm did.
func (a Assumption) MarshalJSON() ([]byte, error) {
	if a.Feature != "" {
		return json.Marshal(a.text)
	}
	return json.Marshal(assumptionGroup{AnyOf: a.AnyOf, AllOf: a.AllOf})
}

// Check reports the first assumption that does not hold.
func (all Assumes) Check(features Features) error {
	for _, a := range all {
		if err := a.check(features); err != nil {
			return err
		}
	}
	return nil
}

func (a Assumption) check(features Features) error {
	if len(a.AnyOf) > 0 {
		if slices.ContainsFunc(a.AnyOf, func(option Assumption) bool { return option.check(features) == nil }) {
			return nil
		}
		return fmt.Errorf("charm requires at least one of several features, and %w", a.AnyOf.Check(features))
	}
	if a.Feature == "" {
		return a.AllOf.Check(features)
	}
	version, ok := features[a.Feature]
	if !ok {
		return fmt.Errorf("charm requires feature %q but model does not support it", a.Feature)
	}
	if version == nil || a.Operator == "" {
		return nil
	}
	if older := version.Compare(a.Version) < 0; older != (a.Operator == "<") {
		return fmt.Errorf("charm requires feature %q (version %s %s) but model currently supports version %s", a.Feature, a.Operator, a.Version, version)
	}
	return nil
}
