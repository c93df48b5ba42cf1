package converge_test

import (
	"errors"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/approval"
	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/converge"
	"github.com/juju-bundler/juju-bundler/internal/harness/charmstest"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// withLooseSpelling has the bundle leave to its charms what they can tell.
func withLooseSpelling(job converge.Job) converge.Job {
	for i := range job.Bundle.Relations {
		job.Bundle.Relations[i].Ends[0].Name = ""
	}
	for _, app := range job.Bundle.Applications {
		app.Options = map[string]bundle.Text{"debug": {Content: sensitive.Plain("yes"), Bare: true}}
	}
	job.Bundle.Overrides["port"] = bundle.Text{Content: sensitive.Plain("0x1F"), Bare: true}
	return job
}

// saved holds a job to the plan that a dry run makes of it, if that has no error.
func (s *scenario) saved(job converge.Job) (converge.Job, bool) {
	s.settle()
	preview := job
	preview.Preview = true
	p, err := converge.Plan(s.t.Context(), pick[charms.Store](s.Rand, charmstest.Store{}, charmstest.Bastion{}), s.read(), preview)
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Logf("saved, with %v unread:\n%s%s", p.UnreadApplications(), s.whereabouts(), outline(p))
	job.Reviewed, job.Pins = &converge.Reviewed{Approval: approval.Of(p), SameBundle: true, Unread: p.UnreadApplications()}, p.Revisions
	return job, p.Problems.Errors() == 0
}

// TestSavedPlanIsFinishedAfterAnyFault saves half of its plans where no new charm can be read.
func TestSavedPlanIsFinishedAfterAnyFault(t *testing.T) {
	forPlans(t, *seeds/2, func(s *scenario, _ *plan.Plan, job converge.Job) {
		if s.IntN(2) == 0 {
			job = s.deployAndReshape(job)
			job.ReleaseMachines = true
		}
		job, sound := s.saved(s.withActions(withLooseSpelling(job), bundle.BeforeRemove))
		if !sound {
			return
		}
		clean := s.fork()
		unreviewed := job
		unreviewed.Reviewed = nil
		alone := clean.apply(unreviewed, 0)
		if len(alone.plans) > 1 || clean.plan(unreviewed).Problems.Errors() > 0 {
			// No plan could be kept to: its new units have shown another unit to be the
			// surplus one, or it has emptied a container that a bundle machine is mapped to.
			return
		}
		for range 4 {
			w := s.slowFork()
			processes := []*process{w.newProcess(s.salt(), s.anyFault(alone.client.calls)), w.newProcess(s.salt()), w.newProcess(s.salt())}
			for _, process := range processes {
				if err := process.run(job); err != nil && !errors.Is(err, errKilled) {
					s.t.Fatalf("%s%s%s%v", processes[0].story(), process.story(), w.whereabouts(), err)
				}
			}
			if last := processes[2]; len(last.plans[0].Visible()) > 0 {
				s.t.Fatalf("it was not finished:\n%s%s%s", processes[0].story(), processes[1].story(), last.story())
			}
			w.serving.Wait()
		}
	})
}
