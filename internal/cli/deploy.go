package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/juju/cmd/v3"
	"github.com/juju/gnuflag"

	"github.com/juju-bundler/juju-bundler/internal/converge"
)

type deploy struct{ planning }

func (*deploy) another() action { return &deploy{} }

func (*deploy) info() cmd.Info {
	return cmd.Info{
		Name:    "deploy",
		Args:    "BUNDLE",
		Purpose: "Make the model match a bundle.",
		Doc: `
BUNDLE is a file, a directory, an archive, a Charmhub name, or - for standard
input. A juju-deployer file works too.

Bundler applies what the bundle states, and leaves the rest alone. It checks
what it can before the first change, but Juju or the cloud may still refuse one.
After an interruption or a failure, run the same command again.

--map-machines takes a comma-separated list:

    0=4          bundle machine 0 is machine 4; 4/lxd/1 works too
    0=node-7     by hostname, display name, instance ID or address
    0=unit:db/3  the top-level machine under that unit
    0=tag:ssd    an empty machine that fits and has the tag; or zone:az1
    0=maas:n9    the host n9, from MAAS if it is not in the model
    0=new        a new machine, made once
    existing     equal IDs are the same machine
    auto         the rest go to empty machines that fit
    @FILE        the same entries, from a YAML mapping

The mapping is recorded in the model, so later runs need no flag.

With -f more than once, every model is planned before any is changed. They are
then deployed in that order, and may consume each other's offers.
`,
		Examples: `
    juju bundler deploy ./bundle.yaml --map-machines 0=4,1=node-7 --dry-run
    juju bundler deploy ./bundle.yaml --map-machines auto --no-new-machines
    juju bundler deploy ./bundle.yaml --overlay network.yaml --wait --timeout 1h
    juju bundler deploy ./bundle.yaml --name shop --prune
    juju bundler deploy ./bundle.yaml --dry-run --from-status status.json
    juju bundler deploy -f openstack.yaml -f k8s.yaml -f cos.yaml --wait
`,
	}
}

func (d *deploy) flags(f *gnuflag.FlagSet, e *env) {
	d.planning.flags(f, e)
	d.deployFlags(f, e)
	d.removalFlags(f)
	d.readiness.flags(f)
	f.BoolVar(&d.job.Prune, "prune", false, "Remove surplus units, and what a named deployment has that is no longer in its bundle")
	f.Var((*list)(&d.job.Abandon), "abandon", "With --prune, replace the units of these machines, which are permanently down, and remove them by force")
	f.BoolVar(&d.job.RelateWhenReady, "relate-when-ready", false, "Add relations only once the units' agents are idle")
	f.BoolVar(&d.wait, "wait", false, "Return only when the deployment is ready")
}

func (d *deploy) init(args []string, e *env) error {
	// An ordered upgrade waits between its stages, and a prune between replaced units.
	waits := d.wait || len(d.order) > 0 || d.job.Prune
	if !waits && (len(d.readiness.accept) > 0 || (d.readiness.retries > 0 && !d.job.RelateWhenReady)) {
		return errors.New("--accept-status and --retry need --wait, --order or --prune")
	}
	if len(d.job.Abandon) > 0 && !d.job.Prune {
		return errors.New("--abandon needs --prune")
	}
	return errors.Join(d.readiness.init(), d.planning.init(args, e))
}

func (d *deploy) run(ctx context.Context, e *env) error {
	return e.deployments.withJobs(ctx, func() error {
		if !d.wait || d.dryRun {
			return d.carryOut(ctx, e)
		}
		// Each further round restores a relation that something else has removed.
		const maxRounds = 5
		for round := 1; ; round++ {
			err := d.applyAndWait(ctx, e)
			gone, again := errors.AsType[converge.RelationGone](err)
			if !again || round == maxRounds {
				return err
			}
			e.report.Note(fmt.Sprintf("The %v; planning again.", gone))
		}
	})
}

func (d *deploy) applyAndWait(ctx context.Context, e *env) error {
	if err := d.carryOut(ctx, e); err != nil {
		return err
	}
	e.report.Applied()
	if err := e.deployments.site().Wait(ctx, (*converge.Session).WaitAfterApply); err != nil {
		return err
	}
	e.report.Ready()
	return nil
}
