package converge

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/apply"
	"github.com/juju-bundler/juju-bundler/internal/approval"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

// Juju ignores a field that it does not know, and answers success. So a run reads
// back each of its changes, once: at its end, or before a step that relies on it,
// which is a wait, a removal, or the record's forgetting of what was removed.

// secondLookAfter is the pause before a change that is not shown is looked for once
// more. A snapshot takes several calls, so it is not of one moment.
const secondLookAfter = 500 * time.Millisecond

// finishedPlan is a plan of which the controller has accepted every change.
type finishedPlan struct {
	before *model.Snapshot
	plan   *plan.Plan
	// recorded holds what it wrote to the record.
	recorded map[string]string
}

// checkSoFar reads back the changes that are done, while a plan is being applied.
func (r *run) checkSoFar(ctx context.Context) error {
	done := r.unchecked.list()
	if len(done) == 0 {
		return nil
	}
	_, err := r.readBack(ctx, done, plan.NeedsToCheck(done))
	if errors.Is(err, context.Cause(ctx)) && errors.Is(ctx.Err(), context.Canceled) {
		return apply.ErrStopped
	}
	return err
}

// checkFinished reads back the rest, and the record. A run that wrote nothing reads nothing.
func (r *run) checkFinished(ctx context.Context) error {
	done := r.unchecked.list()
	if len(done)+len(r.finished.plan.Layout.Units)+len(r.givenUp) == 0 {
		if len(r.finished.recorded) == 0 {
			return nil
		}
		stored, err := r.session.Model.Record(r.calls)
		if err != nil {
			return fmt.Errorf("cannot check the changes: %w", err)
		}
		return r.checkRecord(&stored)
	}
	now, err := r.readBack(ctx, done, plan.NeedsToCheck(done))
	if err != nil {
		return err
	}
	if err := r.checkRecord(&now.Record); err != nil {
		return err
	}
	return r.finished.count(now, r.givenUp)
}

// checkRecord writes what the record lacks once more, and reads it into stored again,
// before it fails. A write that an interrupted run or a lost connection left behind
// can land late, over a newer one.
func (r *run) checkRecord(stored *record.Record) (err error) {
	patch := map[string]string{}
	for _, key := range stored.Lacks(r.finished.recorded) {
		patch[key] = r.finished.recorded[key]
	}
	// Once the lease has lapsed, the record may rightly be another run's.
	if len(patch) == 0 || !r.lease.held() {
		return nil
	}
	if err = r.session.Model.Annotate(r.calls, apply.Entity{}, patch); err == nil {
		*stored, err = r.session.Model.Record(r.calls)
	}
	if err != nil {
		return fmt.Errorf("cannot check the changes: %w", err)
	}
	var lacking []approval.Effect
	for _, key := range stored.Lacks(patch) {
		lacking = append(lacking, approval.EntryEffect(key, patch[key]))
	}
	return shortfall(lacking)
}

// readBack returns a snapshot that shows some changes, or else fails. Other changes
// may share the connection, so a signal ends a wait and not a read.
func (r *run) readBack(ctx context.Context, done []*plan.Receipt, needs model.Needs) (*model.Snapshot, error) {
	read := func(context.Context) (*model.Snapshot, error) { return r.session.Model.Snapshot(r.calls, needs) }
	for look := 1; ; look++ {
		now, err := r.session.readWhenStill(ctx, read)
		if err != nil {
			return nil, fmt.Errorf("cannot check the changes: %w", err)
		}
		var lacking []approval.Effect
		for _, receipt := range done {
			lacking = append(lacking, approval.StillToDo(*receipt, now)...)
		}
		if len(lacking) == 0 {
			r.unchecked.drop(done)
			return now, nil
		}
		if look > 1 || sleep(ctx, secondLookAfter) != nil {
			return nil, shortfall(lacking)
		}
	}
}

func shortfall(lacking []approval.Effect) error {
	if len(lacking) == 0 {
		return nil
	}
	// Changes end in any order.
	slices.SortStableFunc(lacking, func(a, b approval.Effect) int { return object.Compare(a.Object, b.Object) })
	return &approval.Shortfall{Effects: lacking}
}
