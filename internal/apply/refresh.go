package apply

import (
	"context"
	"maps"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/record"
	"github.com/juju-bundler/juju-bundler/internal/retry"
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
		r.SetFloats(a.Application, withheld(floats, a.SecretOptions))
	})
	if err != nil {
		return err
	}
	if err := e.target.Refresh(ctx, a, e.resources.get(a.Application)); err != nil {
		if !replyLost(ctx, err) && maps.Equal(floats, live) {
			// If this fails, the next run only waits longer than it need.
			_ = e.forgetFloats(ctx, a.Application)
		}
		return err
	}
	maps.DeleteFunc(floats, func(_, value string) bool { return value == record.Withheld })
	if len(floats) > 0 {
		if err := retry.Transient(ctx, func() error { return e.target.RestoreFloats(ctx, a.Application, floats) }); err != nil {
			return err
		}
	}
	return e.forgetFloats(ctx, a.Application)
}

// withheld returns floats as the record may hold them.
func withheld(floats map[string]string, secret []string) map[string]string {
	noted := maps.Clone(floats)
	for _, name := range filter.Among(secret, natural.Keys(floats)) {
		noted[name] = record.Withheld
	}
	return noted
}

// configure may be what restores the floats of a refresh that was cut off.
func (e *executor) configure(ctx context.Context, a plan.Configure) error {
	if err := e.target.Perform(ctx, a); err != nil {
		return redact(err, a)
	}
	if !slices.ContainsFunc(a.Options, func(s plan.Setting) bool { return s.Restores }) {
		return nil
	}
	return e.forgetFloats(ctx, a.Application)
}

func (e *executor) forgetFloats(ctx context.Context, application string) error {
	return e.ledger.edit(ctx, func(r *record.Record) { r.SetFloats(application, nil) })
}
