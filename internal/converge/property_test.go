package converge_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/juju-bundler/juju-bundler/internal/converge"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/harness/modeltest"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/placement"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/record"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

var seeds = flag.Uint64("seeds", 200, "how many random scenarios each property test tries")

// forSeeds runs a subtest for each seed, on a fake clock. A check returns false if its
// scenario was rightly refused, which must not be so common as to empty the test.
func forSeeds(t *testing.T, count uint64, check func(t *testing.T, r *rand.Rand) bool) {
	t.Parallel()
	tried, refused := 0, 0
	for seed := range count {
		passed := t.Run(fmt.Sprint(seed), func(t *testing.T) {
			tried++
			synctest.Test(t, func(t *testing.T) {
				if !check(t, rand.New(rand.NewPCG(seed, 0))) {
					refused++
				}
			})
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

func TestSecondRunMakesNoWrite(t *testing.T) {
	forPlans(t, *seeds, func(s *scenario, p *plan.Plan, job converge.Job) {
		s.apply(job, s.salt())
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
	// Relocation leaves the old units until they are pruned.
	surplus := len(again.Layout.Surplus) > len(first.Layout.Replaced)
	if len(again.Changes) > 0 || again.Problems.Errors() > 0 || surplus || strayed {
		w.t.Fatalf("not settled:\n%s%s%s", w.whereabouts(), outline(again), wording.Lines(again.Problems))
	}
}

// TestOrderOfInputChangesNothing shuffles all that reaches the planner in the order
// in which it was given: the bundle, the map and the lists of the record.
func TestOrderOfInputChangesNothing(t *testing.T) {
	forPlans(t, *seeds, func(s *scenario, p *plan.Plan, _ converge.Job) {
		for range 3 {
			snapshot := s.read()
			for id, mappings := range natural.All(snapshot.Record.Mappings) {
				snapshot.Record.Mappings[id] = shuffled(s.Rand, mappings)
			}
			again := planFor(s.t, snapshot, s.job(s.apps, ""))
			// Problems come in the order of their lines, which the shuffle has moved.
			byMessage := cmpopts.SortSlices(func(a, b *diag.Problem) bool { return wording.Of(a).Message < wording.Of(b).Message })
			if diff := cmp.Diff(p, again, cmpopts.IgnoreTypes(diag.Pos{}), byMessage); diff != "" {
				s.t.Fatalf("shuffled, the plan differs:\n%s", diff)
			}
		}
	})
}

// The scenarios never give one machine two entries.
func TestOrderOfTwoEntriesForOneMachineChangesNothing(t *testing.T) {
	const text = "{machines: {0: {}}, applications: {a: {charm: a, num_units: 1, to: [0]}}}"
	planWith := func(entries string) *plan.Plan {
		return planFor(t, modeltest.Parse(t, "machines: {4: {units: [b/0]}, 5: {}}"), jobFor(t, text, "--map-machines "+entries, nil))
	}
	for _, other := range []string{"0=5", "0=unit:b/0"} {
		if diff := cmp.Diff(planWith("0=4,"+other), planWith(other+",0=4")); diff != "" {
			t.Errorf("with %s first, the plan differs:\n%s", other, diff)
		}
	}
}

func TestUnitsLandWhereThePlanSaid(t *testing.T) {
	forPlans(t, *seeds, func(s *scenario, p *plan.Plan, job converge.Job) {
		start, machineOf := s.read(), map[layout.DestinationID]string{}
		for _, e := range s.apply(job, s.salt()).events {
			if a, ok := e.Change.Action.(plan.AddUnits); ok {
				for i, u := range a.Units {
					s.checkLanding(start, p.Layout, p.Layout.Destination(u.Destination), s.Unit(e.Made[i]).Machine, machineOf)
				}
			}
		}
		recorded := s.read().Record
		for _, m := range p.Layout.Mappings {
			if id := machineOf[m.Destination]; id != "" && !m.Provisional && recorded.MappingsFor(m.ID, m.Entry.Applications)[0].Machine != id {
				s.t.Errorf("bundle machine %s is machine %s, and the record has %v", m.ID, id, recorded.Mappings[m.ID])
			}
		}
	})
}

// checkLanding holds a destination to one machine: the one that it names, or else a
// new one, in the right host, that no other destination has.
func (s *scenario) checkLanding(start *model.Snapshot, l layout.Layout, d layout.Destination, id string, machineOf map[layout.DestinationID]string) {
	for other, otherID := range machineOf {
		if (other == d.ID) != (otherID == id) && !d.JujuPicks && !l.Destination(other).JujuPicks {
			s.t.Errorf("machines %s and %s do not answer to their destinations:\n%s", id, otherID, s.whereabouts())
		}
	}
	machineOf[d.ID] = id
	planned := filter.Keep(l.Units, func(u layout.Unit) bool { return u.Destination == d.ID })
	switch {
	case d.Exists() && d.Machine.ID != id:
		s.t.Errorf("a unit meant for machine %s is on %s", d.Machine.ID, id)
	case d.ToMake() && (start.Machines[id] != nil || model.ContainerOf(id) != d.Container):
		s.t.Errorf("a unit meant for a new machine or container is on %s", id)
	case d.JujuPicks && len(s.Machines[id].Units) > len(planned):
		s.t.Errorf("Juju chose machine %s, which was meant for another unit:\n%s", id, s.whereabouts())
	case d.Host != 0:
		s.checkLanding(start, l, l.Destination(d.Host), model.HostOf(id), machineOf)
	}
}

func TestNoMachineIsMadeInVain(t *testing.T) {
	forPlans(t, *seeds, func(s *scenario, _ *plan.Plan, job converge.Job) {
		start := s.read()
		s.apply(job, s.salt())
		for id, m := range s.Machines {
			if start.Machines[id] == nil && len(m.AllUnits()) == 0 {
				s.t.Errorf("machine %s is unused:\n%s", id, s.whereabouts())
			}
		}
	})
}

func TestOtherTenantsAreLeftAlone(t *testing.T) {
	forPlans(t, *seeds, func(s *scenario, _ *plan.Plan, job converge.Job) {
		// The other bundle has the same logical IDs as this one.
		recorded := s.read().Record
		for _, m := range s.Hosts() {
			if slices.ContainsFunc(m.Units, isTenant) {
				recorded.Mappings["0"] = append(recorded.Mappings["0"], record.Mapping{ID: "0", Machine: m.ID, Applications: []string{tenant}})
				break
			}
		}
		s.annotations = recorded.Annotations()
		before := s.tenancy()
		job.Name, job.Prune, job.ReleaseMachines = "ours", true, true
		for _, job.Remove = range []bool{false, true} {
			s.apply(job, s.salt())
			if s.tenancy() != before {
				s.t.Fatalf("the tenant had:\n%s\nand now has:\n%s", before, s.tenancy())
			}
		}
	})
}

// tenancy describes all that the other tenant has.
func (w *world) tenancy() string {
	text := fmt.Sprintln(w.read().Record.MappingsFor("0", []string{tenant}))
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
		atOnce.apply(whole, 0)
		for _, stage := range s.stages() {
			s.apply(stage, s.salt())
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

// outline spells out a plan's mappings, changes and dependencies.
func outline(p *plan.Plan) string {
	var text strings.Builder
	where := func(d layout.Destination) string {
		if d.Exists() {
			return d.Machine.ID
		}
		return fmt.Sprintf("#%d", d.ID)
	}
	for _, m := range p.Layout.Mappings {
		fmt.Fprintf(&text, "bundle machine %s: %v, %s\n", m.ID, m.Machine, m.Reason)
	}
	for _, c := range p.Changes {
		fmt.Fprint(&text, c.ID, " ", c.Action.Kind(), plan.Touches(c.Action))
		switch a := c.Action.(type) {
		case plan.AddMachines:
			for _, id := range a.Destinations {
				d := p.Layout.Destination(id)
				fmt.Fprintf(&text, " %s in %s (%s)", where(d), where(p.Layout.Top(id)), d.Constraints)
			}
		case plan.AddUnits:
			for _, u := range a.Units {
				fmt.Fprintf(&text, " on %s", where(p.Layout.Destination(u.Destination)))
			}
		case plan.Remove:
			fmt.Fprint(&text, a.Objects)
		}
		fmt.Fprintln(&text, " after", c.After)
	}
	return text.String() + fmt.Sprintln("left:", p.Differences)
}
