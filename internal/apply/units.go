package apply

import (
	"context"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

// addUnits returns the names of the units that it made.
func (e *executor) addUnits(ctx context.Context, a plan.AddUnits) ([]string, error) {
	var made []string
	for batch := range slices.Chunk(a.Units, batchSize) {
		if len(made) > 0 && e.stopping() {
			return made, ErrStopped
		}
		names, err := e.addUnitBatch(ctx, plan.AddUnits{Application: a.Application, Units: batch})
		made = append(made, names...)
		if err != nil {
			return made, err
		}
	}
	return made, nil
}

func (e *executor) addUnitBatch(ctx context.Context, a plan.AddUnits) ([]string, error) {
	var machines []string
	if !a.Unplaced() {
		for _, u := range a.Units {
			machines = append(machines, e.machines.get(u.Destination))
		}
	}
	// Changes that add units to one application never overlap.
	e.unitsAsked.set(a.Application, e.unitsAsked.get(a.Application)+len(a.Units))
	names, err := e.target.AddUnits(ctx, a.Application, len(a.Units), machines)
	if replyLost(ctx, err) {
		e.unitsUnanswered.set(a.Application, true)
	}
	followed := slices.ContainsFunc(a.Units, func(u layout.Unit) bool { return u.Unplaced && e.followed[u.Destination] })
	if err != nil || !followed {
		return names, err
	}
	machines, err = e.target.MachinesOf(ctx, names)
	for i, id := range machines {
		e.machines.set(a.Units[i].Destination, id)
	}
	return names, err
}

// unanswered narrows the run's intent to what it asked for and got no reply to.
func (e *executor) unanswered() *record.Intent {
	intent, _ := e.ledger.intent()
	planned := e.layout.UnitsToAdd()
	units := map[string]int{}
	for name, wanted := range intent.Units {
		if e.unitsUnanswered.get(name) {
			units[name] = wanted - planned[name] + e.unitsAsked.get(name)
		}
	}
	intent.Units = units
	if !e.machinesUnanswered.Load() {
		intent.Requests = nil
	}
	if len(intent.Units)+len(intent.Requests) == 0 {
		return nil
	}
	return &intent
}
