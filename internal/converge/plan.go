// Package converge takes a bundle all the way to a model: it reads, plans,
// applies and waits, and after an interruption reads and plans again. The other
// packages each do one of those steps, and know nothing of their order.
package converge

import (
	"context"
	"maps"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/placement"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// Job is what the operator asked for.
type Job struct {
	Bundle *bundle.Bundle
	// Problems were found in reading the bundle. They join the plan's own, so
	// that all are reported at once.
	Problems diag.List
	// Remove takes the bundle away instead of deploying it.
	Remove bool

	Map           placement.Map
	NoNewMachines bool
	Explain       bool
	Consent       charms.Consent
	plan.Options
}

// Plan works out what a job would do to a model. The error is for a failure of
// the store; what is wrong with the job is among the plan's problems.
func Plan(ctx context.Context, store charms.Store, snapshot *model.Snapshot, job Job) (*plan.Plan, error) {
	if job.Remove {
		p := plan.Removal(job.Bundle, snapshot, job.Options)
		p.Problems = slices.Concat(job.Problems, p.Problems).Sorted()
		return p, nil
	}
	skip := map[string]bool{}
	for name := range job.Bundle.Applications {
		skip[name] = !job.Scope.Includes(name)
	}
	layout, binding := placement.Bind(placement.Request{
		Bundle: job.Bundle, Model: snapshot, Map: job.Map, NoNewMachines: job.NoNewMachines, Skip: skip, Explain: job.Explain,
	})
	platforms := layout.Platforms()
	inScope := maps.Clone(platforms)
	maps.DeleteFunc(inScope, func(name string, _ model.Platform) bool { return skip[name] })
	chosen, resolving, err := charms.Resolve(ctx, store, charms.Request{Bundle: job.Bundle, Model: snapshot, Platforms: inScope, Consent: job.Consent})
	if err != nil {
		return nil, err
	}
	if settled := job.Bundle.WithSubordinates(func(name string) bool { return isSubordinate(chosen[name], snapshot.Applications[name]) }); settled != job.Bundle {
		// juju-deployer gives a unit to all but subordinates, which only charms reveal.
		job.Bundle = settled
		return Plan(ctx, store, snapshot, job)
	}
	placing := layout.Place(chosen.Platforms(platforms))
	p := plan.Build(plan.Input{Bundle: job.Bundle, Model: snapshot, Layout: layout, Charms: chosen, Options: job.Options})
	p.Problems = slices.Concat(job.Problems, binding, resolving, placing, p.Problems).Sorted()
	return p, nil
}

func isSubordinate(choice *charms.Choice, live *model.Application) bool {
	if choice != nil && choice.Metadata != nil {
		return choice.Meta.Subordinate
	}
	return live != nil && live.Subordinate
}
