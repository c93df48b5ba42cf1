package cli

import (
	"context"

	"github.com/juju/cmd/v3"
	"github.com/juju/gnuflag"
)

type remove struct{ planning }

func (*remove) info() cmd.Info {
	return cmd.Info{
		Name:    "remove",
		Args:    "BUNDLE",
		Purpose: "Take a bundle's applications, offers and saas away.",
		Doc: `
Prints what will go, and asks. What another named deployment records is left.

Juju destroys a machine when its last unit goes and it holds no container. Those
are listed, and one that Bundler did not create needs --release-machines.
Storage that can be detached is kept; any other needs --destroy-storage.
--no-prompt is neither consent.

The bindings of machines that survive stay on record, so the bundle can return
to them.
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
	f.BoolVar(&r.job.RemoveMachines, "machines", false, "Also remove the emptied machines that Bundler created for the bundle")
	f.BoolVar(&r.job.Force, "force", false, "Juju's --force: go on despite errors in hooks, and break relations to offers")
}

func (r *remove) run(ctx context.Context, e *env) error {
	r.job.Remove = true
	return r.withJob(ctx, e, func() error { return r.carryOut(ctx, e, 0) })
}
