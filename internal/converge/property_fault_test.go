package converge_test

import (
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/converge"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// anyFault strikes one of so many calls. The outage may outlast a lease.
func (s *scenario) anyFault(calls int) fault {
	return fault{
		at: 1 + s.IntN(calls), when: pick(s.Rand, beforeCall, midCall, midCall, afterCall),
		kills: s.IntN(2) == 0, outage: pick(s.Rand, 0, 0, 40*time.Second, 2*time.Minute),
	}
}

// slowFork returns a copy of the world whose cloud may take seconds over each machine or unit.
func (s *scenario) slowFork() *world {
	w := s.fork()
	w.itemTakes = pick(s.Rand, 0, 100*time.Millisecond, 3*time.Second, 12*time.Second)
	return w
}

// runAtOnce starts the processes within a minute, and returns how each ended. Some share
// a host, and some cannot renew their leases.
func (s *scenario) runAtOnce(job converge.Job, processes []*process) []error {
	hosts, errs := []*host{{}, {}, {}}, make([]error, len(processes))
	var running sync.WaitGroup
	for i, process := range processes {
		process.host, process.client.renewalsFail = pick(s.Rand, hosts...), s.IntN(4) == 0
		delay := time.Duration(pick(s.Rand, 0, s.Int64N(int64(time.Second)), s.Int64N(int64(time.Minute))))
		running.Go(func() {
			time.Sleep(delay)
			errs[i] = process.run(job)
		})
	}
	running.Wait()
	return errs
}

// requireLikeClean wants the world to hold what one clean run would have left.
func (s *scenario) requireLikeClean(w, clean *world, processes []*process) {
	w.serving.Wait()
	if w.shape(s.Snapshot) == clean.shape(s.Snapshot) && len(w.Relations) == len(clean.Relations) {
		return
	}
	for _, p := range processes {
		s.t.Log(p.story())
	}
	s.t.Fatalf("these runs left:\n%sa clean run leaves:\n%s", w.whereabouts(), clean.whereabouts())
}

func TestInterruptedRunsEndLikeCleanOnes(t *testing.T) {
	// Each scenario is struck at every one of its calls.
	forPlans(t, *seeds/4, func(s *scenario, p *plan.Plan, job converge.Job) {
		clean := s.fork()
		calls := clean.apply(job, 0).client.calls
		for call := 1; call <= calls; call++ {
			w, first := s.slowFork(), s.anyFault(1)
			first.at = call
			processes := []*process{w.newProcess(s.salt(), first, s.anyFault(2*calls)), w.newProcess(s.salt())}
			if s.IntN(2) == 0 {
				processes[1].host = processes[0].host
			}
			for _, process := range processes {
				if err := process.run(job); err != nil && !errors.Is(err, errKilled) {
					s.t.Fatalf("%s%s%s%v", processes[0].story(), processes[1].story(), w.whereabouts(), err)
				}
			}
			s.requireLikeClean(w, clean, processes)
			w.requireSettled(job, p)
		}
	})
}

func TestRunThatRecoversDoesNotAskAgain(t *testing.T) {
	forPlans(t, *seeds, func(s *scenario, _ *plan.Plan, job converge.Job) {
		calls := s.fork().apply(job, 0).client.calls
		lost := s.anyFault(calls)
		lost.kills = false
		w, asked := s.slowFork(), 0
		process := w.newProcess(s.salt(), lost)
		process.confirm = func(*plan.Plan) bool {
			asked++
			return true
		}
		if err := process.run(job); err != nil || asked > 1 {
			s.t.Errorf("asked %d times, and ended with %v, in %s", asked, err, process.story())
		}
		w.serving.Wait()
	})
}

// TestRunsAtOnceMakeOneDeployment also has the world check that no two of them write at once.
func TestRunsAtOnceMakeOneDeployment(t *testing.T) {
	forPlans(t, *seeds, func(s *scenario, p *plan.Plan, job converge.Job) {
		clean := s.fork()
		calls := clean.apply(job, 0).client.calls
		w := s.slowFork()
		var processes []*process
		for range 2 + s.IntN(2) {
			processes = append(processes, w.newProcess(s.salt(), s.anyFault(2*calls)))
		}
		for i, err := range s.runAtOnce(job, processes) {
			if err != nil && !errors.Is(err, errKilled) {
				s.t.Errorf("%s%v", processes[i].story(), err)
			}
		}
		s.requireLikeClean(w, clean, append(processes, w.apply(job, s.salt())))
		w.requireSettled(job, p)
	})
}

// TestRunsAtOnceLoseNothingWhereAnnotationsAreReplaced starts them so close together
// that their claims cross. A call takes up to two seconds, so some claims are slow.
func TestRunsAtOnceLoseNothingWhereAnnotationsAreReplaced(t *testing.T) {
	forPlans(t, *seeds, func(s *scenario, p *plan.Plan, job converge.Job) {
		clean := s.fork()
		clean.apply(job, 0)
		w := s.slowFork()
		w.replaces, w.annotations["gui"] = true, "another tool's"
		processes := []*process{w.newProcess(s.salt()), w.newProcess(s.salt()), w.newProcess(s.salt())}
		var running sync.WaitGroup
		for _, process := range processes {
			running.Go(func() {
				if err := process.run(job); err != nil {
					s.t.Errorf("%s%v", process.story(), err)
				}
			})
		}
		running.Wait()
		s.requireLikeClean(w, clean, processes)
		w.requireSettled(job, p)
		if leases := w.read().Record.Leases; w.annotations["gui"] == "" || len(leases) > 0 {
			s.t.Errorf("the runs have left the annotations %v", w.annotations)
		}
	})
}
