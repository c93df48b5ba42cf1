package converge_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/apply"
	"github.com/juju-bundler/juju-bundler/internal/converge"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/placement"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

var seeds = flag.Uint64("seeds", 200, "how many random scenarios each property test tries")

// forSeeds runs a subtest for each seed. A check returns false if its scenario
// was rightly refused, which must not be so common as to empty the test.
func forSeeds(t *testing.T, count uint64, check func(t *testing.T, r *rand.Rand) bool) {
	t.Parallel()
	tried, refused := 0, 0
	for seed := range count {
		passed := t.Run(fmt.Sprint(seed), func(t *testing.T) {
			if tried++; !check(t, rand.New(rand.NewPCG(seed, 0))) {
				refused++
			}
		})
		if !passed {
			return
		}
	}
	if tried >= 100 && refused > tried/3 {
		t.Errorf("%d of %d scenarios were refused", refused, tried)
	}
}

// forPlans gives check a sound plan for a model with a past.
func forPlans(t *testing.T, count uint64, check func(s *scenario, p *plan.Plan, job converge.Job)) {
	forSeeds(t, count, func(t *testing.T, r *rand.Rand) bool {
		s := newScenario(t, r, true)
		s.live()
		s.chooseMap()
		p, job := s.planTakingAdvice()
		if p != nil {
			t.Logf("before, with %q:\n%s%s", s.entries, s.whereabouts(), outline(p))
			check(s, p, job)
		}
		return p != nil
	})
}

func TestTwiceIsOnce(t *testing.T) {
	forPlans(t, *seeds, func(s *scenario, p *plan.Plan, job converge.Job) {
		s.apply(s.reorder(p), cut{})
		s.requireSettled(job, p)
		// The record has taken the map's place.
		job.Map = placement.Map{}
		if len(p.Layout.Misplaced) == 0 {
			s.requireSettled(job, p)
		}
	})
}

// requireSettled plans again, and wants no write. Nor may a unit be misplaced,
// unless some were already.
func (w *world) requireSettled(job converge.Job, first *plan.Plan) {
	w.t.Helper()
	again := w.plan(job)
	strayed := len(again.Layout.Misplaced) > 0 && len(first.Layout.Misplaced) == 0
	if len(again.Changes) > 0 || again.Problems.Errors() > 0 || len(again.Layout.Surplus) > 0 || strayed {
		w.t.Fatalf("not settled:\n%s%s%s", w.whereabouts(), outline(again), again.Problems)
	}
}

func TestOrderOfInputChangesNothing(t *testing.T) {
	forPlans(t, *seeds, func(s *scenario, p *plan.Plan, _ converge.Job) {
		for range 3 {
			snapshot := s.read()
			for _, app := range natural.All(snapshot.Applications) {
				app.Units = shuffled(s.Rand, app.Units)
			}
			snapshot.Index()
			if got := outline(planFor(s.t, snapshot, s.job(s.apps, ""))); got != outline(p) {
				s.t.Fatalf("shuffled, the plan is:\n%s", got)
			}
		}
	})
}

func TestUnitsLandWhereThePlanSaid(t *testing.T) {
	forPlans(t, *seeds, func(s *scenario, p *plan.Plan, _ converge.Job) {
		machineOf := map[*placement.Site]string{}
		for _, e := range s.apply(s.reorder(p), cut{}).Ended {
			if a, ok := e.Change.Action.(plan.AddUnits); ok {
				for i, u := range a.Units {
					s.checkLanding(p, u.Site, s.Unit(e.Made[i]).Machine, machineOf)
				}
			}
		}
		record := s.read().Record
		for _, b := range p.Layout.Bindings {
			if id := machineOf[b.Site]; id != "" && record.BindingsFor(b.ID, b.Applications)[0].Machine != id {
				s.t.Errorf("bundle machine %s is machine %s, and the record has %v", b.ID, id, record.Bindings[b.ID])
			}
		}
	})
}

