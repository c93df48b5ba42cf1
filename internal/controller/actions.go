package controller

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// StartAction queues an action for its unit, and returns the ID of that task.
func (w Writer) StartAction(ctx context.Context, a plan.RunAction) (string, error) {
	parameters := map[string]json.RawMessage{}
	for _, p := range a.Params {
		parameters[p.Name] = json.RawMessage(p.JSON.Reveal())
	}
	id, err := w.api().EnqueueAction(ctx, a.Receiver(), a.Name, parameters)
	return id, w.classify(err)
}

// Task tells how far a task has got.
func (r Reader) Task(ctx context.Context, id string) (model.Task, error) {
	task, err := r.api().Task(ctx, id)
	if err != nil {
		return model.Task{}, r.classify(fmt.Errorf("cannot read task %s: %w", id, err))
	}
	return model.Task{ID: id, Status: model.TaskStatus(task.Status), Message: task.Message}, nil
}

// CancelTask keeps a task from starting.
func (w Writer) CancelTask(ctx context.Context, id string) error {
	return w.classify(w.api().CancelTask(ctx, id))
}
