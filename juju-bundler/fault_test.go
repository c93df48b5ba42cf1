package main

import (
	"slices"
	"strings"
	"testing"
)

// slowItem is how long the server takes over each machine or unit, once a call has
// been struck midway. It outlasts a reconnection, and the start of a second run.
const slowItem = "400ms"

// TestFaultLostReply drops the connection once the server has handled a call.
func TestFaultLostReply(t *testing.T) {
	sweepJobs(t, afterCall, func(j *job, r *rig, call string) {
		r.must("sandbox", "link", "--lose-reply", call)
		j.wantRecoveryFromDrop(r, call)
	})
}

// TestFaultCutMidway drops the connection while the server is still at work on a call.
func TestFaultCutMidway(t *testing.T) {
	sweepJobs(t, midway, func(j *job, r *rig, call string) {
		r.must("sandbox", "link", "--slow", slowItem, "--cut", call)
		j.wantRecoveryFromDrop(r, call)
	})
}

// TestFaultKilled kills a run once the server has handled a call, before the reply arrives.
func TestFaultKilled(t *testing.T) {
	sweepJobs(t, afterCall, func(j *job, r *rig, call string) {
		// The delay leaves other calls on their way when the run is killed.
		r.must("sandbox", "link", "--delay", "20ms", "--hold", call)
		r.crash(r.startUntilStruck(j.command, j.allFlags()...))
		r.must("sandbox", "link", "--reset")
		j.run(r)
		j.wantDone(r)
	})
}

// TestFaultKilledMidway kills a run while the server is still at work on a call, and
// starts the next before the server has finished.
func TestFaultKilledMidway(t *testing.T) {
	sweepJobs(t, midway, func(j *job, r *rig, call string) {
		r.must("sandbox", "link", "--stall", call)
		r.crash(r.startUntilStruck(j.command, j.allFlags()...))
		r.must("sandbox", "link", "--slow", slowItem, "--release")
		j.run(r)
		j.wantDone(r)
	})
}

// wantRecoveryFromDrop runs the job once, on a link that will drop the connection at a call.
func (j *job) wantRecoveryFromDrop(r *rig, call string) {
	r.t.Helper()
	calls, _ := r.traffic(func() { j.run(r) })
	position := slices.Index(numbered(calls), call)
	if position < 0 {
		r.t.Skip(notMade)
	}
	// An upload has a connection to itself, and after its last call a run needs none.
	needsLogin := !strings.HasPrefix(call, "HTTP.") && position < len(calls)-1
	if needsLogin && !slices.Contains(calls[position+1:], "Admin.Login") {
		r.t.Errorf("no login shows that the connection was lost: %v", calls)
	}
	j.wantDone(r)
}

// startUntilStruck starts a run, and returns once the link holds or has stalled its
// call. It skips the test if the run ends without making that call.
func (r *rig) startUntilStruck(command string, flags ...string) *process {
	r.t.Helper()
	return r.untilStruck(r.start(command, flags...))
}

func (r *rig) untilStruck(run *process) *process {
	r.t.Helper()
	struck := r.background(r.Command("sandbox", "link", "--await", "--timeout", patience.String()))
	select {
	case <-struck.ended:
		r.check(struck.exits(0))
	case <-run.ended:
		r.check(run.exits(0))
		r.t.Skip(notMade)
	}
	return run
}

// crash kills a run. One whose last call is held may have finished, since it does
// not wait long to hear that its lease is erased. The test is then skipped.
func (r *rig) crash(run *process) {
	r.t.Helper()
	run.kill()
	if run.exits(0) == nil {
		r.t.Skip("the run finished without the reply")
	}
	r.check(run.exits(-1))
}
