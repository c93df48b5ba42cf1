package apply

import (
	"context"
	"errors"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// scheduler is owned by the goroutine that called Run. Workers only send on finished.
type scheduler struct {
	executor *executor
	options  Options
	rules    Rules

	// progress is indexed by change ID, less one.
	progress []progress
	// ready has the urgent changes first, and is otherwise in the plan's order.
	ready    []plan.Change
	held     claims
	running  int
	halted   bool
	finished chan Event
}

// progress is where one change stands.
type progress struct {
	change plan.Change
	// waitingFor counts its dependencies that have not ended.
	waitingFor int
	dependants []plan.ChangeID
	// ended has no state until the change has ended.
	ended Event
}

func newScheduler(changes []plan.Change, e *executor) *scheduler {
	s := &scheduler{
		executor: e, options: e.options, rules: e.rules,
		progress: make([]progress, len(changes)), held: claims{}, finished: make(chan Event),
	}
	for _, c := range changes {
		s.of(c.ID).change, s.of(c.ID).waitingFor = c, len(c.After)
		for _, before := range c.After {
			s.of(before).dependants = append(s.of(before).dependants, c.ID)
		}
		if len(c.After) == 0 {
			s.enqueue(c)
		}
	}
	return s
}

func (s *scheduler) of(id plan.ChangeID) *progress {
	return &s.progress[id-1]
}

// run returns each change's last event.
func (s *scheduler) run(ctx context.Context) []Event {
	s.startReady(ctx)
	for s.running > 0 {
		s.finish(<-s.finished)
		s.startReady(ctx)
	}
	ended := make([]Event, len(s.progress))
	for i := range s.progress {
		p := &s.progress[i]
		if p.ended.State == "" {
			s.end(Event{Change: p.change, State: Cancelled})
		}
		ended[i] = p.ended
	}
	return ended
}

func (s *scheduler) enqueue(c plan.Change) {
	rank := func(c plan.Change) int {
		if s.rules[c.Action.Kind()].Urgent {
			return int(c.ID) - len(s.progress)
		}
		return int(c.ID)
	}
	i, _ := slices.BinarySearchFunc(s.ready, c, func(a, b plan.Change) int { return rank(a) - rank(b) })
	s.ready = slices.Insert(s.ready, i, c)
}

func (s *scheduler) startReady(ctx context.Context) {
	if s.halted || ctx.Err() != nil || s.executor.stopping() {
		return
	}
	for i := 0; i < len(s.ready) && s.running < max(1, s.options.Parallel); {
		c := s.ready[i]
		if !s.held.take(s.rules.claimsOf(c.Action)) {
			i++
			continue
		}
		s.ready = slices.Delete(s.ready, i, i+1)
		s.running++
		s.options.Report(Event{Change: c, State: Started})
		go func() {
			made, err := s.executor.run(ctx, c)
			e := Event{Change: c, State: stateAfter(ctx, err), Made: made, Err: err}
			if e.State == Done {
				e.Receipt = s.executor.receipt(c.Action, made)
			}
			s.finished <- e
		}()
	}
}

func stateAfter(ctx context.Context, err error) State {
	switch {
	case err == nil:
		return Done
	case errors.Is(err, ErrStopped), replyLost(ctx, err):
		return Cancelled
	}
	return Failed
}

// replyLost reports whether a call ended with no telling what the controller did.
func replyLost(ctx context.Context, err error) bool {
	unanswered := errors.Is(err, model.ErrDisconnected) || errors.Is(err, model.ErrUnreadable)
	return err != nil && (ctx.Err() != nil || unanswered || errors.Is(err, context.Canceled))
}

func (s *scheduler) finish(e Event) {
	s.running--
	s.held.release(s.rules.claimsOf(e.Change.Action))
	if e.State == Cancelled || errors.Is(e.Err, model.ErrDenied) {
		// Every other call would end the same way.
		s.halted = true
	}
	s.end(e)
}

// end reports a change's last event, and frees or skips those that wait for it.
func (s *scheduler) end(e Event) {
	s.of(e.Change.ID).ended = e
	s.options.Report(e)
	if e.State == Cancelled {
		return
	}
	for _, id := range s.of(e.Change.ID).dependants {
		next := s.of(id)
		if next.ended.State != "" {
			continue
		}
		if e.State != Done && !s.executor.hasItsMachines(next.change.Action, e) {
			s.end(Event{Change: next.change, State: Skipped})
			continue
		}
		next.waitingFor--
		if next.waitingFor == 0 {
			s.enqueue(next.change)
		}
	}
}
