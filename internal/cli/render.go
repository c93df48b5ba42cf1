package cli

import (
	"context"

	"github.com/juju/cmd/v3"
	"github.com/juju/gnuflag"

	"github.com/juju-bundler/juju-bundler/internal/converge"
	"github.com/juju-bundler/juju-bundler/internal/load"
)

type render struct {
	input
	origins, listTargets bool
}

func (*render) info() cmd.Info {
	return cmd.Info{
		Name:    "render",
		Args:    "BUNDLE",
		Purpose: "Check a bundle and print it merged, with no controller.",
		Doc: `
Overlays, includes, variables and older spellings are resolved into one modern
bundle that "juju deploy" accepts. Warnings name what it cannot express.

The output is a bundle to deploy, so secrets in it are not masked.
`,
		Examples: `
    juju bundler render ./bundle.yaml --overlay network.yaml --origins
    juju bundler render ./deployer.yaml --list-targets
    juju bundler render ./deployer.yaml --target production > bundle.yaml
`,
	}
}

func (r *render) flags(f *gnuflag.FlagSet, _ *env) {
	r.offline = true
	r.input.flags(f)
	f.BoolVar(&r.origins, "origins", false, "Add the file and line that each value came from")
	f.BoolVar(&r.listTargets, "list-targets", false, "Print the targets of a juju-deployer file instead")
}

func (r *render) init(args []string, _ *env) error {
	return r.input.init(args)
}

func (r *render) run(ctx context.Context, e *env) error {
	if r.listTargets {
		return r.printTargets(ctx, e)
	}
	var job converge.Job
	if err := r.loadSound(ctx, e, &job); err != nil {
		return err
	}
	return printBundle(e, job.Bundle, r.origins, job.Quirks.RenderWarnings(job.Bundle)...)
}

func (r *render) printTargets(ctx context.Context, e *env) error {
	source, _, err := r.open(ctx, e)
	if err != nil {
		return err
	}
	targets, problems := load.Targets(source, r.options)
	e.report.Problems(problems)
	for _, target := range targets {
		e.report.Out.Line(target)
	}
	return converge.Refusal(problems)
}
