package apply

import (
	"context"
	"errors"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/retry"
)

// addMachines puts the requests on record, makes the machines, and records the
// top-level ones. Whenever it is cut short, a later run can tell what was made.
func (e *executor) addMachines(ctx context.Context, a plan.AddMachines) ([]string, error) {
	orders := make([]MachineOrder, len(a.Sites))
	requests := make([]model.Request, len(a.Sites))
	for i, site := range a.Sites {
		orders[i] = MachineOrder{Site: site}
		if site.Host != nil {
			// Juju may have chosen a container for an unplaced unit, and they do not nest.
			orders[i].Parent = model.HostOf(e.machines.get(site.Host))
		}
		requests[i] = site.Request(orders[i].Parent)
	}
	err := e.ledger.writeIntent(ctx, func(_ *model.Record, intent *model.Intent) {
		intent.Requests = slices.Concat(intent.Requests, requests)
	})
	if err != nil {
		return nil, err
	}
	made, err := e.order(ctx, orders)
	if a.Sites[0].Host != nil || stateAfter(ctx, err) == Cancelled {
		return made, err
	}
	if recordErr := e.recordHosts(ctx, a, made); recordErr != nil {
		// Nothing may land on a machine that the record does not know.
		return nil, errors.Join(err, recordErr)
	}
	return made, err
}

// order makes the machines. An item that lost a write conflict has left nothing
// behind, so it alone is asked for again.
func (e *executor) order(ctx context.Context, orders []MachineOrder) ([]string, error) {
	made := make([]string, len(orders))
	var refused error
	pending := orders
	err := retry.Transient(ctx, func() error {
		results, err := e.target.AddMachines(ctx, pending)
		if err != nil {
			return err
		}
		var again []MachineOrder
		for i, result := range results {
			switch {
			case result.Err == nil:
				e.machines.set(pending[i].Site, result.ID)
			case errors.Is(result.Err, model.ErrTransient):
				again, err = append(again, pending[i]), result.Err
			case refused == nil:
				refused = result.Err
			}
		}
		pending = again
		return err
	})
	for i, order := range orders {
		made[i] = e.machines.get(order.Site)
	}
	return made, errors.Join(refused, err)
}

// recordHosts moves the machines that were made from the intent to the entries
// that name them for good.
func (e *executor) recordHosts(ctx context.Context, a plan.AddMachines, made []string) error {
	return e.ledger.writeIntent(ctx, func(r *model.Record, intent *model.Intent) {
		// These were the last to be added, and every one has now been answered.
		intent.Requests = intent.Requests[:len(intent.Requests)-len(made)]
		intent.Seen = slices.Clone(intent.Seen)
		created := map[string][]string{}
		for i, id := range made {
			if id == "" {
				continue
			}
			intent.Seen = append(intent.Seen, id)
			if entry, bound := a.Bindings[a.Sites[i]]; bound {
				entry.Machine = id
				r.Bind(entry)
			} else {
				created[a.Sites[i].Application] = append(created[a.Sites[i].Application], id)
			}
		}
		plan.Record{Created: created}.Edit(r)
	})
}

func (e *executor) addUnits(ctx context.Context, a plan.AddUnits) ([]string, error) {
	var machines []string
	followed := false
	for _, u := range a.Units {
		if followed = followed || e.followed[u.Site]; !a.Unplaced() {
			machines = append(machines, e.machines.get(u.Site))
		}
	}
	names, err := e.target.AddUnits(ctx, a.Application, len(a.Units), machines)
	if err != nil || !a.Unplaced() || !followed {
		return names, err
	}
	machines, err = e.target.MachinesOf(ctx, names)
	for i, id := range machines {
		e.machines.set(a.Units[i].Site, id)
	}
	return names, err
}
