package plan

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/filter"
)

// graph is a list of changes under construction. The files named order*.go make
// every edge of a plan.
type graph struct {
	changes []Change
	// start is what every later change that alters the model waits for.
	start ChangeID
	// installed holds, by application, the change after which it runs the chosen
	// charm, and ready those that its new units and relations must wait for.
	installed map[string]ChangeID
	ready     map[string][]ChangeID
	// leaves holds the changes that nothing waits for yet.
	leaves map[ChangeID]bool
	// beforeRoom holds the actions of subordinates, until the relation that keeps each makes room.
	beforeRoom []RunAction
}

// order puts work in a list, and says which change waits for which.
func order(w work) []Change {
	g := &graph{installed: map[string]ChangeID{}, ready: map[string][]ChangeID{}, leaves: map[ChangeID]bool{}, beforeRoom: w.removals.beforeRoom}
	w, staged := splitStaged(w)
	g.start = g.record(w.opening)
	g.addSettings(w.settings)
	g.restoreFloats(w.applications)
	inputs := g.addInputs(w.applications)
	g.addSecrets(w)
	g.prepareRefreshes(w.applications, inputs)
	forRefreshes, forRelations := filter.Split(w.makeRoom, w.blocksRefresh)
	g.makeRoom(forRefreshes)
	early, late := filter.Split(w.offers, func(o offerWork) bool { return o.beforeRefresh })
	for application, offered := range g.addOffers(early, inputs) {
		inputs[application] = append(inputs[application], offered...)
	}
	var scales []ChangeID
	for _, app := range w.applications {
		scales = append(scales, g.addApplication(app, inputs[app.name]))
	}
	for _, consume := range w.consumes {
		g.ready[consume.Name] = []ChangeID{g.then(consume)}
	}
	units := g.addUnits(w.units)
	g.addRelations(w, forRelations, slices.Concat(units, scales))
	g.addStages(staged, inputs)
	g.addOffers(late, nil)
	removals := g.addRemovals(w.removals)
	g.record(w.afterUnits, units...)
	if len(removals) == 0 {
		removals = []ChangeID{g.start}
	}
	g.record(w.afterRemovals, removals...)
	return g.changes
}

// add appends a change. Zeros among the changes that it waits for are ignored.
func (g *graph) add(action Action, after ...ChangeID) ChangeID {
	after = filter.Without(after, []ChangeID{0})
	slices.Sort(after)
	after = slices.Compact(after)
	id := ChangeID(len(g.changes) + 1)
	g.changes = append(g.changes, Change{ID: id, Action: action, After: after})
	for _, before := range after {
		delete(g.leaves, before)
	}
	g.leaves[id] = true
	return id
}

// then appends a change that waits for g.start, directly or through another.
func (g *graph) then(action Action, after ...ChangeID) ChangeID {
	if slices.ContainsFunc(after, func(id ChangeID) bool { return id >= g.start }) {
		return g.add(action, after...)
	}
	return g.add(action, append(slices.Clip(after), g.start)...)
}

// gate returns one change that stands for many, so that many more can wait for
// them without an edge for every pair.
func (g *graph) gate(reason GateReason, after []ChangeID) ChangeID {
	after = filter.Without(after, []ChangeID{0})
	switch len(after) {
	case 0:
		return 0
	case 1:
		return after[0]
	}
	return g.add(Gate{reason}, after...)
}

func (g *graph) record(edit *Record, after ...ChangeID) ChangeID {
	if edit == nil {
		return 0
	}
	return g.add(*edit, after...)
}

// addSettings comes first. A machine keeps the proxies, spaces and constraints that it was asked for with.
func (g *graph) addSettings(w settingsWork) {
	for _, actions := range [][]Action{w.pools, w.others} {
		var set []ChangeID
		for _, action := range actions {
			set = append(set, g.then(action))
		}
		g.start = cmp.Or(g.gate(SettingsInPlace, set), g.start)
	}
}

// restoreFloats comes before any wait, since an application may not become ready without them.
func (g *graph) restoreFloats(applications []applicationWork) {
	var restores []ChangeID
	for _, app := range applications {
		if app.restore != nil {
			restores = append(restores, g.then(*app.restore))
		}
	}
	g.start = cmp.Or(g.gate(EarlierChangesDone, restores), g.start)
}

