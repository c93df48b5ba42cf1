package converge

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/apply"
	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/ready"
	"github.com/juju-bundler/juju-bundler/internal/retry"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// taskKey tells an action of one plan in the next.
type taskKey struct {
	receiver string
	trigger  bundle.Trigger
}

// runAction returns the ID of its task, and an error unless that has completed. A run
// that has to plan again follows the task that it has, and starts no second one.
func (r *run) runAction(ctx context.Context, a plan.RunAction) (string, error) {
	key := taskKey{a.Receiver(), a.Trigger}
	known, _ := r.tasks.Load(key)
	id, started := known.(string)
	if !started {
		var err error
		id, err = ifHeld(r.lease, func() (string, error) { return r.session.Model.StartAction(r.calls, a) })
		if err != nil {
			return "", err
		}
		r.tasks.Store(key, id)
	}
	task, err := r.awaitTask(ctx, a, model.Task{ID: id, Status: model.TaskPending})
	switch {
	case err != nil && errors.Is(ctx.Err(), context.Canceled):
		return id, apply.ErrStopped
	case err != nil || task.Status == model.TaskCompleted:
		return id, err
	}
	return id, r.failureOfTask(a, task)
}

// awaitTask gives a task all the time that it takes once it has started. Several may
// be awaited at once, so it tells the observer only of a task that is slow, and of stalls.
func (r *run) awaitTask(ctx context.Context, a plan.RunAction, task model.Task) (model.Task, error) {
	const firstRest, slowAfter = 50 * time.Millisecond, 2 * time.Second
	queued, cancel := withDefaultTimeout(ctx)
	defer cancel()
	var stalls ready.Stalls
	var told model.TaskStatus
	for rest := firstRest; ; rest = min(2*rest, slowAfter) {
		waiting := ctx
		if task.Status == model.TaskPending {
			waiting = queued
		}
		if err := sleep(waiting, rest); err != nil {
			r.cancelIfPending(task.ID)
			return task, &ready.Unmet{Cause: err, Pending: []ready.Pending{pendingTask(a, task)}}
		}
		var seen model.Task
		err := retry.Transient(r.calls, func() (err error) {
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

func (r *run) failureOfTask(a plan.RunAction, task model.Task) error {
	text := fmt.Sprintf("it ended as %s", task.Status)
	if message := strings.TrimSpace(task.Message); message != "" {
		text = sensitive.Redact(message, r.session.secrets...)
	}
	text += fmt.Sprintf(" (see juju show-task %s", task.ID)
	if a.Trigger == bundle.BeforeRefresh {
		text += fmt.Sprintf("; --skip-actions %s refreshes without it", a.Application)
	}
	return errors.New(text + ")")
}
