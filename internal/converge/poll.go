package converge

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/ready"
)

const (
	// pollEvery is the shortest time between two looks at the model.
	pollEvery = 500 * time.Millisecond
	// restAtMost is the longest.
	restAtMost = 10 * time.Second
	// defaultTimeout bounds a wait that could be stuck, in a run that has no deadline.
	defaultTimeout = 15 * time.Minute
)

// ErrTimeout is the cause of a context that has run out of time.
var ErrTimeout = errors.New("timed out")

// poll calls look until it finds nothing to wait for, or fails.
func (s *Session) poll(ctx context.Context, look func() (ready.Progress, error)) error {
	var last ready.Progress
	var stalls ready.Stalls
	defer func() {
		if len(last.Pending) > 0 {
			s.Observer.Waiting(ready.Progress{})
		}
	}()
	for {
		start := time.Now()
		progress, err := look()
		if errors.Is(err, model.ErrChanging) {
			progress, err = whileChanging(last), nil
		}
		if err == nil && len(progress.Pending) == 0 {
			return nil
		}
		if err == nil {
			last = progress
			s.tellWaiting(&stalls, progress)
			// Status is expensive on a large model, so a slow answer earns a longer rest.
			err = sleep(ctx, max(pollEvery, min(10*time.Since(start), restAtMost)))
		}
		_, explained := errors.AsType[*ready.Unmet](err)
		if err != nil && !explained && ctx.Err() != nil && len(last.Pending) > 0 {
			return &ready.Unmet{Cause: context.Cause(ctx), Pending: last.Pending}
		}
		if err != nil {
			return err
		}
	}
}

// pause waits until a time, and says what for.
func (s *Session) pause(ctx context.Context, until time.Time, reason ready.Reason) error {
	return s.poll(ctx, func() (ready.Progress, error) {
		if time.Now().Before(until) {
			return waitingFor(ready.Pending{Reason: reason}), nil
		}
		return ready.Progress{}, nil
	})
}

func (s *Session) tellWaiting(stalls *ready.Stalls, progress ready.Progress) {
	s.Observer.Waiting(progress)
	if stall, due := stalls.Look(progress, time.Now()); due {
		s.Observer.Stalled(stall)
	}
}

// whileChanging stands in for a look that failed, and keeps what the last one found.
func whileChanging(last ready.Progress) ready.Progress {
	changing := ready.Pending{Reason: ready.Changing}
	if !slices.Contains(last.Pending, changing) {
		last.Pending = slices.Concat(last.Pending, []ready.Pending{changing})
	}
	return last
}

func waitingFor(pending ...ready.Pending) ready.Progress {
	return ready.Progress{Pending: pending}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// withDefaultTimeout keeps a wait that is stuck from holding a script for ever.
func withDefaultTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	if _, bounded := ctx.Deadline(); bounded {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, defaultTimeout, fmt.Errorf("%w after %s", ErrTimeout, defaultTimeout))
}

// untilDeadline returns a context for calls that write. A call that is abandoned
// may land later, so only ctx's deadline ends it, and a cancellation does not.
func untilDeadline(ctx context.Context) (context.Context, context.CancelFunc) {
	calls, cancel := context.WithCancel(context.WithoutCancel(ctx))
	deadline, bounded := ctx.Deadline()
	if !bounded {
		return calls, cancel
	}
	timer := time.AfterFunc(time.Until(deadline), func() {
		// Whoever finds calls cancelled must find the cause in ctx.
		<-ctx.Done()
		cancel()
	})
	return calls, func() {
		timer.Stop()
		cancel()
	}
}
