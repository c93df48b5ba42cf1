package apply

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/retry"
)

// ledger keeps the model's record, and writes only the entries that change.
type ledger struct {
	target Target

	// mu is held across the call, so that writes land in the order they were made.
	mu     sync.Mutex
	stored model.Record
}

func (l *ledger) write(ctx context.Context, edit func(*model.Record)) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	next := l.stored.Clone()
	edit(&next)
	if patch := l.stored.Patch(next); len(patch) > 0 {
		if err := retry.Transient(ctx, func() error { return l.target.Annotate(ctx, Entity{}, patch) }); err != nil {
			return fmt.Errorf("cannot write the record: %w", err)
		}
	}
	l.stored = next
	return nil
}

// writeIntent edits this run's intent. A plan that makes machines opens one
// before anything else, so it is the last on record.
func (l *ledger) writeIntent(ctx context.Context, edit func(*model.Record, *model.Intent)) error {
	return l.write(ctx, func(r *model.Record) {
		r.Intents = slices.Clone(r.Intents)
		edit(r, &r.Intents[len(r.Intents)-1])
	})
}
