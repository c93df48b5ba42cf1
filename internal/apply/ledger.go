package apply

import (
	"context"
	"fmt"
	"maps"

	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/record"
	"github.com/juju-bundler/juju-bundler/internal/retry"
)

// ledger keeps the model's record, and writes only the entries that change.
type ledger struct {
	target Target

	// turn holds a value during each call, so that writes land in the order they were made.
	turn   chan struct{}
	stored record.Record
	// written holds the sum of the patches so far.
	written map[string]string
	// intended lists the applications of this run's intent, once that has been written.
	intended []string
}

// apply makes the edits of a Record action.
func (l *ledger) apply(ctx context.Context, action plan.Record) error {
	if err := l.edit(ctx, action.Edit); err != nil || action.Intent == nil {
		return err
	}
	l.turn <- struct{}{}
	defer func() { <-l.turn }()
	l.intended = action.Intent.Applications
	return nil
}

func (l *ledger) edit(ctx context.Context, edit func(*record.Record)) error {
	l.turn <- struct{}{}
	defer func() { <-l.turn }()
	next := l.stored.Clone()
	edit(&next)
	if patch := l.stored.Patch(next); len(patch) > 0 {
		err := retry.Transient(ctx, func() error { return l.target.Annotate(ctx, Entity{}, patch) })
		if err != nil {
			return fmt.Errorf("cannot write the record: %w", err)
		}
		maps.Copy(l.written, patch)
	}
	l.stored = next
	return nil
}

// editIntent edits this run's intent, if the record holds one. A plan that makes
// machines or units writes one before anything else.
func (l *ledger) editIntent(ctx context.Context, edit func(*record.Record, *record.Intent)) error {
	return l.edit(ctx, func(r *record.Record) {
		if intent, found := l.intent(); found {
			edit(r, &intent)
			r.Intend(intent)
		}
	})
}

// intent returns this run's intent. The caller has the turn, or the run has ended.
func (l *ledger) intent() (record.Intent, bool) {
	intents := l.stored.IntentsFor(l.intended)
	if len(intents) == 0 {
		return record.Intent{}, false
	}
	return intents[0], true
}
