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

// TestLongAddIsNotRepeated strikes a run while a slow server is in the middle of a large addition.
func TestLongAddIsNotRepeated(t *testing.T) {
	t.Parallel()
	for _, size := range []struct {
		call, machines, to string
		units, hosts       int
	}{
		{"Application.AddUnits", "{0: {}}", "0", 100, 1},
		{"MachineManager.AddMachines", "{}", "new", 300, 300},
	} {
		for name, strike := range map[string]func(r *rig, call string) *process{"killed": killMidway, "cut": cutMidway} {
			t.Run(size.call+"/"+name, func(t *testing.T) {
				t.Parallel()
				to := strings.Repeat(size.to+",", size.units)
				r := generatedRig(t, fmt.Sprintf(`{machines: %s, applications: {a: {charm: a, num_units: %d, to: [%s]}}}`, size.machines, size.units, to))
				run := strike(r, size.call)
				r.await(run, "waiting for the controller to finish adding")
				// Only the call that was struck needs to be slow.
				r.must("sandbox", "link", "--drain", "--timeout", patience.String())
				r.must("sandbox", "link", "--reset")
				r.check(run.exits(0))
				facts := r.facts()
				if hosts, _ := countMachines(facts); hosts != size.hosts || countUnits(facts) != size.units {
					t.Errorf("there are %d machines and %d units, want %d and %d", hosts, countUnits(facts), size.hosts, size.units)
				}
			})
		}
	}
}

// killMidway kills a deploy in the middle of a call, and returns the next.
func killMidway(r *rig, call string) *process {
	r.must("sandbox", "link", "--stall", call)
	r.crash(r.startUntilStruck("deploy"))
	r.must("sandbox", "link", "--slow", "800ms", "--release")
	return r.start("deploy")
}

// cutMidway returns a deploy that will lose its connection in the middle of a call.
func cutMidway(r *rig, call string) *process {
	r.must("sandbox", "link", "--slow", "400ms", "--cut", call)
	return r.start("deploy")
}

// changedModel reports whether a run that has ended made any change.
func changedModel(run *process) bool { return strings.Contains(run.stdout.String(), "\nMade ") }
