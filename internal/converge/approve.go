package converge

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/apply"
	"github.com/juju-bundler/juju-bundler/internal/approval"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// ErrRefused means that a plan has errors among its problems, or was not approved.
var ErrRefused = errors.New("nothing was changed")

// errorCount counts the errors among some problems, which have been printed already.
type errorCount int

func (n errorCount) Error() string        { return "found " + english.Count(int(n), "error") }
func (n errorCount) Is(target error) bool { return target == ErrRefused }

// Refusal returns the error for a list of problems, if any of them is one.
func Refusal(problems diag.List) error {
	if n := problems.Errors(); n > 0 {
		return errorCount(n)
	}
	return nil
}

// NotApproved is the error of a plan that needed a yes, and did not get one.
type NotApproved struct{ Cause error }

func (e *NotApproved) Error() string { return e.Cause.Error() }

// approvedPlan plans until it has one that the operator has seen, has approved if
// it needs that, and that was made under the lease if it writes anything.
func (r *run) approvedPlan(ctx context.Context) (*model.Snapshot, *plan.Plan, error) {
	r.forgetCharms()
	for {
		snapshot, p, leased, err := r.freshPlan(ctx)
		if err != nil {
			return nil, nil, err
		}
		var excess []approval.Effect
		if r.shown != nil {
			excess = r.shown.Excess(p)
		}
		if err := r.checkReviewed(p, snapshot); err != nil {
			return nil, nil, err
		}
		switch drained := r.checkDrained(p, snapshot); {
		case p.Problems.Errors() > 0:
			r.show(p, nil, false)
			return nil, nil, r.refuse(errorCount(p.Problems.Errors()))
		case drained != nil:
			return nil, nil, r.refuse(drained)
		case r.mustAsk(p, excess):
			err = r.ask(ctx, p, excess)
		case leased || len(p.Changes) == 0:
			r.show(p, excess, r.shown != nil && len(excess) == 0)
			return snapshot, p, nil
		default:
			// Another run may change the model until the lease is taken, so only a
			// plan that is made afterwards counts.
			err = r.takeLease(ctx, snapshot.Record.Leases)
		}
		if err != nil {
			return nil, nil, err
		}
	}
}

// checkReviewed refuses a plan that is not within the saved one, if there is one.
func (r *run) checkReviewed(p *plan.Plan, snapshot *model.Snapshot) error {
	if r.job.Reviewed == nil || p.Problems.Errors() > 0 {
		return nil
	}
	difference, stale := r.job.Reviewed.Check(p, snapshot)
	if stale == nil {
		return nil
	}
	r.session.Observer.Planned(p, false)
	r.session.Observer.Deviated(difference)
	return r.refuse(stale)
}

func (r *run) mustAsk(p *plan.Plan, excess []approval.Effect) bool {
	if r.operator.Confirm == nil || r.job.Reviewed != nil {
		return false
	}
	if r.confirmed {
		return len(excess) > 0
	}
	return p.NeedsConsent() || (r.operator.ConfirmAll && len(approval.Of(p).Effects) > 0)
}

// show tells the operator of a plan. If it is within the last that they saw, that
// one goes on being what later plans are held against.
func (r *run) show(p *plan.Plan, excess []approval.Effect, within bool) {
	r.session.Observer.Planned(p, within)
	if len(excess) > 0 {
		r.session.Observer.Deviated(approval.Difference{Excess: excess})
	}
	if !within {
		r.shown = new(approval.Of(p))
	}
}

// ask lets go of the lease first, since the answer may be long in coming.
func (r *run) ask(ctx context.Context, p *plan.Plan, excess []approval.Effect) error {
	if err := r.lease.release(r.calls); err != nil {
		return err
	}
	r.show(p, excess, false)
	err := r.operator.Confirm(ctx, p)
	if refusal, refused := errors.AsType[*NotApproved](err); refused {
		return r.refuse(refusal)
	}
	r.confirmed = err == nil
	r.forgetCharms()
	return err
}

// refuse ends the run, and says whether it has left the model as it was. It does
// not wrap the cause, which may be an ErrRefused when the model has been changed.
func (r *run) refuse(cause error) error {
	r.refused = true
	if r.session.applied {
		return fmt.Errorf("cannot go on: %v", cause)
	}
	return fmt.Errorf("%v; %w", cause, ErrRefused)
}

// recheck plans again just before the removals, or their actions, that follow a change. They go ahead
// only if the model shows every change so far, and a plan made now would remove each
// of them too, and lose nothing more.
func (r *run) recheck(ctx context.Context, current *plan.Plan, check plan.Change) error {
	// What it takes to plan the job is enough to check any of its changes.
	snapshot, err := r.readBack(ctx, r.unchecked.list(), r.job.needs())
	if errors.Is(ctx.Err(), context.Canceled) && !errors.Is(err, approval.ErrShortfall) {
		return apply.ErrStopped
	}
	if err != nil {
		return err
	}
	fresh, err := Plan(r.calls, r.store, snapshot, r.job)
	if err != nil {
		return err
	}
	next := current.Changes[check.ID:]
	if end := slices.IndexFunc(next, func(c plan.Change) bool { return !plan.IsPartOfRemoval(c.Action) }); end >= 0 {
		next = next[:end]
	}
	same := len(approval.Of(current).Excess(fresh))+len(approval.Of(fresh).Excess(&plan.Plan{Changes: next})) == 0
	// Only room for a refresh is made while units are still to come.
	lacksUnits := fresh.Totals().Units > 0 && !slices.ContainsFunc(current.Changes[check.ID:], makesRoom)
	if !same || fresh.Problems.Errors() > 0 || lacksUnits {
		return model.ErrStale
	}
	return nil
}

func makesRoom(c plan.Change) bool {
	remove, _ := c.Action.(plan.Remove)
	return remove.MakesRoom
}
