package converge

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// Draft is a member's plan before any model has changed.
type Draft struct {
	Plan *plan.Plan
	// Snapshot is the model as it was read.
	Snapshot *model.Snapshot

	job Job
	// store keeps its answers for the next plan, if it can.
	store charms.Store
	ties  ties
}

func (d *Draft) replan(ctx context.Context) (err error) {
	d.Plan, err = Plan(ctx, d.store, d.Snapshot, d.job)
	return err
}

// isDone reports whether the model is known to need nothing.
func (d *Draft) isDone() bool {
	return len(d.Plan.Changes)+len(d.Plan.Dying) == 0
}

// draft reads and plans as the first round of the run would, and takes no lease.
func (r *run) draft(ctx context.Context) (d Draft, err error) {
	err = r.exclusively(ctx, func(ctx context.Context) (err error) {
		defer r.asking.Wait()
		r.forgetCharms()
		if d.Snapshot, d.Plan, _, err = r.freshPlan(ctx); err == nil {
			d.job, d.store = r.jobFor(d.Snapshot), r.storeFor(d.Snapshot)
		}
		return err
	})
	return d, err
}

// draft plans each member by itself, and then plans again those whose offers or saas
// the other plans bear on. A member that fails gets an empty draft.
func (site Site) draft(ctx context.Context, alone func(i int) (Draft, error)) ([]Draft, error) {
	drafts := make([]Draft, len(site))
	errs := site.together(func(i int) error {
		d, err := alone(i)
		if err == nil {
			drafts[i] = d
		}
		return err
	})
	if len(site) > 1 {
		site.tie(drafts)
	}
	return drafts, site.Failure(site.together(func(i int) error {
		if errs[i] != nil {
			return errs[i]
		}
		return site.complete(ctx, &drafts[i])
	}))
}

// complete brings a draft's plan in line with its ties.
func (site Site) complete(ctx context.Context, d *Draft) error {
	d.job.promised, d.job.ending = d.ties.promised, d.ties.ending
	if len(d.job.promised)+len(d.job.ending) > 0 {
		if err := d.replan(ctx); err != nil {
			return err
		}
	}
	for saas, provider := range d.ties.postponed {
		if at, later := d.job.Bundle.Saas[saas].At, site[provider].Name; len(d.Plan.Stages) > 0 {
			d.Plan.Problems.Error(at, diag.OrderBeforePostponedSaas{Saas: saas, Model: later})
		} else {
			d.Plan.Problems.Note(at, diag.SaasPostponed{Saas: saas, Model: later})
		}
	}
	for _, saas := range filter.Among(natural.Keys(d.job.Bundle.Saas), d.ties.saasFirst) {
		d.Plan.Problems.Note(d.job.Bundle.Saas[saas].At, diag.SaasRemovedFirst{Saas: saas})
	}
	d.Plan.Problems = slices.Concat(d.Plan.Problems, d.ties.problems).Sorted()
	return nil
}

// approve shows every plan, and asks once if any needs a yes. What a run does later is
// held against its part of that. undrafted is the error of the members that have no plan.
func (site Site) approve(ctx context.Context, runs []*run, drafts []Draft, undrafted error) error {
	var plans []*plan.Plan
	var problems diag.List
	var confirm func(context.Context, ...*plan.Plan) error
	stale := make([]error, len(site))
	for i, d := range drafts {
		if d.Plan == nil {
			continue
		}
		if stale[i] = runs[i].checkReviewed(d.Plan, d.Snapshot); stale[i] == nil {
			runs[i].show(d.Plan, nil, false)
		}
		if runs[i].mustAsk(d.Plan, nil) {
			confirm = runs[i].operator.Confirm
		}
		plans, problems = append(plans, d.Plan), append(problems, d.Plan.Problems...)
	}
	if n := problems.Errors(); n > 0 && undrafted == nil {
		return runs[0].refuse(errorCount(n))
	}
	if err := cmp.Or(undrafted, site.Failure(stale)); err != nil || confirm == nil {
		return err
	}
	err := confirm(ctx, plans...)
	if refusal, refused := errors.AsType[*NotApproved](err); refused {
		return runs[0].refuse(refusal)
	}
	for _, r := range runs {
		r.confirmed = err == nil
	}
	return err
}
