package converge

import (
	"cmp"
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
	"github.com/juju-bundler/juju-bundler/internal/english"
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

	// Confirm asks whether plans may go ahead, each in its own model. If it is nil, any plan may.
	Confirm func(ctx context.Context, plans ...*plan.Plan) error
	// ConfirmAll asks before any change, and not only before removals.
	ConfirmAll bool
}

// Apply makes the model match the job. The live model is the only state there
// is, so the way to recover from any fault is to read it and plan again.
func (s *Session) Apply(ctx context.Context, job Job, operator Operator) error {
	return s.newRun(job, operator).converge(ctx)
}

func (s *Session) newRun(job Job, operator Operator) *run {
	s.secrets = job.secretValues()
	job.Run = strings.ToLower(rand.Text()[:12])
	return &run{session: s, job: job, operator: operator, lease: &lease{
		model: s.Model, firstSeen: map[[2]string]time.Time{},
		own: record.Lease{Run: job.Run, Host: operator.Host, PID: operator.PID},
	}}
}

// converge applies the job as it now stands, whatever the run has applied before.
func (r *run) converge(ctx context.Context) error {
	r.finished = nil
	return r.exclusively(ctx, r.round)
}

// exclusively persists in an attempt while it keeps this host's other runs out.
// It returns with neither the lock nor the lease.
func (r *run) exclusively(ctx context.Context, attempt func(context.Context) error) (err error) {
	if r.lease.ended, err = r.session.awaitLock(ctx, r.operator.Lock, r.job.Run); err != nil {
		return err
	}
	// The lock ends with the process in any case.
	defer func() { _ = r.operator.Lock.Unlock() }()

	var cancel context.CancelFunc
	r.calls, cancel = untilDeadline(ctx)
	defer cancel()
	err = r.session.persist(ctx, func() error { return attempt(ctx) })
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
	// refused says that the run has ended on a plan that it may not apply.
	refused bool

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
	// cutOff is when the run last learnt that a refresh or a resource may have got no reply.
	cutOff time.Time

	// tasks holds, by taskKey, the ID of each action that the run has started.
	tasks sync.Map
	// drained holds the names of the units whose before-remove action has started, and whose removal has not.
	drained sync.Map

	// unchecked holds the changes that have been made, and not yet seen in the model.
	unchecked receipts
	// finished is nil unless the last plan was applied in full.
	finished *finishedPlan
}

// round plans once, applies that plan, and checks the result. If the last round
// failed only in the check, and no other run can have come between, it just checks.
func (r *run) round(ctx context.Context) error {
	r.lease.startRenewing(r.calls)
	defer r.lease.stopRenewing()
	defer r.asking.Wait()
	if r.finished == nil || !r.lease.held() {
		r.finished = nil
		if err := r.planAndApply(ctx); err != nil {
			return err
		}
	}
	return r.checkFinished(ctx)
}

func (r *run) planAndApply(ctx context.Context) error {
	snapshot, p, err := r.approvedPlan(ctx)
	if err != nil {
		return err
	}
	if !r.started || len(p.Changes) < r.fewest {
		r.fewest, r.session.advanced = len(p.Changes), true
	}
	r.started, r.session.applied = true, true
	r.session.notePlan(r.job, snapshot, p)
	r.unchecked.handOver(snapshot, p)
	result := apply.Run(r.calls, p, leasedTarget{r.session.Model, r.lease}, apply.Options{
		Record: snapshot.Record, Parallel: r.session.Parallel, Stop: ctx.Done(), Report: r.report,
		Await:     func(_ context.Context, a plan.Await) error { return r.await(ctx, a) },
		Recheck:   func(_ context.Context, c plan.Change) error { return r.recheck(ctx, p, c) },
		RunAction: func(_ context.Context, a plan.RunAction) (string, error) { return r.runAction(ctx, a) },
		ReadBack:  func(context.Context) error { return r.checkSoFar(ctx) },
	})
	r.noteLostReplies(result)
	if result.Unanswered != nil {
		r.unanswered = result.Unanswered
	}
	if !result.Complete() {
		return r.failureOf(ctx, result)
	}
	r.finished = &finishedPlan{before: snapshot, plan: p, recorded: result.Recorded}
	return nil
}

// await bounds the waits of a plain prune. Only an operator who asks for an order,
// a relocation or late relations expects a run to wait for long.
func (r *run) await(ctx context.Context, a plan.Await) error {
	// A change that the controller has ignored could keep the wait from ever ending.
	if err := r.checkSoFar(ctx); err != nil {
		return err
	}
	expected := r.job.Relocate || len(r.job.Order) > 0 || (r.job.RelateWhenReady && len(a.Agents) > 0)
	if !expected {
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
	if plan.Removes(e.Change.Action) && e.State == apply.Started {
		r.drained.Clear()
	}
	if e.State == apply.Done && !e.Change.Action.Kind().Bookkeeping() {
		r.unchecked.add(e.Receipt)
	}
	r.session.history.noteChange(e)
	r.session.Observer.Changed(e)
}

// failureOf returns the one error that decides what follows an incomplete plan.
func (r *run) failureOf(ctx context.Context, result apply.Result) error {
	if err := result.Cause(approval.ErrShortfall); err != nil {
		return err
	}
	failed := fmt.Errorf("%s failed", english.Count(result.Count(apply.Failed), "change"))
	if denied := result.Cause(model.ErrDenied); denied != nil {
		// Juju also denies access to what does not exist.
		return cmp.Or(r.blameShortfall(ctx, failed), denied)
	}
	for _, kind := range []error{ErrTimeout, model.ErrUnreadable, model.ErrDisconnected, model.ErrStale, model.ErrTransient} {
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
	return cmp.Or(r.blameShortfall(ctx, failed), failed)
}

// blameShortfall adds to a failure the earlier changes that the model does not show,
// which may be its cause. It returns nil if it finds none.
func (r *run) blameShortfall(ctx context.Context, failed error) error {
	if err := r.checkSoFar(ctx); errors.Is(err, approval.ErrShortfall) {
		return fmt.Errorf("%w, and %w", failed, err)
	}
	return nil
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
