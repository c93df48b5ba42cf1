package api

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/juju/names"
)

const taskPrefix = "action-"

// Task is one run of an action on one unit.
type Task struct {
	Status  string
	Message string
}

type taskResult struct {
	outcome
	Action struct {
		Tag string `json:"tag"`
	} `json:"action"`
	Status  string `json:"status"`
	Message string `json:"message"`
}

// EnqueueAction returns the ID of the new task. The receiver is a unit, or APPLICATION/leader.
func (c Client) EnqueueAction(ctx context.Context, receiver, name string, parameters map[string]json.RawMessage) (string, error) {
	const call = "Action.EnqueueOperation"
	type action struct {
		Tag        string                     `json:"tag"`
		Receiver   string                     `json:"receiver"`
		Name       string                     `json:"name"`
		Parameters map[string]json.RawMessage `json:"parameters,omitempty"`
	}
	if !strings.HasSuffix(receiver, "/leader") {
		receiver = names.UnitTag(receiver)
	}
	var reply struct {
		Tasks []taskResult `json:"actions"`
	}
	if err := c.call(ctx, call, list("actions", action{Receiver: receiver, Name: name, Parameters: parameters}), &reply); err != nil {
		return "", err
	}
	if err := cmp.Or(checkCount(call, 1, len(reply.Tasks)), firstError(call, reply.Tasks)); err != nil {
		return "", err
	}
	id, isTask := strings.CutPrefix(reply.Tasks[0].Action.Tag, taskPrefix)
	if !isTask {
		return "", unreadable(call, "it names no task")
	}
	return id, nil
}

// Task tells how far a task has got.
func (c Client) Task(ctx context.Context, id string) (Task, error) {
	const call = "Action.Actions"
	result, err := one[taskResult](ctx, c, call, tagged(taskTag, id))
	if err == nil && result.Status == "" {
		err = unreadable(call, "it has no status")
	}
	return Task{Status: result.Status, Message: result.Message}, err
}

// CancelTask drops a task that is pending, and aborts one that is running.
func (c Client) CancelTask(ctx context.Context, id string) error {
	return c.do(ctx, "Action.Cancel", tagged(taskTag, id))
}

func taskTag(id string) string { return taskPrefix + id }
