package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/juju/gnuflag"

	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/converge"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/placement"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/savedstatus"
	"github.com/juju-bundler/juju-bundler/internal/site"
	"github.com/juju-bundler/juju-bundler/internal/view"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

// maxMapFile bounds the file of an @FILE entry, far above the largest models.
const maxMapFile = 8 << 20

// planning is what the commands that make a plan have in common.
type planning struct {
	deployment
	machineMap   repeated
	saved        savedPlan
	fromStatus   string
	dryRun, wait bool
}

func (p *planning) flags(f *gnuflag.FlagSet, e *env) {
	e.planFlags(f)
	p.input.flags(f)
	scopeFlags(f, &p.job.Scope)
	f.Var((*list)(&p.job.SkipActions), "skip-actions", "Run no charm action for these applications, given by name or glob")
	f.StringVar(&p.job.Name, "name", "", "The deployment's name on record, in place of the bundle's own")
}

func scopeFlags(f *gnuflag.FlagSet, scope *plan.Scope) {
	f.Var((*list)(&scope.Only), "only", "Include only these applications, given by name or glob")
	f.Var((*list)(&scope.Except), "except", "Leave these applications out, given by name or glob")
}

// deployFlags declares what shapes the plan of a deploy, and so of a diff.
func (p *planning) deployFlags(f *gnuflag.FlagSet, e *env) {
	f.Var(&p.machineMap, "map-machines", "Map bundle machines to the model's; repeat it for more")
	f.BoolVar(&p.job.NoNewMachines, "no-new-machines", false, "Refuse anything that could create a top-level machine")
	f.BoolVar(&p.job.Relocate, "relocate", false, "Add a replacement for each misplaced unit; --prune removes the old one")
	f.BoolVar(&e.show.Explain, "explain", false, "Show each bundle machine's candidates, and why each was not chosen")
	f.StringVar(&p.fromStatus, "from-status", "", "Plan against a file of \"juju status\" JSON or YAML, with no controller")
	f.BoolVar(&p.job.Trust, "trust", false, "Allow the cloud credential to applications that ask for trust")
	f.BoolVar(&p.job.Force, "force", false, "Allow another charm or channel, an unsupported base, and what Juju's --force allows")
	f.BoolVar(&p.job.Consent.Refresh, "refresh", false, "Take newer revisions, other channels, and local charms whose files may have changed")
	f.BoolVar(&p.job.Consent.ChangeChannel, "change-channel", false, "Follow the channels that the bundle has changed, and refresh nothing else")
	f.BoolVar(&p.job.Consent.AllowDowngrade, "allow-downgrade", false, "Allow a lower charm revision")
	f.Var((*list)(&p.job.Switch), "switch", "Let these live applications, given by name or glob, take another charm or source")
	f.Var(&p.order, "order", "Upgrade live applications in these stages, each once the earlier ones are ready")
	f.BoolVar(&p.job.NoRelations, "no-relations", false, "Leave the relations out")
	f.BoolVar(&p.job.DeferSaas, "defer-saas", false, "Leave out each saas whose offer has not been made yet, with its relations")
}

// removalFlags declares the ways to approve a removal.
func (p *planning) removalFlags(f *gnuflag.FlagSet) {
	f.BoolVar(&p.dryRun, "dry-run", false, "Print the plan, and change nothing")
	f.BoolVar(&p.noPrompt, "no-prompt", false, "Remove without asking")
	p.saved.flags(f)
	f.BoolVar(&p.confirmAll, "confirm", false, "Ask before any change to the deployment, not only before removals")
	f.Var((*repeated)(&p.job.DropEntries), "drop-entry", "Erase this damaged entry of the record; repeat it for more")
	f.BoolVar(&p.job.DestroyStorage, "destroy-storage", false, "Destroy the storage of the units that are removed")
	f.BoolVar(&p.job.ReleaseMachines, "release-machines", false, "Let Juju destroy emptied machines on MAAS or a manual cloud, or that Bundler did not create")
}