// addInputs adds the uploads and resources, and returns those of each application.
// Only the controller can judge the ones that the bundle names, so nothing else
// starts until it has accepted them all.
func (g *graph) addInputs(applications []applicationWork) map[string][]ChangeID {
	inputs, uploads := map[string][]ChangeID{}, map[string]ChangeID{}
	var mustBeAccepted []ChangeID
	for _, app := range applications {
		if upload := app.upload; upload != nil {
			if uploads[upload.Digest] == 0 {
				uploads[upload.Digest] = g.then(*upload)
				mustBeAccepted = append(mustBeAccepted, uploads[upload.Digest])
			}
			inputs[app.name] = []ChangeID{uploads[upload.Digest]}
		}
		if app.resources == nil || app.resources.takesEffect {
			continue
		}
		id := g.then(app.resources.action, inputs[app.name]...)
		inputs[app.name] = append(inputs[app.name], id)
		if app.resources.stated {
			mustBeAccepted = append(mustBeAccepted, id)
		}
	}
	if len(mustBeAccepted) > 0 {
		g.start = g.add(Gate{UploadsAccepted}, append(mustBeAccepted, g.start)...)
	}
	return inputs
}

// prepareRefreshes adds to each application's inputs its action, and then the resources
// that it would take up at once.
func (g *graph) prepareRefreshes(applications []applicationWork, inputs map[string][]ChangeID) {
	for _, app := range applications {
		if app.beforeRefresh != nil {
			inputs[app.name] = append(inputs[app.name], g.then(*app.beforeRefresh, inputs[app.name]...))
		}
		if app.resources != nil && app.resources.takesEffect {
			inputs[app.name] = append(inputs[app.name], g.then(app.resources.action, inputs[app.name]...))
		}
	}
}

// addApplication returns the change that scales it up, if there is one.
func (g *graph) addApplication(app applicationWork, inputs []ChangeID) (scale ChangeID) {
	var installed ChangeID
	updated := g.updateStorage(app)
	if app.install != nil {
		installed = g.add(app.install, append(slices.Clip(inputs), g.start, updated)...)
	}
	installed = g.grantOnceDeployed(app, installed)
	ready := []ChangeID{installed, updated}
	for _, action := range app.settings {
		if action.Kind() == KindConstrain {
			// Constraints do not depend on the charm.
			ready = append(ready, g.then(action))
		} else {
			ready = append(ready, g.then(action, installed))
		}
	}
	g.installed[app.name], g.ready[app.name] = installed, ready
	if app.scale != nil {
		scale = g.then(*app.scale, ready...)
	}
	if app.expose != nil && len(app.expose.Endpoints) == 0 {
		// Closing ports waits for nothing.
		g.then(*app.expose)
	} else if app.expose != nil {
		g.then(*app.expose, ready...)
	}
	if app.annotate != nil {
		g.then(*app.annotate, installed)
	}
	return scale
}

// newClaimsWithin is the time for Juju to pass new storage on to Kubernetes. It does
// that apart from scaling, so a scale that came at once could overtake it.
const newClaimsWithin = 5 * time.Second

// updateStorage returns the change after which new units get the new storage, if there is one.
func (g *graph) updateStorage(app applicationWork) ChangeID {
	if app.storage == nil {
		return 0
	}
	updated := g.then(*app.storage)
	if app.scale == nil {
		return updated
	}
	return g.add(Await{Pause: newClaimsWithin}, updated)
}

// addRelations makes room as late as it can, so that no application is left without
// a relation because its new partner could not be deployed.
func (g *graph) addRelations(w work, room []Remove, units []ChangeID) {
	var settled ChangeID
	if w.awaitAgents != nil {
		settled = g.then(*w.awaitAgents, slices.AppendSeq(units, maps.Values(g.installed))...)
	}
	blocked, free := filter.Split(w.relates, func(r Relate) bool { return needsRoom(r, room) })
	for _, relate := range free {
		ends := relate.Relation.Ends
		g.then(relate, slices.Concat([]ChangeID{settled}, g.ready[ends[0].Application], g.ready[ends[1].Application])...)
	}
	g.makeRoom(room)
	for _, relate := range blocked {
		g.then(relate)
	}
}

// needsRoom reports whether a relation shares an endpoint with one that has yet to go.
func needsRoom(r Relate, room []Remove) bool {
	return slices.ContainsFunc(room, func(remove Remove) bool { return shareEndpoint(r, remove) })
}

func shareEndpoint(r Relate, room Remove) bool {
	return len(filter.Among(r.Relation.Ends[:], room.Objects[0].Ends[:])) > 0
}

// addOffers returns the changes to endpoints, by application. They follow its inputs.
func (g *graph) addOffers(offers []offerWork, inputs map[string][]ChangeID) map[string][]ChangeID {
	byApplication := map[string][]ChangeID{}
	for _, w := range offers {
		var offered ChangeID
		if w.offer != nil {
			offered = g.then(*w.offer, append(slices.Clip(inputs[w.offer.Application]), g.installed[w.offer.Application])...)
			byApplication[w.offer.Application] = append(byApplication[w.offer.Application], offered)
		}
		for _, grant := range w.grants {
			g.then(grant, offered)
		}
	}
	return byApplication
}
