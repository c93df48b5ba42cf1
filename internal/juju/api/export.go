package api

import (
	"context"
	"fmt"

	"gopkg.in/yaml.v3"
)

// Export is the part of a model's export that no other call may tell. The rest is full
// of passwords, and is never decoded.
type Export struct {
	// Relations has those to consumers too. Each end is written "application:endpoint".
	Relations    [][2]string
	Applications map[string]struct {
		// Storage holds each directive as text.
		Storage map[string]string
		// Options has those that were set, even to their defaults.
		Options map[string]unread
	}
}

// unread takes any value, and keeps nothing of it.
type unread struct{}

func (*unread) UnmarshalYAML(*yaml.Node) error { return nil }

// Export reads the whole model, which is slow. Juju 4 has no such call.
func (c Client) Export(ctx context.Context) (Export, error) {
	const call = "Bundle.ExportBundle"
	var reply struct {
		outcome
		Bundle string `json:"result"`
	}
	if err := c.call(ctx, call, struct{}{}, &reply); err != nil {
		return Export{}, err
	}
	if err := reply.errorIn(call); err != nil {
		return Export{}, err
	}
	var export Export
	if err := yaml.Unmarshal([]byte(reply.Bundle), &export); err != nil {
		return Export{}, fmt.Errorf("cannot read the model's export: %w", err)
	}
	return export, nil
}