// checkLanding holds a site to one machine: the one that it names, or else a
// new one, in the right host, that no other site has.
func (s *scenario) checkLanding(p *plan.Plan, site *placement.Site, id string, machineOf map[*placement.Site]string) {
	for other, otherID := range machineOf {
		if (other == site) != (otherID == id) && !site.Chosen && !other.Chosen {
			s.t.Errorf("machines %s and %s do not answer to their sites:\n%s", id, otherID, s.whereabouts())
		}
	}
	switch machineOf[site] = id; {
	case site.Machine != nil && site.Machine.ID != id:
		s.t.Errorf("a unit meant for machine %s is on %s", site.Machine.ID, id)
	case site.ToMake() && (p.Model.Machines[id] != nil || model.ContainerOf(id) != site.Container):
		s.t.Errorf("a unit meant for a new machine or container is on %s", id)
	case site.Chosen && len(s.Machines[id].Units) > len(site.Units):
		s.t.Errorf("Juju chose machine %s, which was meant for another unit:\n%s", id, s.whereabouts())
	case site.Host != nil:
		s.checkLanding(p, site.Host, model.HostOf(id), machineOf)
	}
}

func TestNoMachineIsMadeInVain(t *testing.T) {
	forPlans(t, *seeds, func(s *scenario, p *plan.Plan, _ converge.Job) {
		s.apply(s.reorder(p), cut{})
		for id, m := range s.Machines {
			if p.Model.Machines[id] == nil && len(m.AllUnits()) == 0 {
				s.t.Errorf("machine %s is unused:\n%s", id, s.whereabouts())
			}
		}
	})
}

func TestOtherTenantsAreLeftAlone(t *testing.T) {
	forPlans(t, *seeds, func(s *scenario, _ *plan.Plan, job converge.Job) {
		// The other bundle has the same logical IDs as this one.
		record := s.read().Record
		for _, m := range s.Hosts() {
			if slices.ContainsFunc(m.Units, isTenant) {
				record.Bindings["0"] = append(record.Bindings["0"], model.Binding{ID: "0", Machine: m.ID, Applications: []string{tenant}})
				break
			}
		}
		s.annotations = record.Annotations()
		before := s.tenancy()
		job.Name, job.Prune, job.ReleaseMachines = "ours", true, true
		for _, job.Remove = range []bool{false, true} {
			if s.apply(s.reorder(s.plan(job)), cut{}); s.tenancy() != before {
				s.t.Fatalf("the tenant had:\n%s\nand now has:\n%s", before, s.tenancy())
			}
		}
	})
}

// tenancy describes all that the other tenant has.
func (w *world) tenancy() string {
	text := fmt.Sprintln(w.read().Record.BindingsFor("0", []string{tenant}))
	if app := w.Applications[tenant]; app != nil {
		for _, u := range app.Units {
			text += fmt.Sprintln(u.Name, w.Machines[u.Machine])
		}
	}
	return text
}

func TestStagesEndLikeOneRun(t *testing.T) {
	forSeeds(t, *seeds, func(t *testing.T, r *rand.Rand) bool {
		s := newScenario(t, r, false)
		s.header = "default-base: ubuntu@22.04\n"
		start, whole := s.read(), s.job(s.apps, "")
		atOnce := s.fork()
		p := atOnce.plan(whole)
		atOnce.apply(p, cut{})
		for _, stage := range s.stages() {
			next := s.plan(stage)
			if next.Problems.Errors() > 0 {
				t.Fatalf("a stage is refused:\n%s%s", s.whereabouts(), next.Problems)
			}
			s.apply(s.reorder(next), cut{})
			t.Logf("after a stage:\n%s", s.whereabouts())
		}
		if s.shape(start) != atOnce.shape(start) {
			t.Fatalf("in one run:\n%s", atOnce.whereabouts())
		}
		s.requireSettled(whole, p)
		return true
	})
}

