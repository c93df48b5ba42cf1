package plan

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// unitGraph adds the machines and units of a plan to its graph.
type unitGraph struct {
	graph  *graph
	layout layout.Layout
	// madeBy holds the change that makes each destination.
	madeBy map[layout.DestinationID]ChangeID
	// latest holds, by application, the last change so far that adds units to it.
	latest map[string]ChangeID
}

// addUnits adds the three rounds of unitWork, and returns the changes that add units.
func (g *graph) addUnits(w unitWork) []ChangeID {
	for _, remove := range w.stranded {
		application := model.ApplicationOf(remove.Objects[0].Name)
		g.ready[application] = append(g.ready[application], g.then(remove))
	}
	u := unitGraph{graph: g, layout: w.layout, madeBy: map[layout.DestinationID]ChangeID{}, latest: map[string]ChangeID{}}
	u.addMachines(w.hosts, 0)
	for _, annotate := range w.annotations {
		g.then(annotate, u.madeBy[annotate.Destination])
	}
	u.addMachines(w.containers, 0)
	placed := u.addRound(w.placed, 0)

	var occupying, picked []ChangeID
	for i, add := range w.placed {
		if w.onEmptyMachines[add.Application] {
			occupying = append(occupying, placed[i])
		}
		if slices.ContainsFunc(add.Units, func(unit layout.Unit) bool { return w.layout.Destination(unit.Destination).Auto }) {
			picked = append(picked, placed[i])
		}
	}
	var unplaced, following []ChangeID
	if len(w.unplaced) > 0 {
		unplaced = u.addRound(w.unplaced, g.gate(MachinesOccupied, occupying))
	}
	if len(w.following) > 0 {
		landed := g.gate(UnplacedUnitsLanded, slices.Concat(unplaced, picked))
		u.addMachines(w.lateContainers, landed)
		following = u.addRound(w.following, landed)
	}
	return slices.Concat(placed, unplaced, following)
}

func (u unitGraph) addMachines(action AddMachines, gate ChangeID) {
	if len(action.Destinations) == 0 {
		return
	}
	after := []ChangeID{gate}
	for _, id := range action.Destinations {
		after = append(after, u.madeBy[u.layout.Destination(id).Host])
	}
	change := u.graph.then(action, after...)
	for _, id := range action.Destinations {
		u.madeBy[id] = change
	}
}

// addRound makes each unit wait for the one that it goes beside. If it landed
// first and the run were cut short, the next run would not know that the machine
// is meant for that other unit.
func (u unitGraph) addRound(actions []AddUnits, gate ChangeID) []ChangeID {
	changes := make([]ChangeID, len(actions))
	for i, action := range actions {
		after := slices.Concat(u.graph.ready[action.Application], []ChangeID{gate, u.latest[action.Application]})
		for _, unit := range action.Units {
			after = append(after, u.madeBy[unit.Destination], u.latest[unit.BesideApplication])
		}
		changes[i] = u.graph.then(action, after...)
		u.latest[action.Application] = changes[i]
	}
	return changes
}
