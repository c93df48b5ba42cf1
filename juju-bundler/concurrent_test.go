package main

import (
	"fmt"
	"strings"
	"testing"
)

// waitsForAnotherRun matches what a run says while another has the model.
const waitsForAnotherRun = `(?i)waiting for .*(run|lease)`

func TestSecondRunWaitsForTheFirst(t *testing.T) {
	t.Parallel()
	r := firstDeploy.prepare(t)
	// The first is stopped where a second that saw the model would double the most.
	r.must("sandbox", "link", "--stall", addHosts)
	first := r.startUntilStruck("deploy")
	second := r.start("deploy")
	r.await(second, waitsForAnotherRun)
	r.must("sandbox", "link", "--release")
	r.check(first.exits(0))
	r.check(second.exits(0))
	if changedModel(second) {
		t.Errorf("the second run found something left to do:\n%s", second.stdout)
	}
	firstDeploy.wantDone(r)
}

// TestLongAddIsNotRepeated kills a run while the server has most of a minute's work left.
func TestLongAddIsNotRepeated(t *testing.T) {
	t.Parallel()
	const units = 100
	r := generatedRig(t, fmt.Sprintf(`{machines: {0: {}}, applications: {a: {charm: a, num_units: %d, to: [%s]}}}`, units, strings.Repeat("0,", units)))
	r.must("sandbox", "link", "--stall", "Application.AddUnits")
	r.crash(r.startUntilStruck("deploy"))
	r.must("sandbox", "link", "--slow", "800ms", "--release")
	rerun := r.start("deploy")
	// Only the call that was struck needs to be slow.
	r.must("sandbox", "link", "--drain", "--timeout", patience.String())
	r.must("sandbox", "link", "--reset")
	r.check(rerun.exits(0))
	if got := countUnits(r.facts()); got != units {
		t.Errorf("there are %d units, want %d", got, units)
	}
}

// changedModel reports whether a run that has ended made any change.
func changedModel(run *process) bool { return strings.Contains(run.stdout.String(), "\nMade ") }
