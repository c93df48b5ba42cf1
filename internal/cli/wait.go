package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/juju/cmd/v3"
	"github.com/juju/gnuflag"
	"github.com/juju/juju/core/status"

	"github.com/juju-bundler/juju-bundler/internal/converge"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/ready"
	"github.com/juju-bundler/juju-bundler/internal/view"
)

type wait struct {
	input
	readiness
	scope plan.Scope
}

func (*wait) info() cmd.Info {
	return cmd.Info{
		Name:    "wait",
		Args:    "[BUNDLE]",
		Purpose: "Wait for a bundle's applications, or the whole model, to settle.",
		Doc: `
Ready means that every expected unit exists, subordinates too, that machines have
started, that workloads are active or report no status, and that agents have been
idle for --settle.

A unit in error, or a machine that could not be provisioned, fails at once.
Nothing is written, unless --retry has a failed hook to retry.
`,
		Examples: `
    juju bundler wait --timeout 30m
    juju bundler wait ./bundle.yaml --accept-status blocked --retry 2
`,
	}
}

func (w *wait) flags(f *gnuflag.FlagSet, e *env) {
	e.modelFlags(f)
	e.formatFlag(f, view.Text, view.JSON)
	w.input.flags(f)
	w.readiness.flags(f)
	scopeFlags(f, &w.scope)
}

func (w *wait) init(args []string, _ *env) error {
	switch {
	case len(args) > 0:
		return errors.Join(w.readiness.init(), w.input.init(args))
	case w.retries > 0:
		return errors.New("--retry needs a bundle, so that only its own units are touched")
	case len(w.overlays)+len(w.scope.Only)+len(w.scope.Except) > 0 || w.options.Target != "":
		return errors.New("--overlay, --target, --only and --except need a bundle")
	}
	return w.readiness.init()
}

func (w *wait) run(ctx context.Context, e *env) error {
	if w.argument == "" {
		return w.await(ctx, e, nil)
	}
	b, err := w.loadSound(ctx, e)
	if err != nil {
		return err
	}
	problems := w.scope.Check(b, nil)
	if e.report.Problems(problems); problems.Errors() > 0 {
		return converge.Refusal(problems)
	}
	return w.await(ctx, e, converge.Job{Bundle: b, Options: plan.Options{Scope: w.scope}}.Expected())
}

// readiness is what the flags say counts as ready.
type readiness struct {
	goal    ready.Goal
	accept  list
	retries int
}

func (r *readiness) flags(f *gnuflag.FlagSet) {
	f.DurationVar(&r.goal.Settle, "settle", 15*time.Second, "How long the agents must have been idle")
	f.Var(&r.accept, "accept-status", "Workload statuses that count as ready: blocked, waiting, maintenance")
	f.IntVar(&r.retries, "retry", 0, "How often to retry each unit's failed hooks")
}

func (r *readiness) init() error {
	if r.retries < 0 || r.goal.Settle < 0 {
		return errors.New("--retry and --settle cannot be negative")
	}
	for _, word := range r.accept {
		if !status.ValidWorkloadStatus(status.Status(word)) {
			return fmt.Errorf("--accept-status: cannot accept %q; choose from blocked, waiting, maintenance", word)
		}
		r.goal.Accept = append(r.goal.Accept, status.Status(word))
	}
	return nil
}

// await waits for so many units of each application, or if nil for the whole model.
func (r *readiness) await(ctx context.Context, e *env, units map[string]int) error {
	session, err := e.connect(ctx)
	if err != nil {
		return err
	}
	session.Retries, r.goal.Units = r.retries, units
	if err := session.Wait(ctx, r.goal); err != nil {
		return err
	}
	e.report.Ready()
	return nil
}
