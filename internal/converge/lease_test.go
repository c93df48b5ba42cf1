package converge_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/converge"
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/ready"
)

const manyUnits = "default-base: ubuntu@22.04\napplications: {a: {charm: a, num_units: 60, to: [new]}}"

// inWorld runs a test on a fake clock, with an empty model and a job that takes many calls.
func inWorld(t *testing.T, test func(t *testing.T, w *world, job converge.Job)) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, "")
		test(t, w, jobFor(t, manyUnits, "", nil))
		w.serving.Wait()
	})
}

// callNumber returns the position of a call in a clean run of the job.
func (w *world) callNumber(job converge.Job, reached func(*world) bool) int {
	trial, number := w.fork(), 0
	trial.beforeCall = func(c *client) {
		if !reached(trial) {
			number = c.calls
		}
	}
	trial.apply(job, 0)
	return number
}

func hasMachines(w *world) bool { return len(w.Machines) > 0 }
func hasUnits(w *world) bool    { return w.Applications["a"].PlacedUnits() > 0 }

func (w *world) requireSixty() {
	w.t.Helper()
	w.serving.Wait()
	if machines, units := len(w.Machines), w.Applications["a"].PlacedUnits(); machines != 60 || units != 60 {
		w.t.Errorf("the model has %d machines and %d units, want 60 of each", machines, units)
	}
}

func TestRunWithNothingToChangeTakesNoLease(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world, job converge.Job) {
		w.apply(job, 0)
		if leases := w.read().Record.Leases; len(leases) > 0 {
			t.Errorf("the first run has left %v", leases)
		}
		if again := w.apply(job, 0).client; again.lease != "" || again.calls != 1 {
			t.Errorf("the second run made %d calls, and wrote the lease %q", again.calls, again.lease)
		}
	})
}

func TestLeaseIsRenewedForAsLongAsItsRunLasts(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world, job converge.Job) {
		w.itemTakes = 10 * time.Second
		var first sync.WaitGroup
		first.Go(func() { w.apply(job, 0) })
		time.Sleep(time.Second)
		second := w.apply(job, 0)
		first.Wait()
		if !second.waits[ready.Lease] || len(second.events) > 0 {
			t.Errorf("the second run waited for %v, and made %d changes", second.waits, len(second.events))
		}
		w.requireSixty()
	})
}

func TestLeaseOfADeadRunLapses(t *testing.T) {
	for name, sameHost := range map[string]bool{"within a minute on another host": false, "at once on its own": true} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(t *testing.T, w *world, job converge.Job) {
				// It dies with the lease taken, and nothing else written.
				killed := w.newProcess(0, fault{at: 4, kills: true})
				if err := killed.run(job); !errors.Is(err, errKilled) || len(w.read().Record.Leases) != 1 {
					t.Fatalf("got %v, and the leases %v", err, w.read().Record.Leases)
				}
				next, start := w.newProcess(0), time.Now()
				if sameHost {
					next.host = killed.host
				}
				err := next.run(job)
				if waited := time.Since(start); err != nil || waited > time.Minute || (waited == 0) != sameHost || len(w.read().Record.Leases) > 0 {
					t.Errorf("got %v after %s, and the leases %v", err, waited, w.read().Record.Leases)
				}
			})
		})
	}
}

func TestHolderThatCannotRenewStopsWriting(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world, job converge.Job) {
		w.itemTakes = 4 * time.Second
		holder := w.newProcess(0)
		var running sync.WaitGroup
		running.Go(func() {
			if err := holder.run(job); err != nil {
				t.Error(err)
			}
		})
		time.Sleep(time.Second)
		w.locked(func() { holder.client.leasesFail = true })
		time.AfterFunc(101*time.Second, func() { w.locked(func() { holder.client.leasesFail = false }) })
		// The world fails the test if the holder writes under its old lease after this run has.
		other := w.apply(job, 0)
		running.Wait()
		if len(other.events) == 0 {
			t.Error("the other run never got the model")
		}
		w.requireSixty()
	})
}

