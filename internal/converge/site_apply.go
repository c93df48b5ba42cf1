package converge

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/ready"
)

// sequence carries out the approved drafts of a site, one model at a time. Each pass over
// a model is an ordinary run, which reads it again and plans under its lease.
type sequence struct {
	site   Site
	runs   []*run
	drafts []Draft
	// errs holds why each member is not finished: errNotReached, until it fails or has had its last pass.
	errs []error
}

// pass is what a run leaves for later, or does ahead of the rest. The zero value is the whole job.
type pass struct {
	postponed, saasFirst []string
	ending               []model.Connection
}

var errNotReached = errors.New("not finished, because the run has stopped")

// carryOut returns the error of each member.
func (q *sequence) carryOut(ctx context.Context) []error {
	for i, d := range q.drafts {
		if d.isDone() {
			q.site[i].Session.notePlan(d.job, d.Snapshot, d.Plan)
		} else {
			q.errs[i] = errNotReached
		}
	}
	if q.site[0].Job.Remove {
		q.remove(ctx)
	} else {
		q.deploy(ctx)
	}
	return q.errs
}

// deploy goes through the members in order, and then adds the saas whose offers came later.
// After a failure it goes on with what it can. A refusal or a signal ends it.
func (q *sequence) deploy(ctx context.Context) {
	for i, d := range q.drafts {
		if !d.isDone() && !q.deployPass(ctx, i, natural.Keys(d.ties.postponed)) {
			return
		}
	}
	for i, d := range q.drafts {
		if len(d.ties.postponed) > 0 && !q.hasFailed(i) && !q.deployPass(ctx, i, nil) {
			return
		}
	}
}

// deployPass leaves a member alone if it consumes an offer of one that has failed, or shares its model.
func (q *sequence) deployPass(ctx context.Context, member int, postponed []string) (goOn bool) {
	needed := slices.Concat(q.drafts[member].ties.providers, q.site.sharing(member))
	if failed := filter.Keep(needed, q.hasFailed); len(failed) > 0 {
		q.errs[member] = fmt.Errorf("not finished, because it depends on %s", q.site[failed[0]].Name)
		return true
	}
	if err := q.converge(ctx, member, pass{postponed: postponed}); err != nil || len(postponed) == 0 {
		q.errs[member] = err
	}
	return ctx.Err() == nil && !q.runs[member].refused
}

func (q *sequence) hasFailed(member int) bool {
	return q.errs[member] != nil && !errors.Is(q.errs[member], errNotReached)
}

// remove first takes the saas that would keep an offer from going, and then goes through
// the members in reverse. Any failure ends it.
func (q *sequence) remove(ctx context.Context) {
	for i := range slices.Backward(q.site) {
		if err := q.removeSaasFirst(ctx, i); err != nil {
			q.errs[i] = err
			return
		}
	}
	for i := range slices.Backward(q.site) {
		if q.errs[i] = q.removeMember(ctx, i); q.errs[i] != nil {
			return
		}
	}
}

func (q *sequence) removeSaasFirst(ctx context.Context, member int) error {
	ties := q.drafts[member].ties
	if len(ties.saasFirst) == 0 {
		return nil
	}
	if err := q.converge(ctx, member, pass{saasFirst: ties.saasFirst, ending: ties.ending}); err != nil {
		return err
	}
	return q.site[member].Session.WaitForRemoval(ctx)
}

// removeMember waits until all has gone, if more is to follow. A model may run on one that
// is named before it, as an application on Kubernetes does on its cluster.
func (q *sequence) removeMember(ctx context.Context, member int) error {
	d, session := q.drafts[member], q.site[member].Session
	if err := session.awaitEnded(ctx, d.ties.ending, d.job.Force); err != nil {
		return err
	}
	if !d.isDone() {
		if err := q.converge(ctx, member, pass{}); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(q.drafts[:member], func(d Draft) bool { return !d.isDone() }) {
		return session.WaitForRemoval(ctx)
	}
	return nil
}

func (q *sequence) converge(ctx context.Context, member int, p pass) error {
	r := q.runs[member]
	r.job.Postponed, r.job.SaasFirst, r.job.ending = p.postponed, p.saasFirst, p.ending
	// A refusal must not say that nothing was changed, if another model was.
	r.session.applied = slices.ContainsFunc(q.site, func(m Member) bool { return m.Session.applied })
	return r.converge(ctx)
}

// awaitEnded returns once the model's offers list none of some connections. Its own
// units have to leave each too, so unless it is forced it fails if one of them cannot.
func (s *Session) awaitEnded(ctx context.Context, connections []model.Connection, forced bool) error {
	if len(connections) == 0 {
		return nil
	}
	waiting, cancel := withDefaultTimeout(ctx)
	defer cancel()
	return s.pollPersistently(waiting, ctx, func(ctx context.Context) (ready.Progress, error) {
		snapshot, err := s.Model.Snapshot(ctx, model.Needs{Brief: true, Offers: true})
		if err != nil {
			return ready.Progress{}, err
		}
		var offers []object.Object
		leaving := map[string]int{}
		for _, c := range filter.Keep(connections, snapshot.HasConnection) {
			offers, leaving[snapshot.Offers[c.Offer].Application] = append(offers, object.Offer(c.Offer)), 0
		}
		if len(leaving) > 0 && !forced {
			_, err = s.newWatch(ready.Goal{Units: leaving, AgentsOnly: true}).look(ctx)
		}
		return waitingFor(ready.Each(ready.Consumed, object.Sorted(offers))...), err
	})
}
