package cli

import (
	"context"
	"errors"

	"github.com/juju/cmd/v3"
	"github.com/juju/gnuflag"
)

type remove struct {
	planning
	readiness readiness
	wait      bool
}

func (*remove) info() cmd.Info {
	return cmd.Info{
		Name:    "remove",
		Args:    "BUNDLE",
		Purpose: "Take a bundle's applications, offers and saas away.",
		Doc: `
Prints what will go, and asks. What another named deployment records is left, and
an application that runs another charm than the bundle's is refused.

Juju destroys a machine when its last unit goes and it holds no container. Those
are listed. Giving one up needs --release-machines if it is a host on MAAS or a
manual cloud, or if Bundler did not create it.
Storage that can be detached is kept; any other needs --destroy-storage.
--no-prompt does not imply --release-machines or --destroy-storage.

The record keeps the mapping of each machine that survives, so the bundle can
return to it.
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
	f.BoolVar(&r.wait, "wait", false, "Return only when all has gone")
	f.BoolVar(&r.job.RemoveMachines, "machines", false, "Also remove the emptied machines that Bundler created for the bundle")
	f.BoolVar(&r.job.Force, "force", false, "Juju's --force: go on despite errors in hooks, and break relations to offers")
}

func (r *remove) init(args []string, e *env) error {
	if r.readiness.retries > 0 && !r.wait {
		return errors.New("--retry needs --wait")
	}
	return errors.Join(r.readiness.init(), r.planning.init(args, e))
}

func (r *remove) run(ctx context.Context, e *env) error {
	r.job.Remove = true
	return r.withJob(ctx, e, func() error {
		if err := r.carryOut(ctx, e, r.readiness); err != nil || r.dryRun {
			return err
		}
		if !r.wait {
			return e.session.CheckRemoval()
		}
		e.report.Applied()
		if err := e.session.WaitForRemoval(ctx); err != nil {
			return err
		}
		e.report.Removed()
		return nil
	})
}
