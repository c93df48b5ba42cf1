package converge_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/converge"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// reshaped returns the applications with the last one dropped or shrunk, and the first grown.
func (s *scenario) reshaped() []appSketch {
	apps := slices.Clone(s.apps)
	last := &apps[len(apps)-1]
	last.units = s.IntN(last.units)
	last.to = last.to[:min(last.units, len(last.to))]
	if len(apps) > 1 && last.units == 0 {
		apps = apps[:len(apps)-1]
	}
	if len(s.apps) > 1 {
		apps[0].units += s.IntN(3)
	}
	return apps
}

// deployAndReshape deploys a job, and returns one that both adds and prunes, on any
// cloud and with any consents.
func (s *scenario) deployAndReshape(job converge.Job) converge.Job {
	job.Name = "ours"
	s.apply(job, s.salt())
	s.Cloud = pick(s.Rand, "", model.MAAS)
	s.entries = filter.Among(s.entries, []string{"auto"})
	job = s.job(s.reshaped(), "--prune")
	job.Name, job.ReleaseMachines, job.DestroyStorage = "ours", s.IntN(2) == 0, s.IntN(2) == 0
	return job
}

// tally fails a test whose audits, taken together, saw no removal or no second prompt.
func tally(t *testing.T) (add func(*audit)) {
	var removals, secondPrompts int
	t.Cleanup(func() {
		if *seeds >= 100 && !t.Failed() && (removals == 0 || secondPrompts == 0) {
			t.Errorf("the scenarios had %d removals and %d second prompts, so they show nothing", removals, secondPrompts)
		}
	})
	return func(a *audit) {
		removals += a.removals
		secondPrompts += a.secondPrompts
	}
}

func TestAnotherWriterNeverWidensWhatWasApproved(t *testing.T) {
	count := tally(t)
	forPlans(t, *seeds, func(s *scenario, _ *plan.Plan, job converge.Job) {
		job = s.deployAndReshape(job)
		dry := s.fork().newProcess(0)
		// Only the number of its calls matters.
		_ = dry.run(job)

		for step := 1; step <= dry.client.calls; step++ {
			w := s.fork()
			a := newAudit(w, job)
			r := rand.New(rand.NewPCG(s.Uint64(), 0))
			w.beforeCall = func(c *client) {
				if c.calls == step {
					a.meddle(r)
				}
			}
			// The run may rightly be refused, or fail.
			_ = a.newProcess(s.IntN(2) == 0, s.salt()).run(job)
			w.serving.Wait()
			count(a)
		}
	})
}

// TestRunsAtOnceLoseNothingUnapproved has them prune, with kills among them. Half the
// time another operator is at work too, and otherwise they must end like one clean run.
func TestRunsAtOnceLoseNothingUnapproved(t *testing.T) {
	count := tally(t)
	forPlans(t, *seeds, func(s *scenario, _ *plan.Plan, job converge.Job) {
		job = s.deployAndReshape(job)
		clean := s.fork()
		alone := clean.newProcess(0)
		refusal := alone.run(job)

		w, meddles := s.slowFork(), s.IntN(2) == 0
		a, r := newAudit(w, job), rand.New(rand.NewPCG(s.Uint64(), 0))
		w.beforeCall = func(*client) {
			if meddles && r.IntN(alone.client.calls) == 0 {
				a.meddle(r)
			}
		}
		var processes []*process
		for range 2 + s.IntN(2) {
			processes = append(processes, a.newProcess(s.IntN(2) == 0, s.salt(), s.anyFault(2*alone.client.calls)))
		}
		// Any of them may rightly be refused, or fail.
		s.runAtOnce(job, processes)
		if !meddles && refusal == nil {
			last := a.newProcess(true, s.salt())
			if err := last.run(job); err != nil {
				s.t.Fatalf("%s%s%v", last.story(), w.whereabouts(), err)
			}
			s.requireLikeClean(w, clean, append(processes, last))
		}
		w.serving.Wait()
		count(a)
	})
}
