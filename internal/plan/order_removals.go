package plan

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// addRemovals puts the removals after every other change, and returns them.
func (g *graph) addRemovals(w removalWork) []ChangeID {
	return slices.Concat(g.addAbandoned(w), g.addUnwanted(w), g.addRetirements(w.retirements), g.addRevokes(w.revokes), g.addEmptied(w.machines))
}

// addAbandoned comes first, since nothing else can finish going while it has a unit
// on a machine that is down.
func (g *graph) addAbandoned(w removalWork) []ChangeID {
	if len(w.abandoned) == 0 {
		return nil
	}
	g.prepareRemoval(Await{Ready: w.readyToAbandon}, nil)
	var removals, gone []ChangeID
	for _, remove := range w.abandoned {
		removals = append(removals, g.then(remove))
	}
	for i, remove := range w.abandoned {
		await := Await{Gone: remove.Objects, Forced: true}
		if remove.What == object.KindMachine {
			// It looks alive for as long as it holds anything.
			await.Empty = remove.Names()
		}
		gone = append(gone, g.add(await, removals[i]))
	}
	g.start = g.gate(EarlierChangesDone, gone)
	return removals
}

// addUnwanted adds the removals that need not wait for one another.
func (g *graph) addUnwanted(w removalWork) []ChangeID {
	if len(w.removes)+len(w.scales) == 0 {
		return nil
	}
	refreshed := map[string]int{}
	for _, run := range filter.Keep(w.actions, func(run RunAction) bool { return g.installed[run.Application] != 0 }) {
		refreshed[run.Application] = 0
	}
	// Their actions may need the new charm.
	g.prepareRemoval(Await{Agents: refreshed}, w.actions)
	var removals []ChangeID
	for _, scale := range w.scales {
		removals = append(removals, g.then(scale))
	}
	var offers ChangeID
	for _, remove := range w.removes {
		var after ChangeID
		if remove.What == object.KindApplication {
			// Juju refuses to remove an application that has an offer.
			after = offers
		}
		if remove.What == object.KindSecret && len(w.readers) > 0 {
			// A unit's last hooks may still read it.
			g.then(Await{Gone: w.readers}, removals...)
			g.recheck()
		}
		id := g.then(remove, after)
		if remove.What == object.KindOffer {
			offers = id
		}
		removals = append(removals, id)
	}
	return removals
}

func (g *graph) addRetirements(rounds []retirement) []ChangeID {
	var removals []ChangeID
	for _, round := range rounds {
		// An application is not ready while one of its units is still leaving.
		await := Await{Ready: round.ready}
		for _, run := range round.actions {
			await.Draining = append(await.Draining, run.Unit)
		}
		g.prepareRemoval(await, round.actions)
		removals = append(removals, g.then(round.remove))
	}
	return removals
}

// addRevokes lets hooks end first, since one that began before an option changed may
// still read the old secret.
func (g *graph) addRevokes(revokes []RevokeSecret) []ChangeID {
	if len(revokes) == 0 {
		return nil
	}
	readers := map[string]int{}
	for _, revoke := range revokes {
		readers[revoke.Application] = 0
	}
	g.prepareRemoval(Await{Agents: readers}, nil)
	var removals []ChangeID
	for _, revoke := range revokes {
		removals = append(removals, g.then(revoke))
	}
	return removals
}

// addEmptied removes machines once every other removal has left them empty.
func (g *graph) addEmptied(machines []string) []ChangeID {
	if len(machines) == 0 {
		return nil
	}
	emptied := g.then(Await{Empty: machines}, g.unawaited()...)
	return []ChangeID{g.then(Remove{What: object.KindMachine, Objects: object.Named(object.KindMachine, machines)}, emptied)}
}

// makeRoom removes relations ahead of the changes that follow, and waits for them to go.
func (g *graph) makeRoom(removals []Remove) {
	if len(removals) == 0 {
		return
	}
	var due []RunAction
	due, g.beforeRoom = filter.Split(g.beforeRoom, func(run RunAction) bool {
		return slices.ContainsFunc(removals, func(remove Remove) bool { return remove.Objects[0].Ends.Joins(run.Application) })
	})
	g.prepareRemoval(Await{}, due)
	var await Await
	var removed []ChangeID
	for _, remove := range removals {
		removed = append(removed, g.then(remove))
		await.Gone = append(await.Gone, remove.Objects...)
	}
	g.start = g.add(await, removed...)
}

// prepareRemoval waits for any applications that await names, and looks at the model again.
// It does both before the actions and after them, since those may take hours.
func (g *graph) prepareRemoval(await Await, actions []RunAction) {
	check := func() {
		if len(await.Ready)+len(await.Agents) > 0 {
			g.start = g.add(await, g.unawaited()...)
		}
		g.recheck()
	}
	check()
	for _, run := range actions {
		g.then(run)
	}
	if len(actions) > 0 {
		check()
	}
}

// recheck makes all that follows wait for every change so far, and for a fresh look
// at the model. There is no need for one if nothing so far takes any time.
func (g *graph) recheck() {
	if slices.ContainsFunc(g.changes, func(c Change) bool { return c.Action.Kind() != KindRecord }) {
		g.start = g.add(Recheck{}, g.unawaited()...)
	}
}
