package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/juju/cmd/v3"
	"github.com/juju/gnuflag"

	"github.com/juju-bundler/juju-bundler/internal/converge"
	"github.com/juju-bundler/juju-bundler/internal/juju/names"
	"github.com/juju-bundler/juju-bundler/internal/juju/status"
	"github.com/juju-bundler/juju-bundler/internal/ready"
	"github.com/juju-bundler/juju-bundler/internal/view"
)

type wait struct{ deployment }

func (*wait) another() action { return &wait{} }

func (*wait) info() cmd.Info {
	return cmd.Info{
		Name:    "wait",
		Args:    "[BUNDLE]",
		Purpose: "Wait until a bundle, or the whole model, is ready.",
		Doc: `
The deployment is ready when:

    every expected unit, saas and relation exists, and machines have started
    each unit runs its application's charm, and no refresh is paused
    workloads are active, or report no status
    no saas or relation is suspended or in error
    all agents on its machines have been idle for --settle

An error fails the wait. If the error may be temporary, Bundler first gives it a
short time to clear. Only --retry changes the model.
`,
		Examples: `
    juju bundler wait --timeout 30m
    juju bundler wait ./bundle.yaml --accept-status vault:blocked --retry 2
`,
	}
}

func (w *wait) flags(f *gnuflag.FlagSet, e *env) {
	e.modelFlags(f)
	e.formatFlag(f, view.Text, view.JSON)
	w.input.flags(f)
	w.readiness.flags(f)
	scopeFlags(f, &w.job.Scope)
	f.BoolVar(&w.job.NoRelations, "no-relations", false, "Do not wait for the bundle's relations to exist")
	f.BoolVar(&w.job.DeferSaas, "defer-saas", false, "Do not wait for a saas whose offer has not been made yet")
}

func (w *wait) init(args []string, e *env) error {
	w.join(e)
	switch {
	case len(args) > 0:
		return errors.Join(w.readiness.init(), w.input.init(args))
	case w.readiness.retries > 0:
		return errors.New("--retry needs a bundle, so that only its own units are touched")
	case len(w.overlays) > 0 || w.job.Scope.Partial() || w.options.Target != "":
		return errors.New("--overlay, --target, --only and --except need a bundle")
	}
	return w.readiness.init()
}

func (w *wait) run(ctx context.Context, e *env) error {
	all := e.deployments
	return all.withJobs(ctx, func() error {
		if err := all.each((*deployment).checkSound); err != nil {
			return err
		}
		if err := all.connect(ctx, readingModel); err != nil {
			return err
		}
		if err := all.site().Wait(ctx, (*converge.Session).Wait); err != nil {
			return err
		}
		e.report.Ready()
		return nil
	})
}

// checkSound prints the problems of a deployment that gets no plan, and refuses it if any is an error.
func (d *deployment) checkSound() error {
	problems := d.job.Problems
	if d.job.Bundle != nil {
		problems = slices.Concat(problems, d.job.Scope.Check(d.job.Bundle, nil))
	}
	d.env.report.Problems(problems)
	return converge.Refusal(problems)
}

// readiness is what the flags say counts as ready.
type readiness struct {
	goal    ready.Goal
	accept  list
	retries int
}

func (r *readiness) flags(f *gnuflag.FlagSet) {
	r.goal.Settle = 15 * time.Second
	f.Var((*duration)(&r.goal.Settle), "settle", "How long the agents must have been idle")
	f.Var(&r.accept, "accept-status", "Workload statuses that count as ready, as STATUS or APP:STATUS: blocked, waiting, maintenance")
	r.retryFlag(f)
}

func (r *readiness) retryFlag(f *gnuflag.FlagSet) {
	f.IntVar(&r.retries, "retry", 0, "How many times to retry each unit's failed hooks")
}

func (r *readiness) init() error {
	if r.retries < 0 || r.goal.Settle < 0 {
		return errors.New("--retry and --settle cannot be negative")
	}
	for _, entry := range r.accept {
		acceptance, err := parseAcceptance(entry)
		if err != nil {
			return fmt.Errorf("--accept-status: %w", err)
		}
		r.goal.Accept = append(r.goal.Accept, acceptance)
	}
	return nil
}

func parseAcceptance(entry string) (ready.Acceptance, error) {
	application, word, named := strings.Cut(entry, ":")
	if !named {
		application, word = "", entry
	}
	switch {
	case named && !names.IsValidApplication(application):
		return ready.Acceptance{}, fmt.Errorf("%q is not an application's name; write STATUS or APP:STATUS", application)
	case !status.ValidWorkloadStatus(status.Status(word)):
		return ready.Acceptance{}, fmt.Errorf("cannot accept %q; choose from blocked, waiting, maintenance", word)
	}
	return ready.Acceptance{Application: application, Status: status.Status(word)}, nil
}
