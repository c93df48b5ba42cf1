// Package apply runs a plan. Each change starts as soon as its own dependencies
// are done and nothing that it conflicts with is running.
package apply

import (
	"context"
	"errors"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

// State is how far a change has got.
type State string

// Every change ends in one of the states after Started.
const (
	Started State = "started"
	Done    State = "done"
	Failed  State = "failed"
	// Skipped means that something it depends on failed.
	Skipped State = "skipped"
	// Cancelled means that the run stopped first. With an error, the change had
	// started, and may have taken effect.
	Cancelled State = "cancelled"
)

// ErrStopped ends a change, and the run, between two calls.
var ErrStopped = errors.New("stopped before the next call")

// Event reports that a change has reached a state.
type Event struct {
	Change plan.Change
	State  State
	// Made holds the IDs of new machines or the names of new units, in the
	// action's order, or the ID of a task. A machine that was not made is empty.
	Made []string
	// Receipt is set for a change that is done.
	Receipt plan.Receipt
	Err     error
}

// Options is what a run needs besides its plan and its target.
type Options struct {
	// Record is the model's, as the plan found it.
	Record record.Record
	// Parallel bounds the changes that run at once. One always may.
	Parallel int
	// Stop, once closed, lets the calls under way finish and starts no more.
	Stop <-chan struct{}
	// Report receives every event, from one goroutine.
	Report func(Event)
	// Await and Recheck carry out the actions of those names, which only read.
	Await   func(context.Context, plan.Await) error
	Recheck func(context.Context, plan.Change) error
	// RunAction returns the ID of the task that it has started, and waits for its end.
	RunAction func(context.Context, plan.RunAction) (string, error)
	// ReadBack fails unless the model shows the changes that are done. It is called
	// before the record forgets what they have removed.
	ReadBack func(context.Context) error
}

// Result accounts for every change of a plan.
type Result struct {
	// Ended holds each change's last event, in the plan's order.
	Ended []Event
	// Recorded holds the last value that the run wrote to each entry of the record.
	Recorded map[string]string
	// Unanswered holds the machines and units that the run asked for in calls that
	// got no reply. The controller may still be at work on them. It is nil if
	// there are none.
	Unanswered *record.Intent
}

// Count returns how many changes ended in a state, leaving out bookkeeping that
// did not fail.
func (r Result) Count(state State) int {
	n := 0
	for _, e := range r.Ended {
		if e.State == state && (state == Failed || !e.Change.Action.Kind().Bookkeeping()) {
			n++
		}
	}
	return n
}

// Complete reports whether every change is done.
func (r Result) Complete() bool {
	return !slices.ContainsFunc(r.Ended, func(e Event) bool { return e.State != Done })
}

// Cause returns the first error of a kind that ended a change, or nil.
func (r Result) Cause(kind error) error {
	for _, e := range r.Ended {
		if errors.Is(e.Err, kind) {
			return e.Err
		}
	}
	return nil
}

// Run applies the plan, and returns when nothing is running. Cancelling ctx
// abandons the calls in flight.
func Run(ctx context.Context, p *plan.Plan, target Target, options Options) Result {
	e := newExecutor(p, target, options)
	result := Result{Ended: newScheduler(p.Changes, e).run(ctx), Unanswered: e.unanswered()}
	canWrite := result.Cause(model.ErrDisconnected) == nil && result.Cause(model.ErrDenied) == nil && ctx.Err() == nil
	if !result.Complete() && result.Unanswered == nil && canWrite {
		// If this fails, the next run only waits longer than it need.
		_ = e.ledger.editIntent(ctx, func(_ *record.Record, intent *record.Intent) { intent.Answered = true })
	}
	result.Recorded = e.ledger.written
	return result
}
