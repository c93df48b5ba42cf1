package main

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/juju-bundler/juju-bundler/internal/harness/testbed"
)

// TestConcurrentWritesDoNotConflict holds the table in controller/conflicts.go to its
// purpose. Bundler recovers from most conflicts, so the model alone would not show
// one. A write that is made twice does.
func TestConcurrentWritesDoNotConflict(t *testing.T) {
	t.Parallel()
	r := generatedRig(t, testbed.CloudBundle())
	// Each write now takes long enough to meet any other that may run beside it.
	r.must("sandbox", "link", "--slow", "20ms")
	_, writes := r.traffic(func() { r.check(r.bundler("deploy")) })

	want := map[string]int{"MachineManager.AddMachines": 2, "Application.Deploy": 26, "Application.AddUnits": 15, "Application.AddRelation": 58}
	got := map[string]int{}
	for call := range want {
		got[call] = count(writes, call)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("writes (-want +got):\n%s", diff)
	}
	r.wantAsBundleSays()
}
