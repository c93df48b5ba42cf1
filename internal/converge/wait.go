package converge

import (
	"context"
	"errors"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/apply"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/ready"
)

// RelationGone is one of the job's relations that went after it was applied.
// Status shows a relation that is being removed as a normal one, so the plan
// took it for present. Applying the job again restores it.
type RelationGone struct{ Relation object.Object }

func (e RelationGone) Error() string { return e.Relation.String() + " has been removed" }

// Wait returns when a job's applications and relations are ready, or cannot become
// so. A job with no bundle stands for the whole model.
func (s *Session) Wait(ctx context.Context, job Job) error {
	s.secrets = job.secretValues()
	if job.DeferSaas && job.Bundle != nil {
		if err := s.persist(ctx, func() error { return s.findDeferred(ctx, job) }); err != nil {
			return err
		}
	}
	return s.pollPersistently(ctx, ctx, s.newWatch(s.goalOf(job)).look)
}

// findDeferred notes the saas that a deploy of the job would now leave out.
func (s *Session) findDeferred(ctx context.Context, job Job) error {
	needs := model.Needs{Brief: true, Deploys: true, Saas: job.needs().Saas}
	snapshot, err := s.readWhenStill(ctx, func(ctx context.Context) (*model.Snapshot, error) { return s.Model.Snapshot(ctx, needs) })
	if err == nil {
		s.deferred = filter.Keep(natural.Keys(needs.Saas), func(name string) bool { return snapshot.LacksOffer(name, needs.Saas[name]) })
	}
	return err
}

// WaitAfterApply is Wait for a job that the session has just applied. It may
// fail with RelationGone.
func (s *Session) WaitAfterApply(ctx context.Context, job Job) error {
	w := s.newWatch(s.goalOf(job))
	return s.pollPersistently(ctx, ctx, func(ctx context.Context) (ready.Progress, error) {
		progress, err := w.look(ctx)
		if i := slices.IndexFunc(progress.Pending, isMissingRelation); i >= 0 {
			return progress, RelationGone{progress.Pending[i].Object}
		}
		return progress, err
	})
}

func isMissingRelation(p ready.Pending) bool {
	return p.Reason == ready.Missing && p.Object.Kind == object.KindRelation
}

func (s *Session) goalOf(job Job) ready.Goal {
	goal := s.Goal
	if job.Bundle != nil {
		goal.Units, goal.Saas = job.expectedUnits(), filter.Without(job.Scope.Saas(job.Bundle), s.deferred)
		goal.Relations = filter.Keep(job.expectedRelations(), func(r object.Relation) bool { return !slices.ContainsFunc(s.deferred, r.Joins) })
		goal.Removed = s.history.removals()
	}
	return goal
}

// WaitForRemoval returns when all that the session has removed has gone.
func (s *Session) WaitForRemoval(ctx context.Context) error {
	waiting, cancel := withDefaultTimeout(ctx)
	defer cancel()
	w := s.newWatch(s.removalGoal(s.history.removals()))
	return s.pollPersistently(waiting, ctx, w.look)
}

// CheckRemoval returns the errors that keep an earlier run's removal from
// finishing, as they were when the session last planned.
func (s *Session) CheckRemoval() error {
	if len(s.stuck) == 0 {
		return nil
	}
	return ready.Failures(s.stuck)
}

// notePlan is told of each plan before it is applied.
func (s *Session) notePlan(job Job, snapshot *model.Snapshot, p *plan.Plan) {
	s.history.notePlan(job, snapshot, p)
	s.forced, s.retiring, s.deferred = job.Remove && job.Force, p.Retiring, p.DeferredSaas()
	s.stuck = ready.Judge(snapshot, s.removalGoal(job.removedEarlier(snapshot))).Failures
}

func (s *Session) removalGoal(removed []object.Object) ready.Goal {
	return ready.Goal{Units: map[string]int{}, Removed: removed, Forced: s.forced}
}

// pollPersistently polls until waiting ends, and rides out faults for as long as ctx allows.
func (s *Session) pollPersistently(waiting, ctx context.Context, look func(context.Context) (ready.Progress, error)) error {
	return s.poll(waiting, func() (progress ready.Progress, err error) {
		err = s.persist(ctx, func() error {
			progress, err = look(ctx)
			return err
		})
		return progress, err
	})
}

// await carries out a wait that a plan holds. It ends as soon as ctx does. Its reads
// use calls, since other changes share the connection and abandoning one would close it.
func (s *Session) await(ctx, calls context.Context, a plan.Await) error {
	var err error
	switch {
	case a.Pause > 0:
		err = sleep(ctx, a.Pause)
	case len(a.Gone)+len(a.Empty) > 0:
		err = s.awaitRemoved(ctx, calls, a)
	case len(a.Ready) > 0:
		goal := s.Goal
		goal.Units, goal.Draining = a.Ready, a.Draining
		err = s.awaitGoal(ctx, calls, goal)
	default:
		err = s.awaitGoal(ctx, calls, ready.Goal{Units: a.Agents, AgentsOnly: true})
	}
	if err != nil && errors.Is(ctx.Err(), context.Canceled) {
		return apply.ErrStopped
	}
	return err
}

func (s *Session) awaitGoal(ctx, calls context.Context, goal ready.Goal) error {
	w := s.newWatch(goal)
	return s.poll(ctx, func() (ready.Progress, error) { return w.look(calls) })
}

// awaitRemoved waits for objects to go, and for machines to be empty.
func (s *Session) awaitRemoved(ctx, calls context.Context, a plan.Await) error {
	ctx, cancel := withDefaultTimeout(ctx)
	defer cancel()
	goal := s.removalGoal(a.Gone)
	goal.Empty, goal.Forced = a.Empty, goal.Forced || a.Forced
	return s.awaitGoal(ctx, calls, goal)
}
