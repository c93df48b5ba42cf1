package converge_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/juju-bundler/juju-bundler/internal/export"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/harness/loadtest"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

// TestExportMatchesItsModelAndDeploysAgain exports models with a past: lost
// machines, gaps in numbering, another tenant, and a record that is stale or gone.
func TestExportMatchesItsModelAndDeploysAgain(t *testing.T) {
	forSeeds(t, *seeds, func(t *testing.T, r *rand.Rand) bool {
		s := newScenario(t, r, true)
		s.live()
		s.chooseMap()
		if p, job := s.planTakingAdvice(); p != nil {
			s.apply(job, s.salt())
			s.mishap()
		}
		s.settle()
		if len(s.Applications) == 0 || s.hasTwinsInAContainer() {
			return false
		}
		if r.IntN(2) == 0 {
			clear(s.annotations)
		}
		text := s.export()
		t.Logf("model:\n%s\nexport:\n%s", s.whereabouts(), text)
		s.requireMatches(text)
		loadtest.MustReadPlain(t, text)

		empty := newWorld(t, "")
		empty.apply(jobFor(t, text, "", nil), s.salt())
		empty.requireMatches(text)
		if diff := cmp.Diff(loadtest.Renumbered(t, text), loadtest.Renumbered(t, empty.export())); diff != "" {
			t.Errorf("export (-first +second):\n%s", diff)
		}
		return true
	})
}

func (w *world) export() string {
	w.t.Helper()
	exported, err := export.Model(w.read(), export.Options{})
	if err != nil {
		w.t.Fatal(err)
	}
	return loadtest.Render(w.t, exported.Bundle)
}

// requireMatches wants a strict diff of the whole model to find only its empty
// machines, which no bundle can have.
func (w *world) requireMatches(text string) {
	w.t.Helper()
	job := jobFor(w.t, text, "", nil)
	job.WholeModel = true
	p := w.plan(job)
	p.Differences = filter.Keep(p.Differences, func(d plan.Difference) bool {
		return d.Subject.Kind != object.KindMachine || len(w.Machines[d.Subject.Name].AllUnits()) > 0
	})
	if _, verdict := (plan.DriftRules{Strict: true}).Judge(p); verdict.Differs() {
		w.t.Fatalf("the export differs from its model: %+v\n%s%v\n%s", verdict, outline(p), p.Differences, wording.Lines(p.Problems))
	}
}

// hasTwinsInAContainer reports whether two units of one application share a
// container, which a bundle cannot always say.
func (w *world) hasTwinsInAContainer() bool {
	for id, m := range w.Machines {
		var applications []string
		for _, u := range m.Units {
			if model.ContainerOf(id) != "" && slices.Contains(applications, u.Application()) {
				return true
			}
			applications = append(applications, u.Application())
		}
	}
	return false
}
