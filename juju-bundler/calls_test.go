package main

import (
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/juju-bundler/juju-bundler/internal/harness/testbed"
)

// A run renews its lease at this interval, and does not wait its turn to do so.
const (
	renewEvery     = 10 * time.Second
	renewalsAtOnce = 1
)

// trialWrites is how many more writes of annotations a run's first lease takes on Juju 4.0.
const trialWrites = 2

// annotationWrite names a run's nth write of annotations as the link does. The lease is the first.
func annotationWrite(n int) string {
	if testbed.IsJuju4() {
		n += trialWrites
	}
	return "Annotations.Set:" + strconv.Itoa(n)
}

// TestDeployMakesOnlyTheCallsThatItNeeds holds the calls that docs/performance.md times to what the work needs.
func TestDeployMakesOnlyTheCallsThatItNeeds(t *testing.T) {
	t.Parallel()
	r := generatedRig(t, testbed.CloudBundle())
	// With no agent at work and one call at a time, no write conflicts and is repeated.
	r.must("sandbox", "pause")
	r.wantCalls(map[string]int{
		"Charms.ResolveCharms": 19, "Charms.AddCharm": 19, "Charms.CharmInfo": 19,
		"Application.Deploy": 26, "Application.AddRelation": 58, "Application.AddUnits": 15,
		"MachineManager.AddMachines": 2,
		// One for each application, five for the record, and two for the lease.
		"Annotations.Set": 26 + 5 + 2,
		// The model is read again under the lease. At the end come the status, the record,
		// the annotations, and the settings of the applications that were given any.
		"Client.FullStatus": 3, "Annotations.Get": 5, "ModelConfig.ModelGet": 2, "ModelConfig.GetModelConstraints": 2, "Block.List": 2,
		"Application.Get": 15,
	}, 1+renewalsAtOnce, "--parallel", "1")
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
	r.wantCalls(map[string]int{"Charms.ResolveCharms": 10, "Charms.CharmInfo": 10}, 20, "--dry-run")
}

func generatedRig(t *testing.T, text string) *rig {
	t.Helper()
	bundle := filepath.Join(t.TempDir(), "bundle.yaml")
	if err := os.WriteFile(bundle, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return newRig(t, bundle).published()
}

// wantCalls deploys, and wants just these calls beside those that every run
// begins with, and no more than a number of them at once.
func (r *rig) wantCalls(calls map[string]int, atOnce int, flags ...string) {
	r.t.Helper()
	want := map[string]int{
		"Admin.Login": 1, "Client.FullStatus": 1, "Annotations.Get": 1,
		"ModelConfig.ModelGet": 1, "ModelConfig.GetModelConstraints": 1, "Block.List": 1,
	}
	maps.Copy(want, calls)
	if testbed.IsJuju4() {
		addCallsOfJuju4(want)
	}
	start := time.Now()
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
	const set = "Annotations.Set"
	if renewals := got[set] - want[set]; want[set] > 0 && renewals > 0 && renewals <= int(time.Since(start)/renewEvery) {
		got[set] -= renewals
	}
	if diff := cmp.Diff(want, got); diff != "" {
		r.t.Errorf("calls of deploy %v (-want +got):\n%s", flags, diff)
	}
}

func addCallsOfJuju4(calls map[string]int) {
	// The first lease comes with a trial of whether annotations are merged.
	if calls["Annotations.Set"] > 0 {
		calls["Annotations.Set"] += trialWrites
		calls["Annotations.Get"] += 3
	}
	// A plan that deploys anything needs the default pools.
	if calls["Application.Get"] == 0 || calls["Application.Deploy"] > 0 {
		calls["Storage.ListPools"] = calls["ModelConfig.ModelGet"]
	}
}

func TestRerunAsksCharmhubWhileItReadsTheSettings(t *testing.T) {
	t.Parallel()
	r := generatedRig(t, "applications: {a: {charm: a, num_units: 1}, b: {charm: a, num_units: 1}}")
	r.check(r.bundler("deploy"))
	r.must("sandbox", "link", "--hold", "Resources.ListResources")
	calls, _ := r.traffic(func() {
		run := r.startUntilStruck("deploy")
		for deadline := time.Now().Add(time.Minute); !strings.Contains(r.must("sandbox", "calls"), "Charms.ResolveCharms"); {
			if time.Now().After(deadline) {
				t.Fatal("it waits for the settings before it asks Charmhub")
			}
		}
		r.must("sandbox", "link", "--release")
		r.check(run.exits(0))
	})
	if n := count(calls, "Charms.ResolveCharms"); n != 1 {
		t.Errorf("it asked Charmhub %d times about one charm", n)
	}
}
