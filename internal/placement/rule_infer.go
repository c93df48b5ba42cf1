package placement

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/obstacle"
)

// byInference is the fourth rule: a bundle machine is the host that its live
// units are on. It adopts a model that has no record.
func byInference(in *input, before decisions) (decisions, diag.List) {
	decided := slices.Clone(before)
	open := filter.Keep(before, decision.open)
	inf := newInference(in, open, before.machines())
	best := inf.best()

	var problems diag.List
	var inferred []int
	for row, m := range best {
		d := open[row]
		if m == nil {
			continue
		}
		if d.lost && !in.req.Map.Auto {
			problems.Error(d.at(), lostMachine(in, d, m, []*model.Machine{m}))
			decided[d.of.index] = d.refuse()
			continue
		}
		decided[d.of.index] = d.decide(layout.Inferred, m, rejections{})
		inferred = append(inferred, d.of.index)
	}
	if in.req.Explain {
		taken := decided.taken()
		for _, i := range inferred {
			decided[i].rejections = inferenceRejections(in, inf, decided[i], taken)
		}
	}
	if len(inferred) == 0 || !inf.ambiguous(best) {
		return decided, problems
	}

	var ids, entries []string
	for _, i := range inferred {
		decided[i].ambiguous = true
		ids = append(ids, decided[i].of.id)
		entries = append(entries, entryFor(in, decided[i], decided[i].machine))
	}
	problems.Error(decided[inferred[0]].at(), diag.AmbiguousInference{BundleMachines: ids, Entries: entries})
	return decided, problems
}

// inferenceRejections says why each other host lost to the one that was inferred.
func inferenceRejections(in *input, inf inference, d decision, taken map[*model.Machine]string) rejections {
	unitsAt := func(m *model.Machine) int { return d.of.demand.metBy(supplyAt(in.req.Model, m, staysOnMachine)) }
	bestUnits, bestScore := unitsAt(d.machine), inf.score(d.of.demand, d.machine)
	reject := func(m *model.Machine) layout.Rejection {
		switch {
		case unitsAt(m) < bestUnits:
			return layout.Rejection{Code: layout.FewerUnits}
		case taken[m] != "":
			return obstructed(obstacle.Obstacle{Kind: obstacle.TakenByMachine, Has: taken[m]})
		case m.Dying:
			return obstructed(obstacle.Obstacle{Kind: obstacle.IsDying})
		case !d.entry.admits(m):
			return obstructed(d.entry.obstacle())
		case inf.score(d.of.demand, m) < bestScore:
			return layout.Rejection{Code: layout.LessEvidence}
		}
		return layout.Rejection{Code: layout.Tie}
	}
	return rejectEach(in.hosts, reject)
}

// evidenceTest returns the test of whether a unit may show where an unmapped
// bundle machine is. It may not if some other slot accounts for it.
func evidenceTest(in *input, mapped map[string]*model.Machine) func(*model.Unit) bool {
	created := createdForNewSlots(in)
	explained := explainedUnits(in, matchUnits(in, mapped))
	return func(u *model.Unit) bool {
		app := in.appNamed[u.Application()]
		if app == nil || explained[u] {
			return false
		}
		return !created[appOnHost{app.name, model.HostOf(u.Machine)}] && !numberedForNewSlot(app, u)
	}
}

type appOnHost struct{ application, host string }

// createdForNewSlots returns the hosts that an application's "new" slots account for.
func createdForNewSlots(in *input) map[appOnHost]bool {
	created := map[appOnHost]bool{}
	for _, app := range in.apps {
		if slices.ContainsFunc(app.spec.To, func(to bundle.Placement) bool { return to.Target == bundle.OnNew }) {
			for _, id := range in.req.Model.Record.Created[app.name] {
				created[appOnHost{app.name, id}] = true
			}
		}
	}
	return created
}

// numberedForNewSlot reports whether a unit's number is that of a "new" slot
// which it suits. While an application is short of units, the unit is taken to
// fill that slot.
func numberedForNewSlot(app *appSlots, u *model.Unit) bool {
	if len(app.live) >= len(app.slots) || u.Number() >= len(app.slots) {
		return false
	}
	to := app.slots[u.Number()].to
	return to.Target == bundle.OnNew && to.Container == model.ContainerOf(u.Machine)
}

// explainedUnits returns the units that are just where their slots say, whatever
// the unmapped bundle machines turn out to be.
func explainedUnits(in *input, match unitMatch) map[*model.Unit]bool {
	certain, explained := map[*slot]bool{}, map[*model.Unit]bool{}
	for _, app := range in.apps {
		allKnown := !slices.ContainsFunc(app.slots, func(s *slot) bool { return match.wants[s].kind == nowhereYet })
		for _, s := range app.slots {
			u, w := match.unitIn[s], match.wants[s]
			if u == nil {
				continue
			}
			switch {
			case !w.metAt(in.req.Model, u.Machine):
				certain[s] = allKnown
			case !w.exact():
				// Such a slot may have taken a unit that belongs on an unmapped machine.
				certain[s] = allKnown || u.Number() == s.index
			case s.besideSlot == nil || certain[s.besideSlot]:
				certain[s], explained[u] = true, true
			}
		}
	}
	return explained
}
