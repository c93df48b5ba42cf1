package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/juju-bundler/juju-bundler/internal/harness/loadtest"
	"github.com/juju-bundler/juju-bundler/internal/harness/testbed"
)

// TestExportRoundTrip exports each bundle's model, and deploys that on an empty one.
func TestExportRoundTrip(t *testing.T) {
	forEachBundle(t, (*rig).checkRoundTrip)
}

func (r *rig) checkRoundTrip(modelFlags []string) {
	source, want := r.bundle, r.facts()
	text := r.export()
	if again := r.export(); again != text {
		r.t.Errorf("a second export differs:\n%s", cmp.Diff(text, again))
	}
	r.bundle = filepath.Join(r.t.TempDir(), "bundle.yaml")
	r.check(os.WriteFile(r.bundle, []byte(text), 0o600))
	r.t.Log(text)
	r.check(r.bundler("diff", "--strict", "--whole-model"))
	if strings.Contains(text, "charm: local:") {
		r.t.Log("no other model has its local charms")
		return
	}
	r.switchToNewModel("copy", modelFlags...)
	r.must("sandbox", "prepare", source)
	r.check(r.bundler("deploy", "--trust"))
	got, second := r.facts(), r.export()
	uploads := uploadsLeftOut(r.t, text, second)
	if diff := withoutFacts(got, uploads).Diff(withoutFacts(want, uploads)); diff != "" {
		r.t.Errorf("the export gives another model:\n%s", diff)
	}
	if diff := cmp.Diff(loadtest.Renumbered(r.t, text), loadtest.Renumbered(r.t, second)); diff != "" && len(uploads) == 0 {
		r.t.Errorf("that model exports differently (-first +second):\n%s", diff)
	}
}

func (r *rig) export() string {
	r.t.Helper()
	return r.must("juju", "bundler", "export", "--show-secrets") + "\n"
}

// uploadsLeftOut returns the paths of the facts about resources that the first
// export lacks. They were uploads, so the second model has the store's.
func uploadsLeftOut(t *testing.T, first, second string) []string {
	t.Helper()
	var paths []string
	before := loadtest.MustLoad(t, first).Applications
	for name, app := range loadtest.MustLoad(t, second).Applications {
		for resource := range app.Resources {
			if _, had := before[name].Resources[resource]; !had {
				paths = append(paths, "applications."+name+".resources."+resource)
			}
		}
	}
	return paths
}

func withoutFacts(facts testbed.Facts, paths []string) testbed.Facts {
	kept := facts.Under("")
	for _, path := range paths {
		delete(kept, path)
	}
	return kept
}

func TestExportCallsDoNotGrowWithUnits(t *testing.T) {
	t.Parallel()
	calls := map[int]map[string]int{}
	for _, units := range []int{3, 30} {
		r := generatedRig(t, testbed.LargeBundle(units, 3))
		r.check(r.bundler("deploy"))
		r.must("sandbox", "settle")
		all, writes := r.traffic(func() { r.export() })
		if len(writes) > 0 || len(all) == 0 {
			t.Errorf("with %d units, export made %d calls and wrote %v", units, len(all), writes)
		}
		calls[units] = map[string]int{}
		for _, call := range all {
			calls[units][call]++
		}
	}
	if diff := cmp.Diff(calls[3], calls[30]); diff != "" {
		t.Errorf("calls (-3 units +30 units):\n%s", diff)
	}
}
