package cli

import (
	"context"

	"github.com/juju/cmd/v3"
	"github.com/juju/gnuflag"

	"github.com/juju-bundler/juju-bundler/internal/converge"
)

type diff struct {
	planning
	strict bool
}

func (*diff) info() cmd.Info {
	return cmd.Info{
		Name:    "diff",
		Args:    "BUNDLE",
		Purpose: "Show how the model differs from a bundle.",
		Doc: `
Prints what deploy would change with the same flags, and what it would leave
different. It writes nothing, and needs only read access.

It exits 3 if deploy would change or refuse something, or a unit is surplus or
misplaced. Values set by hand, extra relations and newer revisions are listed,
and count only with --strict.
`,
		Examples: `
    juju bundler diff ./bundle.yaml
    juju bundler diff ./bundle.yaml --overlay site.yaml --strict --format json
`,
	}
}

func (d *diff) flags(f *gnuflag.FlagSet, e *env) {
	d.planning.flags(f, e)
	d.deployFlags(f, e)
	f.BoolVar(&d.strict, "strict", false, "Count what deploy would leave alone as a difference too")
}

func (d *diff) init(args []string, e *env) error {
	d.dryRun = true
	return d.planning.init(args, e)
}

func (d *diff) run(ctx context.Context, e *env) error {
	return d.withJob(ctx, e, func() error {
		p, err := d.preview(ctx, e)
		if err != nil {
			return err
		}
		e.report.Preview(p, true)
		switch {
		case d.job.Problems.Errors() > 0:
			// A faulty file says nothing of the model.
			return converge.Refusal(p.Problems)
		case p.Drifted(d.strict):
			return errDiffers
		}
		return nil
	})
}
