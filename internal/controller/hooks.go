package controller

import (
	"context"
	"fmt"

	"github.com/juju/juju/api/client/modelconfig"
)

// RetriesHooks reports whether the model's agents retry a failed hook by themselves.
func (r Reader) RetriesHooks(ctx context.Context) (bool, error) {
	values, err := modelconfig.NewClient(r.conn(ctx)).ModelGet()
	if err != nil {
		return false, fmt.Errorf("cannot read the model's config: %w", err)
	}
	enabled, isSet := values["automatically-retry-hooks"].(bool)
	return enabled || !isSet, nil
}
