package charm_test

import (
	"encoding/json"
	"math/rand/v2"
	"testing"

	"gopkg.in/yaml.v2"

	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/juju/version"
)

const eitherSeries = `[{"any-of": [{"all-of": ["juju >= 2.9.44", "juju<3"]}, "juju >= 3.4"]}]`

// assumesDecoders both take JSON, which is YAML too.
var assumesDecoders = []func([]byte, any) error{json.Unmarshal, yaml.Unmarshal}

func featuresOf(juju string, kubernetes bool) *charm.FeatureSet {
	var set charm.FeatureSet
	feature := charm.Feature{Name: "juju"}
	if juju != "" {
		feature.Version = version.MustParse(juju)
	}
	set.Add(feature)
	if kubernetes {
		set.Add(charm.Feature{Name: "k8s-api"})
	}
	return &set
}

func TestUnmetAssumptionIsNamed(t *testing.T) {
	for _, c := range []struct {
		assumes  string
		features *charm.FeatureSet
		unmet    string
	}{
		{`null`, featuresOf("3.6.11", false), ""},
		{`["juju >= 3.6.11", "k8s-api >= 1.30"]`, featuresOf("3.6.11", true), ""},
		{`["juju >= 9"]`, featuresOf("", false), ""},
		{eitherSeries, featuresOf("2.9.52", false), ""},
		{eitherSeries, featuresOf("3.4.0", false), ""},
		{eitherSeries, featuresOf("3.1.8", false), "the charm assumes ((juju >= 2.9.44 and juju < 3.0.0) or juju >= 3.4.0), and the model has juju 3.1.8"},
		{`["juju >= 4"]`, featuresOf("4.0-beta7", true), "the charm assumes juju >= 4.0.0, and the model has juju 4.0-beta7 and k8s-api"},
		{`["juju < 3.6", "juju", "k8s-api"]`, featuresOf("3.6.0", false), "the charm assumes juju < 3.6.0 and k8s-api, and the model has juju 3.6.0"},
	} {
		for _, decode := range assumesDecoders {
			var assumes charm.Assumes
			if err := decode([]byte(c.assumes), &assumes); err != nil {
				t.Fatalf("%s: %v", c.assumes, err)
			}
			if err := c.features.Satisfies(assumes); c.unmet != "" {
				checkRefused(t, c.assumes, err, c.unmet)
			} else if err != nil {
				t.Errorf("%s: %v", c.assumes, err)
			}
		}
	}
}

func TestFaultyAssumesNamesItsFault(t *testing.T) {
	for text, want := range map[string]string{
		`["juju > 3"]`:                   `assumes: "juju > 3" is not FEATURE`,
		`["juju >= 3."]`:                 "is not a version",
		`[3]`:                            "an entry is a feature",
		`[{"one-of": ["juju"]}]`:         "an entry is a feature",
		`[{"any-of": "juju"}]`:           "an entry is a feature",
		`[{"any-of": [], "all-of": []}]`: "an entry is a feature",
		`[{"all-of": [null]}]`:           "an entry is a feature",
	} {
		for _, decode := range assumesDecoders {
			checkRefused(t, text, decode([]byte(text), new(charm.Assumes)), want)
		}
	}
}

func randomAssumes(r *rand.Rand, depth int) charm.Assumes {
	var all charm.Assumes
	for range r.IntN(4) {
		a := charm.Assumption{Feature: pick(r, "juju", "k8s-api"), Comparison: pick(r, "", charm.AtLeast, charm.Before)}
		if a.Comparison != "" {
			a.Version = version.Number{Major: r.IntN(5), Minor: r.IntN(12), Tag: pick(r, "", "beta"), Patch: r.IntN(60)}
		}
		if depth > 0 && pick(r, true, false) {
			a = charm.Assumption{Group: randomAssumes(r, depth-1), AnyOf: pick(r, true, false)}
		}
		all = append(all, a)
	}
	return all
}

func entriesOf(assumes charm.Assumes) []any {
	entries := []any{}
	for _, a := range assumes {
		switch {
		case a.Feature != "":
			entries = append(entries, a.String())
		case a.AnyOf:
			entries = append(entries, object{"any-of": entriesOf(a.Group)})
		default:
			entries = append(entries, object{"all-of": entriesOf(a.Group)})
		}
	}
	return entries
}

func checkAssumesReadBack(t *testing.T, want charm.Assumes) {
	t.Helper()
	data, err := json.Marshal(entriesOf(want))
	if err != nil {
		t.Fatal(err)
	}
	for _, decode := range assumesDecoders {
		var got charm.Assumes
		err := decode(data, &got)
		checkParsed(t, string(data), got, err, want)
	}
}

func TestAnyAssumesReadsBack(t *testing.T) {
	for r := range trials() {
		checkAssumesReadBack(t, randomAssumes(r, 3))
	}
}

func FuzzAssumes(f *testing.F) {
	f.Add([]byte(eitherSeries))
	f.Add([]byte("- k8s-api\n- any-of:\n  - juju >= 4.0-beta"))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, decode := range assumesDecoders {
			var assumes charm.Assumes
			if decode(data, &assumes) == nil {
				checkAssumesReadBack(t, assumes)
			}
		}
	})
}
