package apply

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/record"
	"github.com/juju-bundler/juju-bundler/internal/retry"
)

// batchSize bounds what one call adds or removes. The controller goes on with
// a call after its client has gone, and the next run has to wait for that to end.
const batchSize = 25

// addMachines returns one ID for each destination, which is empty if it was not made.
func (e *executor) addMachines(ctx context.Context, a plan.AddMachines) ([]string, error) {
	made := make([]string, 0, len(a.Destinations))
	var refused, fatal error
	for batch := range slices.Chunk(a.Destinations, batchSize) {
		ids := make([]string, len(batch))
		if fatal == nil && e.stopping() {
			fatal = ErrStopped
		}
		if fatal == nil {
			var refusal error
			refusal, fatal = e.addBatch(ctx, batch, ids)
			refused = cmp.Or(refused, refusal)
		}
		made = append(made, ids...)
	}
	return made, errors.Join(refused, fatal)
}

// addBatch puts the requests on record, makes the machines, and records the
// top-level ones. Whenever it is cut short, a later run can tell what was made.
// It fills in ids. A machine that is refused does not stop the others.
func (e *executor) addBatch(ctx context.Context, batch []layout.DestinationID, ids []string) (refused, fatal error) {
	orders := make([]MachineOrder, len(batch))
	requests := make([]record.Request, len(batch))
	for i, id := range batch {
		d := e.layout.Destination(id)
		orders[i] = MachineOrder{Destination: d, Parent: e.hostOf(d)}
		requests[i] = d.Request(orders[i].Parent)
	}
	err := e.ledger.editIntent(ctx, func(_ *record.Record, intent *record.Intent) {
		intent.Requests = slices.Concat(intent.Requests, requests)
	})
	if err != nil {
		return nil, err
	}
	refused, fatal = e.order(ctx, orders)
	for i, id := range batch {
		ids[i] = e.machines.get(id)
	}
	if replyLost(ctx, fatal) {
		e.machinesUnanswered.Store(true)
	}
	if orders[0].Destination.Host != 0 || stateAfter(ctx, fatal) == Cancelled {
		return refused, fatal
	}
	if err := e.recordHosts(ctx, batch, ids); err != nil {
		// Nothing may land on a machine that the record does not know.
		clear(ids)
		return refused, errors.Join(fatal, err)
	}
	return refused, fatal
}

// hostOf returns the machine to make a container on. Juju may have picked a container
// for an unplaced unit, and they do not nest.
func (e *executor) hostOf(d layout.Destination) string {
	return model.HostOf(e.machines.get(d.Host))
}

// order makes the machines. An item that lost a write conflict has left nothing
// behind, so it alone is asked for again.
func (e *executor) order(ctx context.Context, pending []MachineOrder) (refused, fatal error) {
	fatal = retry.Transient(ctx, func() error {
		results, err := e.target.AddMachines(ctx, pending)
		if err != nil {
			return err
		}
		var again []MachineOrder
		for i, result := range results {
			switch {
			case result.Err == nil:
				e.machines.set(pending[i].Destination.ID, result.ID)
			case errors.Is(result.Err, model.ErrTransient):
				again, err = append(again, pending[i]), result.Err
			default:
				refused = cmp.Or(refused, result.Err)
			}
		}
		pending = again
		return err
	})
	return refused, fatal
}

// recordHosts moves the machines that were made from the intent to the entries
// that name them for good.
func (e *executor) recordHosts(ctx context.Context, batch []layout.DestinationID, ids []string) error {
	edit := plan.Record{Created: map[string][]string{}, Directives: map[string]string{}}
	for i, id := range ids {
		if id == "" {
			continue
		}
		d := e.layout.Destination(batch[i])
		if entry, mapped := e.entries[d.ID]; mapped {
			entry.Machine = id
			edit.Remember = append(edit.Remember, entry)
		} else {
			edit.Created[d.Application] = append(edit.Created[d.Application], id)
		}
		if d.Directive != "" {
			edit.Directives[id] = d.Directive
		}
	}
	return e.ledger.editIntent(ctx, func(r *record.Record, intent *record.Intent) {
		// These requests were the last to be added, and every one has been answered.
		intent.Requests = intent.Requests[:len(intent.Requests)-len(batch)]
		intent.Seen = slices.Concat(intent.Seen, filter.Without(ids, []string{""}))
		edit.Edit(r)
	})
}

// hasItsMachines reports whether an action can go ahead though one before it has
// failed: one that added machines, and made all those that the action needs.
func (e *executor) hasItsMachines(action plan.Action, before Event) bool {
	failed, addsMachines := before.Change.Action.(plan.AddMachines)
	if !addsMachines || len(before.Made) != len(failed.Destinations) {
		return false
	}
	needed := map[layout.DestinationID]bool{}
	switch a := action.(type) {
	case plan.AddUnits:
		for _, u := range a.Units {
			needed[u.Destination] = true
		}
	case plan.AddMachines:
		for _, id := range a.Destinations {
			needed[e.layout.Destination(id).Host] = true
		}
	case plan.Annotate:
		needed[a.Destination] = true
	default:
		return false
	}
	for i, id := range before.Made {
		if id == "" && needed[failed.Destinations[i]] {
			return false
		}
	}
	return true
}
