// Package apply runs a plan. Each change starts as soon as its own dependencies
// are done and nothing that it conflicts with is running.
package apply

import (
	"context"
	"errors"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/plan"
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

// Event reports that a change has reached a state.
type Event struct {
	Change *plan.Change
	State  State
	// Made holds the IDs of new machines or the names of new units, in the
	// action's order. An item that failed is empty.
	Made []string
	Err  error
}

// Options tunes a run.
type Options struct {
	// Parallel bounds the changes that run at once. One always may.
	Parallel int
	// Stop, once closed, lets running changes finish and starts no more.
	Stop <-chan struct{}
	// Report receives every event, from one goroutine.
	Report func(Event)
}

// Result accounts for every change of a plan.
type Result struct {
	// Ended holds each change's last event, in the plan's order.
	Ended []Event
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
	s := &scheduler{
		Options:    options,
		executor:   newExecutor(p, target),
		ended:      make([]Event, len(p.Changes)),
		waitingFor: make([]int, len(p.Changes)),
		dependants: make([][]*plan.Change, len(p.Changes)),
		held:       claims{},
		finished:   make(chan Event),
	}
	for i, c := range p.Changes {
		if s.waitingFor[i] = len(c.After); len(c.After) == 0 {
			s.enqueue(c)
		}
		for _, before := range c.After {
			s.dependants[before.ID-1] = append(s.dependants[before.ID-1], c)
		}
	}
	for s.startReady(ctx); s.running > 0; s.startReady(ctx) {
		s.finish(<-s.finished)
	}
	for i, c := range p.Changes {
		if s.ended[i].State == "" {
			s.end(Event{Change: c, State: Cancelled})
		}
	}
	return Result{Ended: s.ended}
}

// scheduler is owned by the goroutine that called Run. Workers only send on finished.
type scheduler struct {
	Options
	executor *executor

	// These are indexed by change ID, less one.
	ended      []Event
	waitingFor []int
	dependants [][]*plan.Change

	// ready has the urgent changes first, and is otherwise in the plan's order.
	ready    []*plan.Change
	held     claims
	running  int
	halted   bool
	finished chan Event
}

func (s *scheduler) enqueue(c *plan.Change) {
	rank := func(c *plan.Change) int {
		if rules[c.Action.Kind()].urgent {
			return c.ID - len(s.ended)
		}
		return c.ID
	}
	i, _ := slices.BinarySearchFunc(s.ready, c, func(a, b *plan.Change) int { return rank(a) - rank(b) })
	s.ready = slices.Insert(s.ready, i, c)
}

func (s *scheduler) startReady(ctx context.Context) {
	select {
	case <-s.Stop:
		s.halted = true
	default:
		s.halted = s.halted || ctx.Err() != nil
	}
	for i := 0; i < len(s.ready) && !s.halted && s.running < max(1, s.Parallel); {
		c := s.ready[i]
		if !s.held.take(c.Action) {
			i++
			continue
		}
		s.ready = slices.Delete(s.ready, i, i+1)
		s.running++
		s.Report(Event{Change: c, State: Started})
		go func() {
			made, err := s.executor.run(ctx, c.Action)
			s.finished <- Event{Change: c, State: stateAfter(ctx, err), Made: made, Err: err}
		}()
	}
}

func stateAfter(ctx context.Context, err error) State {
	switch {
	case err == nil:
		return Done
	case ctx.Err() != nil, errors.Is(err, model.ErrDisconnected), errors.Is(err, context.Canceled):
		return Cancelled
	}
	return Failed
}

func (s *scheduler) finish(e Event) {
	s.running--
	s.held.release(e.Change.Action)
	// After either of these, every other call would fail the same way.
	s.halted = s.halted || e.State == Cancelled || errors.Is(e.Err, model.ErrDenied)
	s.end(e)
}

func (s *scheduler) end(e Event) {
	s.ended[e.Change.ID-1] = e
	s.Report(e)
	if e.State == Cancelled {
		return
	}
	for _, next := range s.dependants[e.Change.ID-1] {
		switch {
		case s.ended[next.ID-1].State != "":
		case e.State != Done && !s.executor.spared(next.Action, e):
			s.end(Event{Change: next, State: Skipped})
		default:
			if s.waitingFor[next.ID-1]--; s.waitingFor[next.ID-1] == 0 {
				s.enqueue(next)
			}
		}
	}
}
