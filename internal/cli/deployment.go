package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/juju-bundler/juju-bundler/internal/converge"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// deployment is what a command asks of one model. A command has one for each of its
// site files, or else just one. Each command sets the fields that it has flags for.
type deployment struct {
	env *env
	input
	job       converge.Job
	readiness readiness
	drift     plan.DriftRules
	order     list

	// plans is false for a command that only waits.
	plans                bool
	noPrompt, confirmAll bool

	// unreached is why its model could not be connected to.
	unreached error
}

// join makes it the deployment of a command.
func (d *deployment) join(e *env) {
	d.env, e.deployments = e, deployments{d}
}

// deployments are in the order of their site files.
type deployments []*deployment

// site returns them as package converge takes them.
func (all deployments) site() converge.Site {
	site := make(converge.Site, len(all))
	for i, d := range all {
		site[i] = converge.Member{Name: d.env.label, Session: d.env.session, Job: d.job, Unreached: d.unreached}
		if d.env.client != nil {
			site[i].UUID = d.env.client.UUID
		}
	}
	return site
}

// failure returns each one's error as one error, or nil.
func (all deployments) failure(errs []error) error {
	return all.site().Failure(errs)
}

// each calls f for one after another, and goes on after an error.
func (all deployments) each(f func(*deployment) error) error {
	errs := make([]error, len(all))
	for i, d := range all {
		if errs[i] = f(d); len(all) > 1 {
			// Each is printed by itself.
			errs[i] = explainConfinement(errs[i])
		}
	}
	return all.failure(errs)
}

// withJobs reads each bundle into its job, and then calls f. If f ends before it
// has a plan, the bundles' own problems are still printed.
func (all deployments) withJobs(ctx context.Context, f func() error) error {
	defer func() {
		for _, d := range all {
			d.env.report.Problems(d.job.Problems)
		}
	}()
	if err := all.each(func(d *deployment) error { return d.loadJob(ctx) }); err != nil {
		return err
	}
	all.checkAccepted()
	return f()
}

func (d *deployment) loadJob(ctx context.Context) error {
	if d.argument == "" {
		return nil
	}
	if err := d.load(ctx, d.env, &d.job); err != nil {
		return err
	}
	d.job.Name = cmp.Or(d.job.Name, d.job.Bundle.Name)
	d.env.readsOffers = d.plans && d.job.ReadsOffers()
	return nil
}

// checkAccepted reports each application that --accept-status names and that no bundle has.
func (all deployments) checkAccepted() {
	var known []string
	for _, d := range all {
		if d.job.Bundle == nil {
			// It stands for the whole model.
			return
		}
		known = append(known, natural.Keys(d.job.Bundle.Applications)...)
	}
	for _, d := range all {
		for _, accepted := range d.readiness.goal.Accept {
			if name := accepted.Application; name != "" && !slices.Contains(known, name) {
				d.job.Problems.Error(diag.Pos{File: "--accept-status"}, diag.UnknownAcceptedApplication{Application: diag.NotAmong(name, known)})
			}
		}
	}
}

// connect logs in to all the models at once. It then shows the step that comes next.
func (all deployments) connect(ctx context.Context, next string) error {
	var group sync.WaitGroup
	for _, d := range all {
		group.Go(func() {
			var session *converge.Session
			if session, d.unreached = d.env.connect(ctx, next); session != nil {
				session.Goal, session.Retries = d.readiness.goal, d.readiness.retries
			}
		})
	}
	group.Wait()
	all.tellApart()
	return cmp.Or(all.checkDistinct(), all.each(func(d *deployment) error { return d.unreached }))
}

// tellApart adds its site file to the label of each that shares its model with another.
func (all deployments) tellApart() {
	reached, inModel := all.reached(), map[string]int{}
	for _, d := range reached {
		inModel[d.env.client.UUID]++
	}
	for _, d := range filter.Keep(reached, func(d *deployment) bool { return inModel[d.env.client.UUID] > 1 }) {
		d.env.setLabel(fmt.Sprintf("%s (%s)", d.env.fullName(), d.env.site.path))
	}
}

func (all deployments) reached() deployments {
	return filter.Keep(all, func(d *deployment) bool { return d.unreached == nil })
}

// errSameDeployment is that of two site files that would each take the other's record for its own.
var errSameDeployment = errors.New("name the same model and deployment")

func (all deployments) checkDistinct() error {
	type identity struct{ model, name string }
	files := map[identity]string{}
	for _, d := range all.reached() {
		id := identity{d.env.client.UUID, cmp.Or(d.env.site.name, d.job.Name)}
		if other, taken := files[id]; taken {
			return fmt.Errorf("%s and %s %w; give each its own name, or make one an overlay of the other; %w",
				other, d.env.site.path, errSameDeployment, converge.ErrRefused)
		}
		files[id] = d.env.site.path
	}
	return nil
}

// preview plans every deployment whose model can be reached, and writes nothing.
func (all deployments) preview(ctx context.Context) ([]converge.Draft, error) {
	if err := all.connect(ctx, readingModelAndCharms); errors.Is(err, errSameDeployment) {
		return make([]converge.Draft, len(all)), err
	}
	return all.site().Preview(ctx)
}

// apply makes the models match their jobs.
func (all deployments) apply(ctx context.Context) error {
	if err := all.connect(ctx, readingModelAndCharms); err != nil {
		return err
	}
	site := all.site()
	for i, d := range all {
		var err error
		if site[i].Operator, err = d.operator(); err != nil {
			return err
		}
	}
	return site.Apply(ctx)
}
