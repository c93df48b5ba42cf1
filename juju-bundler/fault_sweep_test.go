package main

import (
	"flag"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

var (
	allFaults = flag.Bool("faults.all", false, "strike every call of each job in turn, and not just a sample")
	faultSeed = flag.Uint64("faults.seed", 1, "choose another sample of calls to strike")
)

// strikes counts the faults that the sweeps have landed.
var strikes atomic.Int64

// notMade is no failure, since the reference may have had to repeat a call.
const notMade = "this run did not make that call"

// moment is when, in the life of a call, a fault strikes.
type moment int

const (
	afterCall moment = iota
	midway
)

// sweepJobs strikes each job at a sample of its calls, or with -faults.all at every one.
func sweepJobs(t *testing.T, when moment, strike func(j *job, r *rig, call string)) {
	needSandbox(t)
	t.Parallel()
	for _, j := range jobs {
		t.Run(j.name, func(t *testing.T) {
			j.skipUnlessPossible(t)
			t.Parallel()
			sweep(t, j.callsToStrike(t, when), j.prepare, func(r *rig, call string) { strike(j, r, call) })
		})
	}
}

// callsToStrike leaves out the reads if the fault strikes midway, since a read that
// goes on does no harm. The sample is then the job's riskiest calls, and otherwise
// one call that each test draws for itself.
func (j *job) callsToStrike(t *testing.T, when moment) []string {
	t.Helper()
	calls := numbered(j.reference(t).calls)
	if when == midway {
		calls = numbered(j.reference(t).writes)
	}
	for _, call := range j.alwaysStruck {
		if !slices.Contains(calls, call) {
			t.Fatalf("%s is not among the calls: %v", call, calls)
		}
	}
	switch {
	case *allFaults:
		return calls
	case when == midway:
		return j.alwaysStruck
	}
	// Every run makes the first call of each kind, but later ones depend on timing.
	calls = filter(calls, func(call string) bool { return strings.HasSuffix(call, ":1") })
	slices.Sort(calls)
	name := fnv.New64()
	_, _ = name.Write([]byte(t.Name())) // A hash takes any write.
	random := rand.New(rand.NewPCG(*faultSeed, name.Sum64()))
	return []string{calls[random.IntN(len(calls))]}
}

// sweep gives each call a model of its own, on which the job is yet to be done.
func sweep(t *testing.T, calls []string, prepare func(*testing.T) *rig, strike func(r *rig, call string)) {
	var missed atomic.Int64
	t.Cleanup(func() {
		t.Logf("missed %d of %d calls", missed.Load(), len(calls))
		if int(missed.Load()) > len(calls)/2 {
			t.Error("too few calls were struck")
		}
	})
	for _, call := range calls {
		t.Run(call, func(t *testing.T) {
			t.Parallel()
			defer func() {
				if t.Skipped() {
					missed.Add(1)
				} else {
					strikes.Add(1)
				}
			}()
			strike(prepare(t), call)
		})
	}
}

// numbered names each call as the link does, such as "Application.Deploy:2".
// Unlike a place in the whole list, that does not depend on how calls interleave.
func numbered(calls []string) []string {
	names := make([]string, len(calls))
	for i, call := range calls {
		names[i] = fmt.Sprintf("%s:%d", call, count(calls[:i+1], call))
	}
	return names
}

func count(calls []string, call string) int {
	return len(filter(calls, func(c string) bool { return c == call }))
}

func filter(calls []string, keep func(string) bool) []string {
	var kept []string
	for _, call := range calls {
		if keep(call) {
			kept = append(kept, call)
		}
	}
	return kept
}
