package converge

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/apply"
	"github.com/juju-bundler/juju-bundler/internal/approval"
	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/ready"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

// Operator is who a run acts for.
type Operator struct {
	// Host and PID tell other runs who holds the lease.
	Host string
	PID  int
	Lock Lock

	// Confirm asks whether a plan may go ahead. If it is nil, any plan may.
	Confirm func(ctx context.Context, p *plan.Plan) error
	// ConfirmAll asks before any change, and not only before removals.
	ConfirmAll bool
}

// Apply makes the model match the job. The live model is the only state there
// is, so the way to recover from any fault is to read it and plan again.
func (s *Session) Apply(ctx context.Context, job Job, operator Operator) error {
	job.Run = strings.ToLower(rand.Text()[:12])
	ended, err := s.awaitLock(ctx, operator.Lock, job.Run)
	if err != nil {
		return err
	}
	// The lock ends with the process in any case.
	defer func() { _ = operator.Lock.Unlock() }()

	calls, cancel := untilDeadline(ctx)
	defer cancel()
	r := &run{session: s, job: job, operator: operator, calls: calls, lease: &lease{
		model: s.Model, ended: ended, firstSeen: map[[2]string]time.Time{},
		own: record.Lease{Run: job.Run, Host: operator.Host, PID: operator.PID},
	}}
	err = s.persist(ctx, func() error { return r.round(ctx) })
	if !errors.Is(err, model.ErrDisconnected) {
		r.giveUpLease()
	}
	return err
}

func (s *Session) awaitLock(ctx context.Context, lock Lock, run string) (ended []string, err error) {
	err = s.poll(ctx, func() (ready.Progress, error) {
		var locked bool
		locked, ended, err = lock.TryLock(run)
		if locked || err != nil {
			return ready.Progress{}, err
		}
		return waitingFor(ready.Pending{Reason: ready.HostLock}), nil
	})
	return ended, err
}

// run is what one round of Apply hands to the next.
type run struct {
	session  *Session
	job      Job
	operator Operator
	lease    *lease
	// calls is the context of the calls that a signal must not abandon.
	calls context.Context

	// shown is the last plan that the operator saw, and nil before the first.
	shown *approval.Approval
	// confirmed says that they have said yes to it.
	confirmed bool

	// store keeps its answers from one plan to the next, unless time passes in between.
	store charms.Store
	// asking counts the reads that were started early. They end before a reconnection.
	asking sync.WaitGroup
	// resumed says that the operator has been told of an interrupted run.
	resumed bool
	// askedForMachines says that machines like those of the run's intent may be its own.
	askedForMachines bool
	// started says that a plan has been applied, at least in part.
	started bool
	// fewest counts the changes of the shortest plan so far.
	fewest int
	// unanswered is what the last round asked for and got no reply to.
	unanswered *record.Intent
	// waitedFor lists the intents that there is no more need to wait for, and
	// givenUp those of them of which not everything appeared.
	waitedFor, givenUp []record.Intent
}

// round plans once, and applies that plan.
func (r *run) round(ctx context.Context) error {
	r.lease.startRenewing(r.calls)
	defer r.lease.stopRenewing()
	defer r.asking.Wait()
	snapshot, p, err := r.approvedPlan(ctx)
	if err != nil {
		return err
	}
	if !r.started || len(p.Changes) < r.fewest {
		r.fewest, r.session.advanced = len(p.Changes), true
	}
	r.started, r.session.applied = true, true
	r.session.notePlan(r.job, snapshot, p)
	count := r.newCount(ctx, snapshot, p)
	result := apply.Run(r.calls, p, leasedTarget{r.session.Model, r.lease}, apply.Options{
		Record: snapshot.Record, Parallel: r.session.Parallel, Stop: ctx.Done(),
		Report: func(e apply.Event) {
			count.note(e)
			r.report(e)
		},
		Await:   func(_ context.Context, a plan.Await) error { return r.await(ctx, a) },
		Recheck: func(_ context.Context, c plan.Change) error { return r.recheck(ctx, p, c) },
	})
	if result.Unanswered != nil {
		r.unanswered = result.Unanswered
	}
	if !result.Complete() {
		return failureOf(ctx, result)
	}
	return count.check(result.Record)
}

// await bounds the wait of a plain prune for an application's replaced units. Only
// an operator who asks for an order or a relocation expects a run to wait for long.
func (r *run) await(ctx context.Context, a plan.Await) error {
	if len(a.Ready) > 0 && !r.job.Relocate && len(r.job.Order) == 0 {
		var cancel context.CancelFunc
		ctx, cancel = withDefaultTimeout(ctx)
		defer cancel()
	}
	return r.session.await(ctx, r.calls, a)
}

func (r *run) report(e apply.Event) {
	if e.Change.Action.Kind() == plan.KindAddMachines && e.State == apply.Started {
		r.askedForMachines = true
	}
	r.session.history.noteChange(e)
	r.session.Observer.Changed(e)
}

// failureOf returns the one error that decides what follows an incomplete plan.
func failureOf(ctx context.Context, result apply.Result) error {
	for _, kind := range []error{model.ErrDenied, ErrTimeout, model.ErrUnreadable, model.ErrDisconnected, model.ErrStale, model.ErrTransient} {
		if err := result.Cause(kind); err != nil {
			return err
		}
	}
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case result.Cause(apply.ErrStopped) != nil:
		return errLeaseLapsed
	}
	return fmt.Errorf("%s failed", diag.Count(result.Count(apply.Failed), "change"))
}

// giveUpLease lets the next run in at once. If it cannot, that run waits a little.
func (r *run) giveUpLease() {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.calls), releaseWithin)
	defer cancel()
	err := r.lease.release(ctx)
	// The connection may have dropped as the run was ending.
	if errors.Is(err, model.ErrDisconnected) && r.session.Model.Reconnect(ctx) == nil {
		_ = r.lease.release(ctx)
	}
}
