package apply

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/record"
	"github.com/juju-bundler/juju-bundler/internal/retry"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// refresh sets again the float options that some controllers reset with the charm.
// They are on record in between, so that a later run can do it if this one is cut off.
func (e *executor) refresh(ctx context.Context, a plan.Refresh) error {
	live, err := e.target.FloatsAtRisk(ctx, a.Application)
	if err != nil {
		return err
	}
	floats := map[string]string{}
	err = e.ledger.edit(ctx, func(r *record.Record) {
		// An earlier attempt may have reset some already.
		maps.Copy(floats, r.Floats[a.Application])
		maps.Copy(floats, live)
		r.SetFloats(a.Application, withheld(floats, r.Sensitive[a.Application].Options))
	})
	if err != nil {
		return err
	}
	err = e.target.Refresh(ctx, a, e.resources.get(a.Application))
	if len(floats) == 0 || replyLost(ctx, err) {
		return err
	}
	return cmp.Or(err, e.restoreFloats(ctx, a.Application, floats))
}

// withheld returns floats as the record may hold them, without the values that are masked.
func withheld(floats map[string]string, wasSecret []string) map[string]string {
	noted := maps.Clone(floats)
	for name := range floats {
		if sensitive.IsSecretName(name) || slices.Contains(wasSecret, name) {
			noted[name] = record.Withheld
		}
	}
	return noted
}

// restoreFloats takes them off the record once the application is seen to have them.
func (e *executor) restoreFloats(ctx context.Context, application string, floats map[string]string) error {
	maps.DeleteFunc(floats, func(_, value string) bool { return value == record.Withheld })
	if err := retry.Transient(ctx, func() error { return e.target.RestoreFloats(ctx, application, floats) }); err != nil {
		return fmt.Errorf("cannot restore %s: %w", strings.Join(natural.Keys(floats), ", "), err)
	}
	return e.ledger.edit(ctx, func(r *record.Record) { r.SetFloats(application, nil) })
}
