package converge

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/apply"
	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/controller"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

const (
	// maxAttempts bounds how often a run starts over without getting further.
	maxAttempts = 6
	// pollEvery is the shortest time between two looks at the model.
	pollEvery = 500 * time.Millisecond
	// restAtMost is the longest.
	restAtMost = 10 * time.Second
)

// Observer hears how a run goes.
type Observer interface {
	// Planned is told each plan before it is applied. A resumed one is what was
	// left of the last.
	Planned(p *plan.Plan, resumed bool)
	Changed(apply.Event)
	// Waiting is told what the run waits for, and then nothing.
	Waiting(reasons []string)
	Note(message string)
}

// Session is the work of one command on one model.
//
// Cancelling the context of a method stops it gently: calls that write are left
// to finish. Its deadline is hard.
type Session struct {
	Client   *controller.Client
	Observer Observer
	// Parallel bounds the changes that run at once.
	Parallel int
	// Retries is how often a wait retries each unit's failed hooks.
	Retries int
	// Confirm asks whether the removals of a plan may go ahead. If it is nil, they may.
	Confirm func(ctx context.Context, removals []string) error

	// changed is when this session last changed the model.
	changed time.Time
	// advanced says that an attempt had less to do than any before it, so the
	// faults so far no longer count.
	advanced bool
	retried  map[string]retries
}

// persist repeats an attempt after a fault that a fresh look at the model may mend.
func (s *Session) persist(ctx context.Context, attempt func() error) error {
	for n := 1; ; n++ {
		err := attempt()
		if s.advanced {
			n, s.advanced = 1, false
		}
		if n == maxAttempts || ctx.Err() != nil {
			return err
		}
		switch {
		case errors.Is(err, model.ErrDisconnected):
			s.Observer.Note("Lost the connection to the controller; reconnecting.")
			err = s.Client.Reconnect(ctx)
		case errors.Is(err, model.ErrTransient), errors.Is(err, model.ErrStale):
			s.Observer.Note("The model was busy or has changed; reading it again.")
			err = sleep(ctx, time.Duration(n)*pollEvery/2)
		default:
			return err
		}
		if err != nil {
			return err
		}
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Status reads the model's status.
func (s *Session) Status(ctx context.Context) (snapshot *model.Snapshot, err error) {
	err = s.persist(ctx, func() error {
		snapshot, err = s.Client.Status(ctx)
		return err
	})
	return snapshot, err
}

// Download fetches a bundle from Charmhub.
func (s *Session) Download(ctx context.Context, q charms.Query) (archive []byte, err error) {
	err = s.persist(ctx, func() error {
		archive, err = s.Client.DownloadBundle(ctx, q)
		return err
	})
	return archive, err
}

// Preview plans a job and writes nothing.
func (s *Session) Preview(ctx context.Context, job Job) (p *plan.Plan, err error) {
	job.Preview = true
	err = s.persist(ctx, func() error {
		snapshot, err := s.read(ctx, job)
		if err == nil {
			p, err = Plan(ctx, &controller.ReadOnly{Client: s.Client, CharmhubURL: snapshot.CharmhubURL}, snapshot, job)
		}
		return err
	})
	return p, err
}

// Unmet is the error of a wait that was cut short.
type Unmet struct {
	Cause error
	// Reasons says what had yet to happen.
	Reasons []string
}

func (e *Unmet) Error() string {
	return fmt.Sprintf("%v, while waiting for:\n  %s", e.Cause, strings.Join(e.Reasons, "\n  "))
}

func (e *Unmet) Unwrap() error { return e.Cause }

// poll calls read until pending finds nothing to wait for, or fails.
func (s *Session) poll(ctx context.Context, read func(context.Context) (*model.Snapshot, error), pending func(*model.Snapshot) ([]string, error)) error {
	defer s.Observer.Waiting(nil)
	var reasons []string
	for {
		start := time.Now()
		snapshot, err := read(ctx)
		if err == nil {
			if reasons, err = pending(snapshot); err == nil && len(reasons) == 0 {
				return nil
			}
		}
		if err == nil {
			s.Observer.Waiting(reasons)
			// Status is dear on a large model, so a slow answer earns a longer rest.
			err = sleep(ctx, max(pollEvery, min(10*time.Since(start), restAtMost)))
		}
		if err != nil && ctx.Err() != nil && len(reasons) > 0 {
			return &Unmet{context.Cause(ctx), reasons}
		} else if err != nil {
			return err
		}
	}
}
