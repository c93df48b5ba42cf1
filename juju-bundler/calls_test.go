package main

import (
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/juju-bundler/juju-bundler/internal/testbed"
)

// TestCallCounts holds the calls that docs/performance.md times to what the work needs.
func TestCallCounts(t *testing.T) {
	t.Parallel()
	r := generatedRig(t, testbed.CloudBundle())
	// With no agent at work and one call at a time, no write conflicts and is repeated.
	r.must("sandbox", "pause")
	r.wantCalls(map[string]int{
		"Charms.ResolveCharms": 19, "Charms.AddCharm": 19, "Charms.CharmInfo": 19,
		"Application.Deploy": 26, "Application.AddRelation": 58, "Application.AddUnits": 15,
		"MachineManager.AddMachines": 2,
		// One for each application, and five for the record.
		"Annotations.Set": 26 + 5,
	}, 1, "--parallel", "1")
	r.must("sandbox", "resume")

	facts := r.facts()
	if hosts, containers := countMachines(facts); hosts != 3 || containers != 19 || len(facts.Under("units.")) != 2*25 {
		t.Errorf("want 25 units, 3 machines and 19 containers, got:\n%s", facts.Diff(nil))
	}
	r.must("sandbox", "link", "--delay", "20ms")
	r.wantCalls(map[string]int{
		"Charms.ResolveCharms": 19, "Charms.CharmInfo": 19,
		"Application.Get": 26, "Resources.ListResources": 1, "Annotations.Get": 2,
	}, 8, "--parallel", "8")
}

func TestDryRunCallsDoNotGrowWithUnits(t *testing.T) {
	t.Parallel()
	r := generatedRig(t, testbed.LargeBundle(5000, 10))
	r.wantCalls(map[string]int{"Charms.ResolveCharms": 10, "Charms.CharmInfo": 10}, 10, "--dry-run")
}

func generatedRig(t *testing.T, text string) *rig {
	t.Helper()
	bundle := filepath.Join(t.TempDir(), "bundle.yaml")
	if err := os.WriteFile(bundle, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return newRig(t, bundle).stocked()
}

// wantCalls deploys, and wants just these calls beside those that every run
// begins with, and no more than a number of them at once.
func (r *rig) wantCalls(calls map[string]int, atOnce int, flags ...string) {
	r.t.Helper()
	want := map[string]int{
		"Admin.Login": 1, "Client.FullStatus": 1, "Annotations.Get": 1,
		"ModelConfig.ModelGet": 1, "ModelConfig.GetModelConstraints": 1,
	}
	maps.Copy(want, calls)
	made, _ := r.traffic(func() {
		r.check(r.bundler("deploy", flags...))
		if peak, err := strconv.Atoi(r.must("sandbox", "calls", "--peak")); err != nil || peak > atOnce {
			r.t.Errorf("%d calls were in flight at once, want at most %d (%v)", peak, atOnce, err)
		}
	})
	got := map[string]int{}
	for _, call := range made {
		got[call]++
	}
	if diff := cmp.Diff(want, got); diff != "" {
		r.t.Errorf("calls of deploy %v (-want +got):\n%s", flags, diff)
	}
}
