package plan

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/object"
)

// addRemovals puts the removals after every other change, and returns them.
func (g *graph) addRemovals(w removalWork) []ChangeID {
	if len(w.removes)+len(w.scales)+len(w.retirements)+len(w.machines) == 0 {
		return nil
	}
	var removals []ChangeID
	if len(w.removes)+len(w.scales) > 0 {
		g.recheck()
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
	for _, scale := range w.scales {
		removals = append(removals, g.then(scale))
	}
	for _, round := range w.retirements {
		// An application is not ready while one of its units is still leaving.
		g.awaitReady(round.ready)
		g.recheck()
		removals = append(removals, g.then(round.remove))
	}
	if len(w.machines) > 0 {
		emptied := g.then(Await{Empty: w.machines}, removals...)
		removals = append(removals, g.then(Remove{What: object.KindMachine, Objects: object.Named(object.KindMachine, w.machines)}, emptied))
	}
	return removals
}

// recheck makes all that follows wait for every change so far, and for a fresh look
// at the model. There is no need for one if nothing so far takes any time.
func (g *graph) recheck() {
	if slices.ContainsFunc(g.changes, func(c Change) bool { return c.Action.Kind() != KindRecord }) {
		g.start = g.add(Recheck{}, g.unawaited()...)
	}
}
