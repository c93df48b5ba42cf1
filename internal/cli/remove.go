package cli

import (
	"context"
	"errors"

	"github.com/juju/cmd/v3"
	"github.com/juju/gnuflag"

	"github.com/juju-bundler/juju-bundler/internal/converge"
)

type remove struct{ planning }

func (*remove) another() action { return &remove{} }

func (*remove) info() cmd.Info {
	return cmd.Info{
		Name:    "remove",
		Args:    "BUNDLE",
		Purpose: "Remove a bundle's applications, offers and saas.",
		Doc: `
Lists what will be removed, and asks first. It keeps what belongs to another
named deployment. It returns once Juju has begun, unless you give --wait or
--machines.

Juju destroys a machine when its last unit is removed and it has no container.
The plan lists those machines. --no-prompt does not imply --release-machines or
--destroy-storage.

With -f more than once, the models are emptied in reverse order. Each is
finished before the next begins, since one may run on another.
`,
		Examples: `
    juju bundler remove ./bundle.yaml --dry-run
    juju bundler remove ./bundle.yaml --machines --destroy-storage --no-prompt
`,
	}
}

func (r *remove) flags(f *gnuflag.FlagSet, e *env) {
	r.planning.flags(f, e)
	r.removalFlags(f)
	r.readiness.retryFlag(f)
	f.BoolVar(&r.wait, "wait", false, "Return only when everything has been removed")
	f.BoolVar(&r.job.RemoveMachines, "machines", false, "Also remove the emptied machines that Bundler created for the bundle")
	f.BoolVar(&r.job.Force, "force", false, "Juju's --force: continue after errors in hooks, and break relations to offers")
}

func (r *remove) init(args []string, e *env) error {
	if r.readiness.retries > 0 && !r.wait {
		return errors.New("--retry needs --wait")
	}
	r.job.Remove = true
	return errors.Join(r.readiness.init(), r.planning.init(args, e))
}

func (r *remove) run(ctx context.Context, e *env) error {
	return e.deployments.withJobs(ctx, func() error {
		if err := r.carryOut(ctx, e); err != nil || r.dryRun {
			return err
		}
		if !r.wait {
			return e.deployments.each(func(d *deployment) error { return d.env.session.CheckRemoval() })
		}
		e.report.Applied()
		if err := e.deployments.site().Wait(ctx, waitForRemoval); err != nil {
			return err
		}
		e.report.Removed()
		return nil
	})
}

func waitForRemoval(s *converge.Session, ctx context.Context, _ converge.Job) error {
	return s.WaitForRemoval(ctx)
}
