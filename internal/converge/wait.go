package converge

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/apply"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/ready"
)

// retryWithin is how long an agent may take to start a hook that it was told to retry.
const retryWithin = 2 * time.Minute

// Expected returns how many units each of the job's applications should have.
func (job Job) Expected() map[string]int {
	units := map[string]int{}
	for name, app := range job.Bundle.Applications {
		switch {
		case !job.Scope.Includes(name):
		case app.IfPrincipal:
			// Status does not show that an unrelated charm is a subordinate.
			units[name] = 0
		default:
			units[name] = app.Units.Value
		}
	}
	return units
}

// Wait returns when the model has met a goal, or cannot meet it.
func (s *Session) Wait(ctx context.Context, goal ready.Goal) error {
	return s.poll(ctx, s.Status, func(snapshot *model.Snapshot) ([]string, error) {
		var reasons []string
		err := s.persist(ctx, func() (err error) {
			reasons, err = s.unready(ctx, snapshot, goal)
			return err
		})
		return reasons, err
	})
}

// unready says what a goal is waiting for, and retries failed hooks while it may.
func (s *Session) unready(ctx context.Context, snapshot *model.Snapshot, goal ready.Goal) ([]string, error) {
	verdict := ready.Judge(snapshot, goal)
	var fatal []error
	var again []ready.Failure
	for _, f := range verdict.Failures {
		last := s.retried[f.Unit]
		switch {
		case last.count > 0 && f.Since.Equal(last.failed) && time.Since(last.asked) < retryWithin:
		case f.Unit != "" && last.count < s.Retries:
			again = append(again, f)
		default:
			fatal = append(fatal, f)
		}
		verdict.Waiting = append(verdict.Waiting, f.Unit+" to retry its hook")
	}
	if len(fatal) > 0 {
		return nil, errors.Join(fatal...)
	}
	// Agents that have yet to hear of a change look as if they had long been idle.
	if len(verdict.Waiting) == 0 && !goal.AgentsOnly && time.Since(s.changed) < goal.Settle {
		return []string{fmt.Sprintf("agents to stay idle for %s", goal.Settle)}, nil
	}
	return verdict.Waiting, s.retry(ctx, again)
}

// retries is what has been done about one unit's failed hooks.
type retries struct {
	count int
	// failed tells the error that was retried from the next one.
	failed, asked time.Time
}

func (s *Session) retry(ctx context.Context, failures []ready.Failure) error {
	if s.retried == nil {
		s.retried = map[string]retries{}
	}
	for _, f := range failures {
		if err := s.Client.RetryHook(ctx, f.Unit); err != nil {
			return fmt.Errorf("cannot retry the hook of %s: %w", f.Unit, err)
		}
		count := s.retried[f.Unit].count + 1
		s.retried[f.Unit] = retries{count, f.Since, time.Now()}
		s.Observer.Note(fmt.Sprintf("%v; retrying (%d of %d).", f, count, s.Retries))
	}
	return nil
}

// target is the controller, with the waits that a plan may hold.
type target struct {
	apply.Target
	session *Session
	// gentle ends a wait as soon as the run is asked to stop.
	gentle context.Context
}

func (t target) Perform(calls context.Context, action plan.Action) error {
	await, ok := action.(plan.Await)
	if !ok {
		return t.Target.Perform(calls, action)
	}
	s, ctx := t.session, t.gentle
	pending := func(snapshot *model.Snapshot) ([]string, error) {
		return s.unready(calls, snapshot, ready.Goal{Units: await.Agents, AgentsOnly: true})
	}
	if len(await.Empty) > 0 {
		var cancel context.CancelFunc
		ctx, cancel = patient(ctx)
		defer cancel()
		pending = func(snapshot *model.Snapshot) ([]string, error) { return occupied(snapshot, await.Empty), nil }
	}
	// Other changes share the connection, and abandoning a call would close it.
	err := s.poll(ctx, func(context.Context) (*model.Snapshot, error) { return s.Client.Status(calls) }, pending)
	if err != nil && errors.Is(ctx.Err(), context.Canceled) {
		return context.Canceled
	}
	return err
}

func occupied(snapshot *model.Snapshot, machines []string) []string {
	var reasons []string
	for _, id := range machines {
		if m := snapshot.Machines[id]; m != nil && !m.Empty() {
			reasons = append(reasons, fmt.Sprintf("machine %s to be empty", m))
		}
	}
	return reasons
}
