package converge_test

import (
	"slices"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/converge"
	"github.com/juju-bundler/juju-bundler/internal/placement"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

// TestRelocationLeavesNoUnitMisplaced maps a deployed bundle afresh. Relocating
// removes nothing, and afterwards a run with no flag has nothing to add.
func TestRelocationLeavesNoUnitMisplaced(t *testing.T) {
	forPlans(t, *seeds, func(s *scenario, _ *plan.Plan, job converge.Job) {
		s.apply(job, s.salt())
		s.chooseMap()
		job = s.job(s.apps, "--relocate")
		p := s.plan(job)
		if p.Problems.Errors() > 0 {
			return
		}
		s.t.Logf("relocating with %q:\n%s%s", s.entries, s.whereabouts(), outline(p))
		if !slices.Equal(p.Layout.Surplus, p.Layout.Replaced) {
			s.t.Errorf("%v are surplus, but %v are replaced", p.Layout.Surplus, p.Layout.Replaced)
		}
		s.apply(job, s.salt())
		for _, name := range p.Layout.Surplus {
			if u := s.Unit(name); u == nil || u.Dying {
				s.t.Errorf("%s has been removed", name)
			}
		}
		plain := job
		plain.Map, plain.Relocate = placement.Map{}, false
		for _, next := range []converge.Job{job, plain} {
			again := s.plan(next)
			if len(again.Layout.Misplaced)+len(again.Changes)+again.Problems.Errors() > 0 {
				s.t.Fatalf("not settled:\n%s%s%s", s.whereabouts(), outline(again), wording.Lines(again.Problems))
			}
		}
	})
}