func TestRecoveryWaitsForACallThatIsStillAtWork(t *testing.T) {
	for name, reached := range map[string]func(*world) bool{"machines": hasMachines, "units": hasUnits} {
		for _, kills := range []bool{false, true} {
			t.Run(fmt.Sprint(name, "/killed=", kills), func(t *testing.T) {
				inWorld(t, func(t *testing.T, w *world, job converge.Job) {
					first := w.newProcess(0, fault{at: w.callNumber(job, reached), when: midCall, kills: kills})
					// Leases are not renewed in so short a time, so the calls keep their numbers.
					w.beforeCall = func(c *client) {
						if c.calls == first.client.faults[0].at && c == first.client {
							w.itemTakes = 15 * time.Second
						}
					}
					if err := first.run(job); errors.Is(err, errKilled) != kills {
						t.Fatal(err)
					}
					next := w.newProcess(0)
					next.host = first.host
					if err := next.run(job); err != nil || (!first.waits[ready.Arrivals] && !next.waits[ready.Arrivals]) {
						t.Errorf("got %v, after waits for %v and %v", err, first.waits, next.waits)
					}
					w.requireSixty()
				})
			})
		}
	}
}

func TestRecoveryGoesOnAtOnceWhenAllHasAppeared(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world, job converge.Job) {
		process, start := w.newProcess(0, fault{at: w.callNumber(job, hasUnits), when: afterCall}), time.Now()
		if err := process.run(job); err != nil || time.Since(start) > 0 {
			t.Errorf("got %v after %s", err, time.Since(start))
		}
		w.requireSixty()
	})
}

func TestRunThatFindsMoreThanItPlannedFails(t *testing.T) {
	for name, test := range map[string]struct {
		reached func(*world) bool
		// late is what the call that was given up on does after all.
		late func(*world)
		want string
	}{
		"units":    {hasUnits, func(w *world) { _, _ = w.addUnit("a", "0") }, "a has 61 units, and the plan was for 60"},
		"machines": {hasMachines, func(w *world) { w.provision(w.Machines["0"].Base, constraints.Value{}, "", "") }, "more machines than were planned"},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(t *testing.T, w *world, job converge.Job) {
				process := w.newProcess(0, fault{at: w.callNumber(job, test.reached)})
				late := sync.OnceFunc(func() { test.late(w) })
				w.beforeCall = func(*client) {
					if w.Applications["a"].PlacedUnits() > 25 {
						late()
					}
				}
				if err := process.run(job); err == nil || !strings.Contains(err.Error(), test.want) {
					t.Errorf("got error %v", err)
				}
			})
		})
	}
}

func TestSlowClaimThatErasesAHoldersLeaseStepsBack(t *testing.T) {
	for name, faults := range map[string][]fault{"answered": nil, "with its reply lost": {{at: 3, when: afterCall}}} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(t *testing.T, w *world, job converge.Job) {
				w.replaces, w.itemTakes = true, time.Second
				late := w.newProcess(0, faults...)
				// It reads the annotations before the holder's claim, and its own lands when that run is at work.
				late.client.firstLeaseTakes = 4 * time.Second
				var running sync.WaitGroup
				running.Go(func() {
					if err := late.run(job); err != nil || len(late.events) > 0 || !late.waits[ready.Rivals] {
						t.Errorf("got %v, after %d changes and waits for %v", err, len(late.events), late.waits)
					}
				})
				time.Sleep(time.Millisecond)
				w.apply(job, 0)
				running.Wait()
				w.requireSixty()
			})
		})
	}
}

func TestSlowClaimSucceedsUnlessItOutlastsTheLease(t *testing.T) {
	for takes, succeeds := range map[time.Duration]bool{15 * time.Second: true, 25 * time.Second: false} {
		inWorld(t, func(t *testing.T, w *world, job converge.Job) {
			w.replaces = true
			process := w.newProcess(0)
			process.client.firstLeaseTakes = takes
			if err := process.run(job); (err == nil) != succeeds || hasMachines(w) != succeeds {
				t.Errorf("a claim that took %s gave %v", takes, err)
			}
		})
	}
}
