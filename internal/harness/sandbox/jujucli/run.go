package jujucli

import (
	"fmt"
	"strings"
	"time"

	"gopkg.in/yaml.v2"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

const (
	// actionWait is the default of Juju's own --wait.
	actionWait = time.Minute
	actionPoll = 50 * time.Millisecond
)

type task struct {
	Error   *apiError `json:"error"`
	Action  entity    `json:"action"`
	Status  string    `json:"status"`
	Message string    `json:"message"`
}

func runAction(c *client, args []string) error {
	parameters, err := parseParameters(args[2:])
	if err != nil {
		return err
	}
	receiver := args[0]
	if !strings.HasSuffix(receiver, "/leader") {
		receiver = value.UnitKind.Tag(receiver)
	}
	action := struct {
		Tag        string           `json:"tag"`
		Receiver   string           `json:"receiver"`
		Name       string           `json:"name"`
		Parameters charm.Parameters `json:"parameters,omitempty"`
	}{"", receiver, args[1], parameters}
	var enqueued struct {
		Actions [1]task `json:"actions"`
	}
	if err := c.model.call("Action.EnqueueOperation", listOf("actions", action), &enqueued); err != nil {
		return err
	}
	if refusal := enqueued.Actions[0].Error; refusal != nil {
		return refusal
	}
	return c.awaitTask(enqueued.Actions[0].Action.Tag)
}

// parseParameters reads each value as YAML, as Juju's own command does.
func parseParameters(args []string) (charm.Parameters, error) {
	pairs, err := parsePairs(args)
	if err != nil {
		return nil, err
	}
	parameters := charm.Parameters{}
	for key, text := range pairs {
		var v any
		if err = yaml.Unmarshal([]byte(text), &v); err == nil {
			parameters[key], err = charm.JSONValue(v)
		}
		if err != nil {
			return nil, usagef("invalid value for %s: %v", key, err)
		}
	}
	return parameters, nil
}

func (c *client) awaitTask(tag string) error {
	id := strings.TrimPrefix(tag, "action-")
	c.remarkf("Waiting for task %s...", id)
	for deadline := time.Now().Add(actionWait); time.Now().Before(deadline); time.Sleep(actionPoll) {
		var t task
		if err := c.model.callBulk("Action.Actions", entities(tag), &t); err != nil {
			return err
		}
		switch t.Status {
		case "pending", "running", "aborting":
			continue
		case "completed":
			return nil
		}
		return fmt.Errorf("task %s %s: %s", id, t.Status, t.Message)
	}
	return fmt.Errorf("timed out waiting for task %s", id)
}
