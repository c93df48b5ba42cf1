package apply

import (
	"context"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// remove works in batches, so that an operator who stops a large removal keeps the rest.
func (e *executor) remove(ctx context.Context, a plan.Remove) error {
	for i, objects := range slices.Collect(slices.Chunk(a.Objects, batchSize)) {
		if i > 0 && e.stopping() {
			return ErrStopped
		}
		a.Objects = objects
		if err := e.target.Perform(ctx, a); err != nil {
			return err
		}
	}
	return nil
}