// stages grow the bundle in one of two ways: by --only, or by editing it.
func (s *scenario) stages() []converge.Job {
	var jobs []converge.Job
	for i, app := range s.apps {
		if s.IntN(2) == 0 {
			jobs = append(jobs, s.job(s.apps, "--only "+app.name))
			continue
		}
		app.units = 1 + s.IntN(app.units)
		app.to = app.to[:min(app.units, len(app.to))]
		jobs = append(jobs, s.job(append(s.apps[:i:i], app), ""), s.job(s.apps[:i+1], ""))
	}
	return jobs
}

func TestInterruptedRunsEndLikeCleanOnes(t *testing.T) {
	// Each scenario is cut at every one of its calls.
	forPlans(t, *seeds/2, func(s *scenario, p *plan.Plan, job converge.Job) {
		clean := s.fork()
		clean.apply(p, cut{})
		for call := 1; call <= clean.calls; call++ {
			w, story := s.fork(), ""
			// A run that reconnects knows the intent for its own. A later one does not.
			job.OwnIntent = s.IntN(2) == 0
			for _, at := range []cut{{call, s.IntN(4) > 0}, {s.IntN(8), s.IntN(2) == 0}, {}} {
				next := w.plan(job)
				if story += outline(next); next.Problems.Errors() > 0 {
					s.t.Fatalf("%sthe next run is refused:\n%s", story, next.Problems)
				}
				result := w.apply(s.reorder(next), at)
				story += fmt.Sprintf("cut %+v after %d changes:\n%s", at, result.Count(apply.Done), w.whereabouts())
			}
			if w.shape(p.Model) != clean.shape(p.Model) {
				s.t.Fatalf("%sa clean run:\n%s", story, clean.whereabouts())
			}
			w.requireSettled(job, p)
		}
	})
}

// shape describes a model without what may rightly vary: the numbers of units,
// and which of the machines that were empty at the start have been used.
func (w *world) shape(start *model.Snapshot) string {
	var describe func(m *model.Machine) string
	describe = func(m *model.Machine) string {
		var parts []string
		if old := start.Machines[m.ID]; old != nil && !old.Empty() {
			parts = append(parts, m.ID)
		}
		for _, u := range m.Units {
			parts = append(parts, u.Application())
		}
		for _, c := range m.Containers {
			parts = append(parts, describe(c))
		}
		slices.Sort(parts)
		return "(" + strings.Join(parts, " ") + ")"
	}
	untouched := func(m *model.Machine) bool { return m.Empty() && start.Machines[m.ID] != nil }
	return describe(&model.Machine{Containers: slices.DeleteFunc(w.Hosts(), untouched)})
}

// outline spells out a plan's bindings, changes and dependencies.
func outline(p *plan.Plan) string {
	var text strings.Builder
	where := func(site *placement.Site) string {
		if site.Machine != nil {
			return site.Machine.ID
		}
		return fmt.Sprintf("#%d", slices.Index(p.Layout.Sites, site))
	}
	for _, b := range p.Layout.Bindings {
		fmt.Fprintf(&text, "bundle machine %s: %v, %s\n", b.ID, b.Machine, b.Reason)
	}
	for _, c := range p.Changes {
		fmt.Fprint(&text, c.ID, " ", c.Action.Kind(), plan.Touches(c.Action))
		switch a := c.Action.(type) {
		case plan.AddMachines:
			for _, site := range a.Sites {
				fmt.Fprintf(&text, " %s in %s (%s)", where(site), where(site.Top()), site.Constraints)
			}
		case plan.AddUnits:
			for _, u := range a.Units {
				fmt.Fprintf(&text, " %s on %s", u.To, where(u.Site))
			}
		}
		for _, before := range c.After {
			fmt.Fprint(&text, " after ", before.ID)
		}
		text.WriteByte('\n')
	}
	return text.String() + fmt.Sprintln("left:", p.Differences)
}
