package converge

import (
	"errors"
	"fmt"
	"maps"

	"github.com/juju-bundler/juju-bundler/internal/english"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/placement"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

// count checks that the model has no more machines or units than a plan meant it to.
// A call that was given up on may have landed after all, or another writer may have
// added the same.
func (f *finishedPlan) count(now *model.Snapshot, givenUp []record.Intent) error {
	now.Constraints = f.before.Constraints
	return errors.Join(extraUnits(f.before, now, f.plan, givenUp), extraMachines(f.before, now, givenUp))
}

func extraUnits(before, now *model.Snapshot, p *plan.Plan, givenUp []record.Intent) error {
	added := map[string]int{}
	for _, intent := range givenUp {
		for name := range intent.Units {
			added[name] = 0
		}
	}
	maps.Copy(added, p.Layout.UnitsToAdd())
	removed := placedUnitsRemoved(before, p)
	var errs []error
	for name, count := range natural.All(added) {
		planned, found := before.Applications[name].PlacedUnits()+count-removed[name], now.Applications[name].PlacedUnits()
		if found > planned {
			errs = append(errs, fmt.Errorf("%s has %s, and the plan was for %d: another client or a delayed request has added more; add --prune to remove surplus units",
				name, english.Count(found, "unit"), planned))
		}
	}
	return errors.Join(errs...)
}

// placedUnitsRemoved counts them by application.
func placedUnitsRemoved(before *model.Snapshot, p *plan.Plan) map[string]int {
	removed := map[string]int{}
	for _, name := range object.IDs(object.KindUnit, p.Removed()) {
		if u := before.Unit(name); u.Machine != "" && !u.Dying {
			removed[u.Application()]++
		}
	}
	return removed
}

func extraMachines(before, now *model.Snapshot, givenUp []record.Intent) error {
	var extra []string
	for _, intent := range givenUp {
		for _, m := range placement.Unused(now, intent) {
			if before.Machines[m.ID] == nil {
				extra = append(extra, m.String())
			}
		}
	}
	if len(extra) == 0 {
		return nil
	}
	return fmt.Errorf("the model has more machines than were planned: a call that was cut short may have added %s; juju remove-machine removes them",
		english.Join(natural.Sorted(extra)))
}
