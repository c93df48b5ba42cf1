package converge

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/apply"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// ErrRefused means that a plan has errors among its problems, or was not approved.
var ErrRefused = errors.New("nothing was changed")

// faulty counts the errors among some problems, which have been printed already.
type faulty int

func (f faulty) Error() string        { return "found " + diag.Count(int(f), "error") }
func (f faulty) Is(target error) bool { return target == ErrRefused }

// Refusal returns the error for a list of problems, if any of them is one.
func Refusal(problems diag.List) error {
	if n := problems.Errors(); n > 0 {
		return faulty(n)
	}
	return nil
}

// Apply makes the model match the job. The live model is the only state there
// is, so the way to recover from any fault is to read it and plan again.
func (s *Session) Apply(ctx context.Context, job Job) error {
	unlock, err := s.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	r := &run{Session: s, job: job}
	return s.persist(ctx, func() error { return r.round(ctx) })
}

// run is what one round of Apply hands to the next.
type run struct {
	*Session
	job Job
	// shown says that the operator has seen a plan, and approved its removals.
	shown    bool
	approved []string
	// started says that a plan has been applied, at least in part.
	started bool
	// fewest counts the changes of the shortest plan so far.
	fewest int
}

func (r *run) round(ctx context.Context) error {
	p, err := r.approvedPlan(ctx)
	if err != nil {
		return err
	}
	if !r.started || len(p.Changes) < r.fewest {
		r.fewest, r.advanced = len(p.Changes), true
	}
	r.started = true
	// A call that is abandoned may land later, so only the deadline abandons one.
	calls, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	if deadline, bounded := ctx.Deadline(); bounded {
		defer time.AfterFunc(time.Until(deadline), func() { <-ctx.Done(); cancel() }).Stop()
	}
	result := apply.Run(calls, p, target{r.Client, r.Session, ctx}, apply.Options{Parallel: r.Parallel, Stop: ctx.Done(), Report: r.report})
	if result.Complete() {
		return nil
	}
	for _, kind := range []error{model.ErrDenied, ErrTimeout, model.ErrDisconnected, model.ErrStale, model.ErrTransient} {
		if err := result.Cause(kind); err != nil {
			return err
		}
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return fmt.Errorf("%s failed", diag.Count(result.Count(apply.Failed), "change"))
}

func (r *run) report(e apply.Event) {
	kind := e.Change.Action.Kind()
	r.job.OwnIntent = r.job.OwnIntent || (kind == plan.KindAddMachines && e.State == apply.Started)
	if !kind.Bookkeeping() {
		r.changed = time.Now()
	}
	r.Observer.Changed(e)
}

// approvedPlan plans until it has one that may be applied as it stands.
func (r *run) approvedPlan(ctx context.Context) (*plan.Plan, error) {
	for {
		p, err := r.freshPlan(ctx)
		if err != nil {
			return nil, err
		}
		unapproved := r.Confirm != nil && slices.ContainsFunc(p.Removals(), func(removal string) bool { return !slices.Contains(r.approved, removal) })
		r.Observer.Planned(p, r.shown && !unapproved && p.Problems.Errors() == 0)
		r.shown = true
		switch errs := faulty(p.Problems.Errors()); {
		case errs > 0 && r.started:
			return nil, errors.New("cannot go on: " + errs.Error())
		case errs > 0:
			return nil, fmt.Errorf("%w; %w", errs, ErrRefused)
		case !unapproved:
			return p, nil
		}
		if err := r.Confirm(ctx, p.Removals()); err != nil {
			return nil, err
		}
		// The answer may have been long in coming, so the model is read again.
		r.approved = p.Removals()
	}
}

// freshPlan plans against a model in which nothing that matters is in motion.
func (r *run) freshPlan(ctx context.Context) (*plan.Plan, error) {
	steadied := r.started
	if r.started {
		if err := r.steady(ctx, r.job); err != nil {
			return nil, err
		}
	}
	for {
		snapshot, err := r.read(ctx, r.job)
		if err != nil {
			return nil, err
		}
		if !steadied && len(snapshot.Record.IntentsFor(natural.Keys(r.job.Bundle.Applications))) > 0 {
			r.Observer.Note("An earlier run was cut short; taking it up.")
			steadied, err = true, r.steady(ctx, r.job)
		} else {
			var p *plan.Plan
			if p, err = Plan(ctx, r.Client, snapshot, r.job); err != nil || len(p.Dying) == 0 || p.Problems.Errors() > 0 {
				return p, err
			}
			err = r.gone(ctx, p.Dying)
		}
		if err != nil {
			return nil, err
		}
	}
}
