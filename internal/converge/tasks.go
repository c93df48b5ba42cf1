package converge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/ready"
	"github.com/juju-bundler/juju-bundler/internal/retry"
)

// awaitTask gives a task all the time that it takes, unless it does not start. Several may
// be awaited at once, so it tells the observer only of a task that is slow, and of stalls.
func (r *run) awaitTask(ctx context.Context, a plan.RunAction, task model.Task) (model.Task, error) {
	const firstRest, slowAfter = 50 * time.Millisecond, 2 * time.Second
	var stalls ready.Stalls
	var told model.TaskStatus
	queue := taskQueue{since: time.Now()}
	for rest := firstRest; ; rest = min(2*rest, slowAfter) {
		err := sleep(ctx, rest)
		if _, bounded := ctx.Deadline(); err == nil && !bounded && task.Status == model.TaskPending {
			err = queue.check(r.calls, r.session.Model, a)
		}
		if errors.Is(err, ErrTimeout) || ctx.Err() != nil {
			r.cancelIfPending(task.ID)
			return task, &ready.Unmet{Cause: cmp.Or(err, context.Cause(ctx)), Pending: []ready.Pending{pendingTask(a, task)}}
		}
		if err != nil {
			return task, err
		}
		var seen model.Task
		err = retry.Transient(r.calls, func() (err error) {
			seen, err = r.session.Model.Task(r.calls, task.ID)
			return err
		})
		if err != nil || seen.Ended() {
			return seen, err
		}
		task = seen
		progress := waitingFor(pendingTask(a, task))
		if rest == slowAfter && task.Status != told {
			told = task.Status
			r.session.Observer.Waiting(progress)
		}
		if stall, due := stalls.Look(progress, time.Now()); due {
			r.session.Observer.Stalled(stall)
		}
	}
}

// taskQueue bounds the wait for a task to start. The units of a machine take turns, so
// the time does not count while another runs a hook or an action there.
type taskQueue struct{ since, looked time.Time }

func (q *taskQueue) check(ctx context.Context, m Reader, a plan.RunAction) error {
	const lookEvery = time.Minute
	if time.Since(q.since) < lookEvery || time.Since(q.looked) < lookEvery {
		return nil
	}
	s, err := m.Status(ctx)
	if errors.Is(err, model.ErrChanging) {
		return nil
	}
	if err != nil {
		return err
	}
	if q.looked = time.Now(); ready.AwaitsTurn(s, a.Application, a.Unit) {
		q.since = q.looked
	}
	if time.Since(q.since) < defaultTimeout {
		return nil
	}
	return fmt.Errorf("%w after %s", ErrTimeout, defaultTimeout)
}

func pendingTask(a plan.RunAction, task model.Task) ready.Pending {
	reason := ready.ActionRunning
	if task.Status == model.TaskPending {
		reason = ready.ActionQueued
	}
	return ready.Pending{Reason: reason, Object: object.Unit(a.Receiver()), Other: a.Name}
}

// cancelIfPending keeps a task from starting long after its run has given up. One that
// has started is left to finish, since to abort it could leave its work half done.
func (r *run) cancelIfPending(id string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.calls), releaseWithin)
	defer cancel()
	if task, err := r.session.Model.Task(ctx, id); err == nil && task.Status == model.TaskPending {
		// The run is failing already, and names the action among what may have taken effect.
		_ = r.session.Model.CancelTask(ctx, id)
	}
}
