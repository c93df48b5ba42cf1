package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/juju/gnuflag"

	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/converge"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/placement"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/view"
)

// Bounds on the files that flags name, far above the largest models.
const (
	maxMapFile    = 8 << 20
	maxStatusFile = 256 << 20
)

// planning is what the commands that make a plan have in common.
type planning struct {
	input
	job        converge.Job
	machineMap repeated
	fromStatus string
	dryRun     bool
	noPrompt   bool
}

func (p *planning) flags(f *gnuflag.FlagSet, e *env) {
	e.planFlags(f)
	p.input.flags(f)
	scopeFlags(f, &p.job.Scope)
	f.StringVar(&p.job.Name, "name", "", "The deployment's name on record, in place of the bundle's own")
}

func scopeFlags(f *gnuflag.FlagSet, scope *plan.Scope) {
	f.Var((*list)(&scope.Only), "only", "Deal with only these applications")
	f.Var((*list)(&scope.Except), "except", "Leave these applications out")
}

// deployFlags declares what shapes the plan of a deploy, and so of a diff.
func (p *planning) deployFlags(f *gnuflag.FlagSet, e *env) {
	f.Var(&p.machineMap, "map-machines", "Bind bundle machines to the model's; repeat it for more")
	f.BoolVar(&p.job.NoNewMachines, "no-new-machines", false, "Refuse whatever could create a top-level machine")
	f.BoolVar(&e.show.Explain, "explain", false, "Show each bundle machine's candidates, and why each loser lost")
	f.StringVar(&p.fromStatus, "from-status", "", "Plan against a file of \"juju status\" JSON or YAML, with no controller")
	f.BoolVar(&p.job.Trust, "trust", false, "Give the cloud credential to applications that ask for trust")
	f.BoolVar(&p.job.Force, "force", false, "Allow another charm or channel, an unsupported base, and what Juju's --force allows")
	f.BoolVar(&p.job.Consent.Refresh, "refresh", false, "Take newer revisions, other channels, and local charms with no digest on record")
	f.BoolVar(&p.job.Consent.AllowDowngrade, "allow-downgrade", false, "Allow a lower charm revision")
	f.BoolVar(&p.job.NoRelations, "no-relations", false, "Add no relations")
}

// removalFlags declares the ways to approve a removal.
func (p *planning) removalFlags(f *gnuflag.FlagSet) {
	f.BoolVar(&p.dryRun, "dry-run", false, "Print the plan, and write nothing")
	f.BoolVar(&p.noPrompt, "no-prompt", false, "Remove without asking")
	f.BoolVar(&p.job.DestroyStorage, "destroy-storage", false, "Destroy the storage of the units that are removed")
	f.BoolVar(&p.job.ReleaseMachines, "release-machines", false, "Let Juju destroy emptied machines that Bundler did not create")
}

func (p *planning) init(args []string, e *env) (err error) {
	switch {
	case !p.dryRun && p.fromStatus != "":
		return errors.New("--from-status needs --dry-run")
	case !p.dryRun && e.format == view.DOT:
		return errors.New("--format dot needs --dry-run")
	}
	p.job.Explain, p.job.Consent.Force, p.offline = e.show.Explain, p.job.Force, p.fromStatus != ""
	p.job.Map, err = placement.ParseMap(p.machineMap, func(name string) ([]byte, error) { return readFile(name, maxMapFile) })
	return errors.Join(explainConfinement(err), p.input.init(args))
}

func readFile(name string, limit int) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := yamltree.ReadAll(file, limit)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	return data, nil
}

// withJob reads the bundle into the job, and then calls f. If f ends before it
// has a plan, the bundle's own problems are still printed.
func (p *planning) withJob(ctx context.Context, e *env, f func() error) (err error) {
	if p.job.Bundle, p.job.Problems, err = p.load(ctx, e); err != nil {
		return err
	}
	defer e.report.Problems(p.job.Problems)
	p.job.Name = cmp.Or(p.job.Name, p.job.Bundle.Name)
	return f()
}

// preview returns the plan, having written nothing.
func (p *planning) preview(ctx context.Context, e *env) (*plan.Plan, error) {
	if p.fromStatus == "" {
		session, err := e.connect(ctx)
		if err != nil {
			return nil, err
		}
		return session.Preview(ctx, p.job)
	}
	data, err := readFile(p.fromStatus, maxStatusFile)
	if err != nil {
		return nil, fmt.Errorf("cannot read the saved status: %w", err)
	}
	snapshot, err := model.ParseStatus(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.fromStatus, err)
	}
	p.job.Preview = true
	return converge.Plan(ctx, charms.Offline{}, snapshot, p.job)
}

// carryOut applies the job, or in a dry run prints its plan.
func (p *planning) carryOut(ctx context.Context, e *env, retries int) error {
	if p.dryRun {
		planned, err := p.preview(ctx, e)
		if err != nil {
			return err
		}
		e.report.Preview(planned, false)
		return converge.Refusal(planned.Problems)
	}
	session, err := e.connect(ctx)
	if err != nil {
		return err
	}
	if session.Retries = retries; !p.noPrompt {
		session.Confirm = e.confirm
	}
	return session.Apply(ctx, p.job)
}
