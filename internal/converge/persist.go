package converge

import (
	"context"
	"errors"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/ready"
)

// maxAttempts bounds how often a run starts over without getting further.
const maxAttempts = 6

// persist repeats an attempt after a fault that a fresh look at the model may mend.
// If ctx has a deadline, a lost controller is tried until then.
func (s *Session) persist(ctx context.Context, attempt func() error) error {
	_, bounded := ctx.Deadline()
	for n := 1; ; n++ {
		err := attempt()
		if s.advanced {
			n, s.advanced = 1, false
		}
		lost := errors.Is(err, model.ErrDisconnected)
		switch {
		case lost && errors.Is(ctx.Err(), context.DeadlineExceeded):
			return unreachableAtEnd(ctx)
		case ctx.Err() != nil:
			return err
		case lost && n < maxAttempts:
			s.Observer.Recovering(ready.Recovery{Step: ready.Reconnect})
			err = s.reconnect(ctx)
		case lost && bounded:
			// A controller that is being upgraded takes logins, and refuses calls.
			err = s.rideOut(ctx)
		case n < maxAttempts && (errors.Is(err, model.ErrTransient) || errors.Is(err, model.ErrStale)):
			s.Observer.Recovering(ready.Recovery{Step: ready.ReadAgain})
			err = sleep(ctx, time.Duration(n)*pollEvery/2)
		default:
			return err
		}
		if err != nil {
			return err
		}
	}
}

func (s *Session) reconnect(ctx context.Context) error {
	err := s.Model.Reconnect(ctx)
	s.history.noteReconnection()
	if _, bounded := ctx.Deadline(); bounded && err != nil && (errors.Is(err, model.ErrDisconnected) || ctx.Err() != nil) {
		return s.rideOut(ctx)
	}
	return err
}

// rideOut tries to reconnect, with pauses, until it can or ctx ends.
func (s *Session) rideOut(ctx context.Context) error {
	const pause = 5 * time.Second
	var stalls ready.Stalls
	for {
		s.tellWaiting(&stalls, waitingFor(ready.Pending{Reason: ready.Unreachable}))
		if sleep(ctx, pause) != nil {
			return unreachableAtEnd(ctx)
		}
		err := s.Model.Reconnect(ctx)
		s.history.noteReconnection()
		if !errors.Is(err, model.ErrDisconnected) && ctx.Err() == nil {
			return err
		}
	}
}

// unreachableAtEnd is the error of a run whose context ends while its controller is lost.
func unreachableAtEnd(ctx context.Context) error {
	return &ready.Unmet{Cause: context.Cause(ctx), Pending: []ready.Pending{{Reason: ready.Unreachable}}}
}
