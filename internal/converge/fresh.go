package converge

import (
	"context"
	"reflect"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/ready"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

// freshPlan plans against a model in which nothing that matters is in motion.
// leased says that the run held the lease from before that model was read.
func (r *run) freshPlan(ctx context.Context) (snapshot *model.Snapshot, p *plan.Plan, leased bool, err error) {
	for {
		leased = r.lease.held()
		if snapshot, err = r.read(ctx); err != nil {
			return nil, nil, false, err
		}
		wait := r.reasonToWait(ctx, snapshot, leased)
		if wait == nil {
			p, err = Plan(ctx, r.storeFor(snapshot), snapshot, r.jobFor(snapshot))
			switch {
			case err != nil || p.Problems.Errors() > 0:
				return snapshot, p, leased, err
			case len(p.Dying) > 0:
				wait = func() error { return r.session.awaitRemoved(ctx, ctx, plan.Await{Gone: p.Dying}) }
			case r.mayBeUndone(snapshot, p):
				wait = func() error { return r.session.pause(ctx, r.cutOff.Add(quietFor), ready.LateCall) }
			default:
				return snapshot, p, leased, nil
			}
		}
		if err := wait(); err != nil {
			return nil, nil, false, err
		}
		r.forgetCharms()
	}
}

// read also sets the lease's clock by the controller's.
func (r *run) read(ctx context.Context) (*model.Snapshot, error) {
	needs := r.job.needs()
	needs.OnStatus = func(status *model.Snapshot) { r.askStoreEarly(ctx, status) }
	snapshot, clock, err := r.session.read(ctx, r.job, needs)
	if err != nil {
		return nil, err
	}
	r.lease.clock = clock
	r.lease.own.User = snapshot.User
	r.noteKilledRun(snapshot.Record.Leases)
	return snapshot, nil
}

// askStoreEarly starts to look for newer revisions, which is the slowest part of an
// unchanged rerun. The store keeps the answers, and the plan reports any failure.
func (r *run) askStoreEarly(ctx context.Context, status *model.Snapshot) {
	store := r.store
	for name, app := range r.job.Bundle.Applications {
		q, follows := charms.HeadQuery(app, status)
		if follows && r.job.includes(name) && !r.job.Remove {
			r.asking.Go(func() { _, _ = store.Resolve(ctx, q) })
		}
	}
}

// reasonToWait returns the wait that must end before the model can be planned
// against, or nil if there is none.
func (r *run) reasonToWait(ctx context.Context, snapshot *model.Snapshot, leased bool) func() error {
	if !leased && len(r.lease.live(snapshot.Record.Leases)) > 0 {
		return func() error { return r.awaitLease(ctx) }
	}
	// The run knows better than the record what became of its own calls.
	intents := filter.Keep(r.job.intents(snapshot), func(i record.Intent) bool { return i.Run != r.job.Run && !r.hasWaitedFor(i) })
	if len(intents) > 0 && !r.resumed {
		r.resumed = true
		r.session.Observer.Recovering(ready.Recovery{Step: ready.Resume})
	}
	if r.unanswered != nil {
		intents = append(intents, *r.unanswered)
	}
	open := outstanding(snapshot, intents)
	if len(open) == 0 {
		r.unanswered = nil
		return nil
	}
	return func() error {
		givenUp, err := r.session.awaitArrivals(ctx, snapshot, open)
		if err == nil {
			r.waitedFor, r.givenUp, r.unanswered = append(r.waitedFor, open...), append(r.givenUp, givenUp...), nil
		}
		return err
	}
}

func (r *run) hasWaitedFor(intent record.Intent) bool {
	return slices.ContainsFunc(r.waitedFor, func(other record.Intent) bool { return reflect.DeepEqual(other, intent) })
}

// jobFor says whether the machines that look like those of the intent are the run's own.
func (r *run) jobFor(snapshot *model.Snapshot) Job {
	job := r.job
	job.OwnIntent = r.askedForMachines && slices.ContainsFunc(job.intents(snapshot), func(i record.Intent) bool { return i.Run == job.Run })
	return job
}

// storeFor adds no charm to a model whose changes are blocked, as Juju would allow that.
func (r *run) storeFor(snapshot *model.Snapshot) charms.Store {
	if snapshot.Blocks.Changes != nil {
		return r.session.Model.ReadOnlyStore(snapshot.CharmhubURL)
	}
	return r.store
}

// forgetCharms makes the next plan ask the store again, as time has passed.
func (r *run) forgetCharms() {
	r.store = charms.Remembering(r.session.Model)
}
