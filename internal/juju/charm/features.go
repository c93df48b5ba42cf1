package charm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/juju/version"
)

// KubernetesAPI names the feature whose version is the cluster's.
const KubernetesAPI = "k8s-api"

// Feature is something that a model offers to charms, such as "juju" or "k8s-api".
type Feature struct {
	Name string
	// Version is zero if it is not known, and then it passes any comparison.
	Version version.Number
}

func (f Feature) String() string {
	if f.Version == version.Zero {
		return f.Name
	}
	return f.Name + " " + f.Version.String()
}

// FeatureSet is all that a model offers. The zero value is empty.
type FeatureSet struct {
	features []Feature
}

// Add puts a feature in the set.
func (s *FeatureSet) Add(feature Feature) {
	s.features = append(s.features, feature)
}

// Satisfies returns an error that names each assumption which does not hold.
func (s *FeatureSet) Satisfies(assumes Assumes) error {
	var unmet []string
	for _, a := range assumes {
		if !s.meets(a) {
			unmet = append(unmet, a.String())
		}
	}
	if len(unmet) == 0 {
		return nil
	}
	offered := make([]string, len(s.features))
	for i, feature := range s.features {
		offered[i] = feature.String()
	}
	return fmt.Errorf("the charm assumes %s, and the model has %s", strings.Join(unmet, " and "), strings.Join(offered, " and "))
}

func (s *FeatureSet) meets(a Assumption) bool {
	switch {
	case a.Feature != "":
		return slices.ContainsFunc(s.features, a.isMetBy)
	case a.AnyOf:
		return len(a.Group) == 0 || slices.ContainsFunc(a.Group, s.meets)
	}
	for _, member := range a.Group {
		if !s.meets(member) {
			return false
		}
	}
	return true
}

func (a Assumption) isMetBy(f Feature) bool {
	switch {
	case f.Name != a.Feature:
		return false
	case f.Version == version.Zero || a.Comparison == "":
		return true
	case a.Comparison == AtLeast:
		return f.Version.Compare(a.Version) >= 0
	}
	return f.Version.Compare(a.Version) < 0
}
