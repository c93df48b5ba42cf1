package converge_test

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/juju/status"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// task is an action that a world has been asked to run.
type task struct {
	plan.RunAction
	// charm is the URL of the one that it runs on.
	charm      string
	start, end time.Time
	outcome    model.TaskStatus
}

func (t *task) status() model.TaskStatus {
	switch now := time.Now(); {
	case t.outcome == "cancelled" || !now.Before(t.end):
		return t.outcome
	case now.Before(t.start):
		return model.TaskPending
	}
	return model.TaskRunning
}

// StartAction leaves a unit that is about to go in maintenance, as a charm that drains it would.
func (c *client) StartAction(_ context.Context, a plan.RunAction) (string, error) {
	return once(c, "StartAction "+a.Receiver(), func() (string, error) {
		w := c.w
		w.noteWrite(c, 0)
		w.noteChange(a)
		t := &task{RunAction: a, charm: w.Applications[a.Application].Charm.URL, start: time.Now(), end: time.Now(), outcome: model.TaskCompleted}
		if w.hookTakes != nil {
			t.start = t.start.Add(w.hookTakes())
			t.end = t.start.Add(10 * w.hookTakes())
		}
		if u := w.Unit(a.Unit); u != nil {
			u.Workload = model.Status{Value: status.Maintenance}
		}
		if w.onTask != nil {
			w.onTask(t)
		}
		w.tasks = append(w.tasks, t)
		return strconv.Itoa(len(w.tasks) - 1), nil
	})
}

func (w *world) task(id string) *task {
	i, err := strconv.Atoi(id)
	if err != nil {
		panic(fmt.Sprintf("%q is no task's ID", id))
	}
	return w.tasks[i]
}

func (c *client) Task(_ context.Context, id string) (model.Task, error) {
	return once(c, "Task "+id, func() (model.Task, error) { return model.Task{ID: id, Status: c.w.task(id).status()}, nil })
}

func (c *client) CancelTask(_ context.Context, id string) error {
	return c.write("CancelTask "+id, func() error {
		c.w.task(id).outcome = "cancelled"
		return nil
	})
}

// hasCompleted reports whether a unit, or an application's leader, has completed an action.
func (w *world) hasCompleted(receiver string) bool {
	return slices.ContainsFunc(w.tasks, func(t *task) bool { return t.Receiver() == receiver && t.status() == model.TaskCompleted })
}
