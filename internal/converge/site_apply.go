package converge

import (
	"cmp"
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
	// errs holds why each member is not finished.
	errs []error
	// halted says that no more is to be done in any model.
	halted bool
}

var errNotReached = errors.New("not finished, because the run has stopped")

// deploy goes through the members in order, and then adds the saas whose offers came later.
func (q *sequence) deploy(ctx context.Context) {
	for i, r := range q.runs {
		r.job.Postponed = natural.Keys(q.drafts[i].ties.postponed)
		q.deployPass(ctx, i)
	}
	for i, r := range q.runs {
		if len(r.job.Postponed) > 0 && q.errs[i] == nil {
			r.job.Postponed = nil
			q.deployPass(ctx, i)
		}
	}
}

// deployPass leaves a member alone if it consumes an offer of one that has failed, or shares its model.
func (q *sequence) deployPass(ctx context.Context, member int) {
	needed := slices.Concat(q.drafts[member].ties.providers, q.site.inModel(q.site[member].UUID))
	switch failed := filter.Keep(needed, func(i int) bool { return q.errs[i] != nil }); {
	case q.drafts[member].isDone():
		q.noteDone(member)
	case q.halted:
		q.errs[member] = errNotReached
	case len(failed) > 0:
		q.errs[member] = fmt.Errorf("not finished, because it depends on %s", q.site[failed[0]].Name)
	default:
		q.errs[member] = q.converge(ctx, member)
		q.halted = ctx.Err() != nil || q.runs[member].declined
	}
}

// remove first takes the saas that would keep an offer from going, and then goes through the
// members in reverse. A model may run on one that is named before it, as an application on
// Kubernetes does on its cluster. So all must have gone from one before the next is touched.
func (q *sequence) remove(ctx context.Context) {
	for _, i := range q.site.positionsInReverse() {
		if r, ties := q.runs[i], q.drafts[i].ties; len(ties.saasFirst) > 0 {
			r.job.SaasFirst, r.job.ending = ties.saasFirst, ties.ending
			q.removalStep(i, func() error { return q.converge(ctx, i) }, func() error { return r.session.WaitForRemoval(ctx) })
			r.job.SaasFirst, r.job.ending = nil, nil
		}
	}
	for _, i := range q.site.positionsInReverse() {
		r := q.runs[i]
		if q.drafts[i].isDone() {
			q.noteDone(i)
		} else {
			q.removalStep(i, func() error { return r.session.awaitEnded(ctx, q.drafts[i].ties.ending, r.job.Force) }, func() error { return q.converge(ctx, i) })
		}
		if !q.halted && slices.ContainsFunc(q.drafts[:i], func(d Draft) bool { return !d.isDone() }) {
			q.removalStep(i, func() error { return r.session.WaitForRemoval(ctx) })
		}
	}
}

// removalStep does some things for a member. The first that fails halts the whole removal.
func (q *sequence) removalStep(member int, steps ...func() error) {
	for _, step := range steps {
		if q.halted {
			q.errs[member] = cmp.Or(q.errs[member], errNotReached)
			return
		}
		q.errs[member] = step()
		q.halted = q.errs[member] != nil
	}
}

func (q *sequence) converge(ctx context.Context, member int) error {
	session := q.site[member].Session
	err := q.runs[member].converge(ctx)
	for _, other := range q.site {
		// A later refusal must not say that nothing was changed.
		other.Session.applied = other.Session.applied || session.applied
	}
	return err
}

// noteDone prepares the waits of a member whose draft has nothing to apply.
func (q *sequence) noteDone(member int) {
	d := q.drafts[member]
	q.site[member].Session.notePlan(d.job, d.Snapshot, d.Plan)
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
