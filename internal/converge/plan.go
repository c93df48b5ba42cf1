package converge

import (
	"context"
	"maps"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/deployer"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/placement"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// Job is what the operator asked for.
type Job struct {
	Bundle *bundle.Bundle
	// Quirks is the rest of what a juju-deployer target means.
	Quirks deployer.Quirks
	// Problems were found in reading the bundle. They join the plan's own, so
	// that all are reported at once.
	Problems diag.List
	// Remove takes the bundle away instead of deploying it.
	Remove bool

	Map           placement.Map
	NoNewMachines bool
	Relocate      bool
	Explain       bool
	Consent       charms.Consent
	// Pins holds, by application, the revisions to take in place of a channel's head.
	Pins map[string]charms.Pin
	plan.Options
	// Reviewed, if set, is the saved plan that every plan of the job must be within.
	Reviewed *Reviewed

	// promised holds, by URL, the offers that other models of a site are about to make,
	// and ending the connections that they are about to end.
	promised map[string]model.RemoteOffer
	ending   []model.Connection
}

// assumed returns the model as the job is planned against it: with the bundle's settings
// in force, and with what the other models of its site do first.
func (job Job) assumed(snapshot *model.Snapshot) *model.Snapshot {
	if job.Remove {
		return snapshot.WithoutConnections(job.ending)
	}
	return plan.WithSettings(snapshot, job.settings()).WithRemoteOffers(job.promised)
}

// settings returns all that the run gives the job's model.
func (job Job) settings() bundle.ModelSettings {
	return job.Bundle.Model.Or(job.SharedSettings)
}

func (job Job) includes(application string) bool {
	return job.Bundle.Applications[application] != nil && job.Scope.Includes(application)
}

// Applications returns the names of those that the job includes.
func (job Job) Applications() []string {
	return filter.Keep(natural.Keys(job.Bundle.Applications), job.includes)
}

// neighbours returns the live applications that the job leaves out, and that the
// bundle relates to one that it includes.
func (job Job) neighbours(snapshot *model.Snapshot) []*model.Application {
	var neighbours []*model.Application
	for _, relation := range job.Bundle.Relations {
		for i, end := range relation.Ends {
			live := snapshot.Applications[end.Application]
			if live != nil && !job.includes(end.Application) && job.includes(relation.Ends[1-i].Application) {
				neighbours = append(neighbours, live)
			}
		}
	}
	return neighbours
}

// Plan works out what a job would do to a model. The error is for a failure of
// the store; what is wrong with the job is among the plan's problems. It masks the
// job's secrets in the snapshot's messages, which the plan may quote.
func Plan(ctx context.Context, store charms.Store, snapshot *model.Snapshot, job Job) (*plan.Plan, error) {
	redactMessages(snapshot, job.secretValues())
	snapshot = job.assumed(snapshot)
	p, err := planWith(ctx, store, snapshot, job, nil)
	if err != nil || job.Reviewed == nil || job.Reviewed.allows(p) {
		return p, err
	}
	// Perhaps only the choice among empty machines differs, as it can when part is done.
	held, err := planWith(ctx, store, snapshot, job, job.Reviewed.earmarked())
	if err != nil || job.Reviewed.allows(held) {
		return held, err
	}
	return p, nil
}

func planWith(ctx context.Context, store charms.Store, snapshot *model.Snapshot, job Job, earmarked map[string][]string) (*plan.Plan, error) {
	in := plan.Input{Bundle: job.Bundle, Model: snapshot, Options: job.Options}
	if job.Remove {
		in.CharmNames = charms.Names(job.Bundle)
		in.Leftovers = placement.DeferAll(snapshot, snapshot.Record.IntentsFor(job.Applications()))
		var err error
		if in.Neighbours, err = charms.Running(ctx, store, plan.NeedCharmsForActions(in)); err != nil {
			return nil, err
		}
		p := plan.Removal(in)
		p.Problems = slices.Concat(job.Problems, p.Problems).Sorted()
		return p, nil
	}

	skip := map[string]bool{}
	for name := range job.Bundle.Applications {
		skip[name] = !job.includes(name)
	}
	mapping, mappingProblems := placement.MapMachines(placement.Request{
		Bundle: job.Bundle, Model: snapshot, Map: job.Map, NoNewMachines: job.NoNewMachines, Skip: skip,
		OnlyExisting: job.Quirks.ModelMachines, Relocate: job.Relocate, Abandoned: job.Abandoned(snapshot),
		Explain: job.Explain, Earmarked: earmarked,
	})

	platforms := mapping.Platforms()
	inScope := maps.Clone(platforms)
	maps.DeleteFunc(inScope, func(name string, _ model.Platform) bool { return skip[name] })
	chosen, charmProblems, err := charms.Resolve(ctx, store, charms.Request{
		Bundle: job.Bundle, Model: snapshot, Platforms: inScope, Consent: job.Consent, MaySwitch: job.MaySwitch, Pins: job.Pins,
	})
	if err != nil {
		return nil, err
	}
	settled := job.Quirks.WithoutSubordinateUnits(job.Bundle, func(name string) bool { return isSubordinate(chosen[name], snapshot.Applications[name]) })
	if settled != job.Bundle {
		// juju-deployer gives a unit to all but subordinates, which only charms reveal.
		job.Bundle = settled
		return planWith(ctx, store, snapshot, job, earmarked)
	}

	placed, placingProblems := placement.PlaceUnits(mapping, chosen.Platforms(platforms))
	in.Layout, in.Charms = placed, chosen
	if in.Neighbours, err = charms.Running(ctx, store, slices.Concat(job.neighbours(snapshot), plan.MountNeighbours(in), plan.NeedCharmsForActions(in))); err != nil {
		return nil, err
	}
	p := plan.Build(in)
	p.Problems = slices.Concat(job.Problems, mappingProblems, charmProblems, placingProblems, p.Problems).Sorted()
	if p.Problems.Errors() > 0 {
		// A misspelt name makes the real one look dropped, and advice to prune it would be wrong.
		p.Problems = slices.DeleteFunc(p.Problems, advisesToPrune)
	}
	return p, nil
}

func advisesToPrune(p *diag.Problem) bool {
	_, advises := p.Reason.(diag.DroppedNotPruned)
	return advises
}

func isSubordinate(choice *charms.Choice, live *model.Application) bool {
	if choice != nil && choice.Metadata != nil {
		return choice.Meta.Subordinate
	}
	return live != nil && live.Subordinate
}
