package plan

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// addRemovals puts the removals after every other change, and returns them.
func (g *graph) addRemovals(w removalWork) []ChangeID {
	return slices.Concat(g.addAbandoned(w), g.addUnwanted(w), g.addRetirements(w.retirements), g.addEmptied(w.machines))
}

// addAbandoned comes first, since nothing else can finish going while it has a unit
// on a machine that is down.
func (g *graph) addAbandoned(w removalWork) []ChangeID {
	if len(w.abandoned) == 0 {
		return nil
	}
	g.awaitReady(w.readyToAbandon)
	g.recheck()
	var removals, gone []ChangeID
	for _, remove := range w.abandoned {
		removals = append(removals, g.then(remove))
	}
	for i, remove := range w.abandoned {
		await := Await{Gone: remove.Objects, Forced: true}
		if remove.What == object.KindMachine {
			await = Await{Empty: remove.Names(), Forced: true}
		}
		gone = append(gone, g.add(await, removals[i]))
	}
	g.start = g.gate(EarlierChangesDone, gone)
	return removals
}

// addUnwanted adds the removals that need not wait for one another.
func (g *graph) addUnwanted(w removalWork) []ChangeID {
	if len(w.removes)+len(w.scales)+len(w.revokes) == 0 {
		return nil
	}
	if len(w.revokes) > 0 {
		// A hook that began before the option changed may still read the old secret.
		g.start = g.add(Await{Agents: formerReaders(w.revokes)}, g.unawaited()...)
	}
	g.recheck()
	if g.runActions(w.actions) {
		g.recheck()
	}
	var removals []ChangeID
	for _, revoke := range w.revokes {
		removals = append(removals, g.then(revoke))
	}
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

func formerReaders(revokes []RevokeSecret) map[string]int {
	applications := map[string]int{}
	for _, revoke := range revokes {
		applications[revoke.Application] = 0
	}
	return applications
}

func (g *graph) addRetirements(rounds []retirement) []ChangeID {
	var removals []ChangeID
	for _, round := range rounds {
		// An application is not ready while one of its units is still leaving.
		await := Await{Ready: round.ready}
		for _, run := range round.actions {
			await.Draining = append(await.Draining, run.Unit)
		}
		g.start = g.add(await, g.unawaited()...)
		g.recheck()
		if g.runActions(round.actions) {
			// An action may take hours, and move work to the other units.
			g.start = g.add(await, g.unawaited()...)
			g.recheck()
		}
		removals = append(removals, g.then(round.remove))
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
	g.recheck()
	var due []RunAction
	due, g.beforeRoom = filter.Split(g.beforeRoom, func(run RunAction) bool {
		return slices.ContainsFunc(removals, func(remove Remove) bool { return remove.Objects[0].Ends.Joins(run.Application) })
	})
	if g.runActions(due) {
		g.recheck()
	}
	var await Await
	var removed []ChangeID
	for _, remove := range removals {
		removed = append(removed, g.then(remove))
		await.Gone = append(await.Gone, remove.Objects...)
	}
	g.start = g.add(await, removed...)
}

// runActions reports whether there were any.
func (g *graph) runActions(actions []RunAction) bool {
	for _, run := range actions {
		g.then(run)
	}
	return len(actions) > 0
}

// recheck makes all that follows wait for every change so far, and for a fresh look
// at the model. There is no need for one if nothing so far takes any time.
func (g *graph) recheck() {
	if slices.ContainsFunc(g.changes, func(c Change) bool { return c.Action.Kind() != KindRecord }) {
		g.start = g.add(Recheck{}, g.unawaited()...)
	}
}