func (p *planning) init(args []string, e *env) (err error) {
	switch {
	case !p.dryRun && p.fromStatus != "":
		return errors.New("--from-status needs --dry-run")
	case !p.dryRun && e.format == view.DOT:
		return errors.New("--format dot needs --dry-run")
	case p.confirmAll && p.noPrompt:
		return errors.New("--confirm and --no-prompt cannot be given together")
	case len(args) > 1 && slices.ContainsFunc(p.machineMap, func(list string) bool { return strings.HasSuffix(list, ",") }):
		return errors.New("--map-machines cannot have a space after a comma")
	case !utf8.ValidString(p.job.Name):
		return fmt.Errorf("--name: %q is not UTF-8 text", p.job.Name)
	}
	p.join(e)
	p.plans, e.preview = true, p.dryRun
	for _, stage := range p.order {
		p.job.Order = append(p.job.Order, strings.Split(stage, site.StageSeparator))
	}
	p.job.Explain, p.job.Consent.Force, p.offline = e.show.Explain, p.job.Force, p.fromStatus != ""
	p.job.Map, err = parseMap(p.machineMap)
	return errors.Join(err, p.checkSavedPlanFlags(), p.input.init(args))
}

// parseMap reads the values of --map-machines, and the files that they name.
func parseMap(lists []string) (placement.Map, error) {
	m, problems, err := placement.ParseMap(lists, func(name string) ([]byte, error) { return yamltree.ReadFile(name, maxMapFile) })
	return m, errors.Join(wording.Err(problems), explainConfinement(err))
}

// preview plans each deployment, and writes nothing. One that fails gets a draft with no plan.
func (p *planning) preview(ctx context.Context, e *env) ([]converge.Draft, error) {
	if p.fromStatus != "" {
		draft, err := p.previewOffline(ctx, e)
		return []converge.Draft{draft}, err
	}
	return e.deployments.preview(ctx)
}

func (p *planning) previewOffline(ctx context.Context, e *env) (draft converge.Draft, err error) {
	e.report.Doing("Reading the saved status...")
	if draft.Snapshot, err = p.readSavedStatus(); err != nil {
		return draft, err
	}
	p.job.Preview = true
	draft.Plan, err = converge.Plan(ctx, charms.Offline{}, draft.Snapshot, p.job)
	return draft, err
}

func (p *planning) readSavedStatus() (*model.Snapshot, error) {
	data, err := yamltree.ReadFile(p.fromStatus, savedstatus.MaxSize)
	if err != nil {
		return nil, fmt.Errorf("cannot read the saved status: %w", err)
	}
	snapshot, problems, err := savedstatus.Parse(p.fromStatus, data, p.job.Bundle.Relations)
	if err != nil {
		return nil, err
	}
	if err := wording.Err(problems); err != nil {
		return nil, fmt.Errorf("%w; %s", err, savedstatus.Want)
	}
	return snapshot, nil
}

// printPlans is a dry run. It saves the plans, or holds them against saved ones, if asked to.
func (p *planning) printPlans(ctx context.Context, e *env) error {
	drafts, err := p.preview(ctx, e)
	var problems diag.List
	stale := make([]error, len(drafts))
	for i, d := range e.deployments {
		if planned := drafts[i].Plan; planned != nil {
			stale[i], problems = d.printPlan(drafts[i]), append(problems, planned.Problems...)
		}
	}
	if err := cmp.Or(err, converge.Refusal(problems), e.deployments.failure(stale)); err != nil || p.saved.out == "" {
		return err
	}
	return p.saved.write(e.deployments, drafts)
}

// printPlan returns an error if the plan is not within a saved one.
func (d *deployment) printPlan(draft converge.Draft) error {
	report := d.env.report
	report.Preview(draft.Plan, false)
	defer report.Unchecked(draft.Plan.Problems.Unchecked())
	if d.job.Reviewed == nil || draft.Plan.Problems.Errors() > 0 {
		return nil
	}
	difference, err := d.job.Reviewed.Check(draft.Plan, draft.Snapshot)
	report.Deviated(difference)
	return err
}

// carryOut applies the jobs, or in a dry run prints their plans.
func (p *planning) carryOut(ctx context.Context, e *env) error {
	if err := p.saved.read(ctx, e.deployments); err != nil {
		return err
	}
	if p.dryRun {
		return p.printPlans(ctx, e)
	}
	return e.deployments.apply(ctx)
}
