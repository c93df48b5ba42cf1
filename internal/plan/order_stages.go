package plan

import (
	"maps"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// stagedWork is what --order takes out of the rest of a plan. The rest goes first,
// so new units join their application before it is upgraded, and go through the
// upgrade with the others.
type stagedWork struct {
	stages   []stageWork
	upgrades map[string]upgrade
	// makeRoom and relates are on endpoints that a refresh changes, or depend on one that is.
	makeRoom []Remove
	relates  []Relate
	changing map[object.Endpoint]bool
}

// splitStaged leaves the work as it is if there are no stages.
func splitStaged(w work) (work, stagedWork) {
	staged := stagedWork{stages: w.stages, upgrades: map[string]upgrade{}, changing: w.changingEndpoints}
	if len(w.stages) == 0 {
		return w, staged
	}
	w.applications = slices.Clone(w.applications)
	for i, app := range w.applications {
		w.applications[i], staged.upgrades[app.name] = splitUpgrade(app)
	}
	staged.relates, w.relates = filter.Split(w.relates, func(r Relate) bool { return staged.changes(r.Relation.ID()) })
	staged.makeRoom, w.makeRoom = filter.Split(w.makeRoom, func(r Remove) bool {
		return staged.changes(r.Objects[0].Ends) || (!w.blocksRefresh(r) && isNeededBy(r, staged.relates))
	})
	var blocked []Relate
	blocked, w.relates = filter.Split(w.relates, func(r Relate) bool { return needsRoom(r, staged.makeRoom) })
	staged.relates = append(staged.relates, blocked...)
	return w, staged
}

// changes reports whether a refresh changes one of a relation's endpoints.
func (w stagedWork) changes(r object.Relation) bool {
	return w.changing[r[0]] || w.changing[r[1]]
}

func isNeededBy(room Remove, relates []Relate) bool {
	return slices.ContainsFunc(relates, func(r Relate) bool { return shareEndpoint(r, room) })
}

// addStages adds each stage after every change before it. inputs holds the uploads
// of each application.
func (g *graph) addStages(w stagedWork, inputs map[string][]ChangeID) {
	earlier := map[string]int{}
	for number, stage := range w.stages {
		upgrades := w.upgradesIn(stage)
		reached := func(end object.Endpoint) bool {
			_, inThis := stage.units[end.Application]
			_, inEarlier := earlier[end.Application]
			return inThis || inEarlier
		}
		comesLater := func(r Relate) bool {
			return slices.ContainsFunc(r.Relation.Ends[:], func(end object.Endpoint) bool { return w.changing[end] && !reached(end) })
		}
		due := filter.Keep(w.relates, func(r Relate) bool { return w.changes(r.Relation.ID()) && !comesLater(r) })
		var room []Remove
		var relates []Relate
		room, w.makeRoom = filter.Split(w.makeRoom, func(r Remove) bool {
			if ends := r.Objects[0].Ends; w.changes(ends) {
				return slices.ContainsFunc(ends[:], func(end object.Endpoint) bool { return w.changing[end] && reached(end) })
			}
			return isNeededBy(r, due)
		})
		relates, w.relates = filter.Split(w.relates, func(r Relate) bool { return !comesLater(r) && !needsRoom(r, w.makeRoom) })
		if len(upgrades)+len(stage.rotations) > 0 {
			first := len(g.changes)
			g.awaitReady(earlier)
			g.runBeforeRefreshes(stage, upgrades, inputs)
			g.makeRoom(room)
			g.addStage(stage, upgrades, relates, inputs)
			for i := first; i < len(g.changes); i++ {
				g.changes[i].Stage = number + 1
			}
		}
		maps.Copy(earlier, stage.units)
	}
}

// upgradesIn returns those of a stage that have anything to do, in order.
func (w stagedWork) upgradesIn(stage stageWork) []upgrade {
	var upgrades []upgrade
	for _, name := range natural.Keys(stage.units) {
		if u := w.upgrades[name]; u.refresh != nil || u.configure != nil {
			upgrades = append(upgrades, u)
		}
	}
	return upgrades
}

// runBeforeRefreshes adds a stage's actions to the inputs of their applications. A charm's
// check would fail while a unit is still joining, so any that the plan has added are awaited.
func (g *graph) runBeforeRefreshes(stage stageWork, upgrades []upgrade, inputs map[string][]ChangeID) {
	for _, u := range filter.Keep(upgrades, func(u upgrade) bool { return u.action != nil }) {
		var joined ChangeID
		if slices.ContainsFunc(g.changes, func(c Change) bool { return addsUnitsTo(c.Action, u.name) }) {
			joined = g.then(Await{Ready: stage.among([]string{u.name})})
		}
		inputs[u.name] = append(inputs[u.name], g.then(*u.action, joined))
	}
}

func addsUnitsTo(action Action, application string) bool {
	return (action.Kind() == KindAddUnits || action.Kind() == KindScale) && Touches(action)[0] == application
}

// addStage refreshes, waits, and only then rotates and configures. It waits even if
// there is no refresh, which an interrupted run may have made.
func (g *graph) addStage(stage stageWork, upgrades []upgrade, relates []Relate, inputs map[string][]ChangeID) {
	for _, u := range upgrades {
		after := inputs[u.name]
		if u.resources != nil {
			after = []ChangeID{g.then(u.resources.action, after...)}
		}
		if u.refresh != nil {
			g.installed[u.name] = g.then(u.refresh, after...)
		}
		if u.bind != nil {
			g.then(u.bind, g.installed[u.name])
		}
	}
	for _, relate := range relates {
		ends := relate.Relation.Ends
		g.then(relate, g.installed[ends[0].Application], g.installed[ends[1].Application])
	}
	toConfigure := stage.toConfigure(upgrades)
	if len(toConfigure) == 0 {
		return
	}
	g.awaitReady(toConfigure)
	var rotated []ChangeID
	for _, rotation := range stage.rotations {
		rotated = append(rotated, g.then(rotation))
	}
	for _, u := range filter.Keep(upgrades, func(u upgrade) bool { return u.configure != nil }) {
		configured := g.then(u.configure, rotated...)
		if u.expose != nil {
			g.then(*u.expose, configured)
		}
	}
}

// awaitReady makes all that follows wait for every change so far, and then for the
// applications to be ready with so many units.
func (g *graph) awaitReady(units map[string]int) {
	if len(units) == 0 {
		g.start = g.gate(EarlierChangesDone, g.unawaited())
		return
	}
	g.start = g.add(Await{Ready: maps.Clone(units)}, g.unawaited()...)
}

// unawaited returns the changes that nothing waits for yet. To wait for them is to
// wait for every change.
func (g *graph) unawaited() []ChangeID {
	return slices.Sorted(maps.Keys(g.leaves))
}
