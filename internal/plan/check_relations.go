package plan

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// blocker is a live relation that stands in the way of an addition.
type blocker struct {
	relation object.Relation
	// at and reason are what to report unless the run removes the relation first.
	at     diag.Pos
	reason diag.Reason
}

// inTheWay returns those of the going relations that are blockers.
func inTheWay(blockers []blocker, going []object.Relation) []object.Relation {
	var first []object.Relation
	for _, b := range blockers {
		if slices.Contains(going, b.relation) {
			first = append(first, b.relation)
		}
	}
	return first
}

// checkBlockers reports the relations that are in the way and do not go.
func checkBlockers(in Input, want wanted, going []object.Relation) diag.List {
	var problems diag.List
	for _, b := range slices.Concat(overLimit(in, want, going), blockersOfRefreshes(in, want, going)) {
		if !slices.Contains(going, b.relation) {
			problems.Error(b.at, b.reason)
		}
	}
	return problems
}

// toRemove returns what the user needs to know to get a live relation out of the way.
func toRemove(in Input, want wanted, r object.Relation) diag.RelationInTheWay {
	stated := slices.ContainsFunc(want.relations, func(s statedRelation) bool { return s.relation.ID() == r })
	if stated || r == (object.Relation{}) {
		return diag.RelationInTheWay{}
	}
	return diag.RelationInTheWay{Relation: r, Prunable: slices.Contains(in.recorded().Relations, r) && !in.Options.Prune}
}

func blockersOfRefreshes(in Input, want wanted, going []object.Relation) []blocker {
	var blockers []blocker
	for _, app := range want.applications {
		blockers = append(blockers, brokenByRefresh(in, want, app)...)
		if !in.Options.Force || in.Model.Capabilities.StrictRefresh {
			blockers = append(blockers, overNewLimit(in, want, app, going)...)
		}
	}
	return blockers
}

// overLimit returns one blocker for each new relation on an endpoint that is at
// its limit. It names a live relation there, preferably one that is going.
func overLimit(in Input, want wanted, going []object.Relation) []blocker {
	holders := map[object.Endpoint][]object.Relation{}
	for _, r := range filter.Keep(in.Model.Relations, countsAgainstLimit) {
		for _, end := range r.Ends {
			holders[end] = append(holders[end], r.ID())
		}
	}
	var blockers []blocker
	added := map[object.Endpoint]int{}
	for _, r := range filter.Keep(want.relations, func(r statedRelation) bool { return r.toAdd }) {
		for _, end := range r.relation.Ends {
			added[end]++
			limit := limitOf(in, end)
			_, consumers := in.Model.ConsumersAt(end)
			if limit == 0 || len(holders[end])+consumers+added[end] <= limit {
				continue
			}
			var holder object.Relation
			if candidates := slices.Concat(filter.Among(holders[end], going), holders[end]); len(candidates) > 0 {
				holder = candidates[0]
				holders[end] = filter.Without(holders[end], candidates[:1])
			}
			reason := diag.RelationOverLimit{Endpoint: end, Limit: limit, Consumers: consumers, InTheWay: toRemove(in, want, holder)}
			blockers = append(blockers, blocker{holder, r.at, reason})
		}
	}
	return blockers
}

func countsAgainstLimit(r model.Relation) bool {
	return !r.Status.Value.IsSuspended()
}

// limitOf returns how many relations an endpoint takes, or zero for any number.
func limitOf(in Input, end object.Endpoint) int {
	side, _ := sideOf(in, end)
	for _, offered := range side.Offered {
		if offered.Name == end.Name {
			return offered.Limit
		}
	}
	return 0
}

// brokenByRefresh returns the live relations on endpoints that the new charm lacks.
func brokenByRefresh(in Input, want wanted, app application) []blocker {
	if app.metadata() == nil || app.choice.Running == nil {
		return nil
	}
	var blockers []blocker
	for _, r := range in.Model.Relations {
		for _, end := range r.Ends {
			if end.Application != app.name || keepsRelation(app.choice.Running, app.metadata(), end.Name, r.Container) {
				continue
			}
			reason := diag.RefreshBreaksRelation{Application: app.name, Relation: r.ID(), InTheWay: toRemove(in, want, r.ID())}
			blockers = append(blockers, blocker{r.ID(), app.spec.Charm.At, reason})
		}
	}
	return blockers
}

// overNewLimit returns the live relations that are more than the new charm allows,
// preferably those that are going.
func overNewLimit(in Input, want wanted, app application, going []object.Relation) []blocker {
	if app.metadata() == nil || app.choice.Running == nil || app.choice.URL == app.live.Charm.URL {
		return nil
	}
	var blockers []blocker
	for name, declared := range natural.All(app.metadata().Meta.CombinedRelations()) {
		end := object.Endpoint{Application: app.name, Name: name}
		holders := relationsAt(in.Model, end)
		_, consumers := in.Model.ConsumersAt(end)
		has := len(holders) + consumers
		if declared.Limit == 0 || has <= declared.Limit {
			continue
		}
		// A consumer's relation, which this run cannot remove, is the zero one.
		candidates := slices.Concat(filter.Among(holders, going), filter.Without(holders, going), make([]object.Relation, consumers))
		for _, r := range candidates[:has-declared.Limit] {
			reason := diag.RefreshLowersRelationLimit{Endpoint: end, Limit: declared.Limit, Has: has, Consumers: consumers, InTheWay: toRemove(in, want, r)}
			blockers = append(blockers, blocker{r, app.spec.Charm.At, reason})
		}
	}
	return blockers
}

func relationsAt(s *model.Snapshot, end object.Endpoint) []object.Relation {
	var relations []object.Relation
	for _, r := range s.Relations {
		if slices.Contains(r.Ends[:], end) && countsAgainstLimit(r) {
			relations = append(relations, r.ID())
		}
	}
	return relations
}

func keepsRelation(from, to *charms.Metadata, endpoint string, container bool) bool {
	old, declared := from.Meta.CombinedRelations()[endpoint]
	return !declared || slices.ContainsFunc(to.Side(object.Endpoint{}).Offered, func(r charm.Relation) bool {
		return r.Name == endpoint && r.Interface == old.Interface && r.Role == old.Role && (container || r.Scope != charm.ScopeContainer)
	})
}

// checkSharedMachines checks the new relations that put a subordinate beside a principal.
func checkSharedMachines(in Input, want wanted) diag.List {
	var problems diag.List
	for _, r := range want.relations {
		ends := r.relation.Ends
		x, y := in.charm(ends[0].Application), in.charm(ends[1].Application)
		if !r.toAdd || !r.relation.Container || x == nil || y == nil {
			continue
		}
		if !x.SharesBase(y.Metadata) {
			problems.Error(r.at, diag.SubordinateSharesNoBase{Ends: ends})
			continue
		}
		applications := [2]string{ends[0].Application, ends[1].Application}
		if x.Arch != "" && y.Arch != "" && x.Arch != y.Arch {
			problems.Warn(r.at, diag.SubordinateArchDiffers{Applications: applications, Arches: [2]string{x.Arch, y.Arch}})
		}
		if !x.Base.Empty() && !y.Base.Empty() && !x.Base.IsCompatible(y.Base) {
			bases := [2]string{x.Base.DisplayString(), y.Base.DisplayString()}
			problems.Warn(r.at, diag.SubordinateBaseDiffers{Applications: applications, Bases: bases})
		}
	}
	return problems
}

// checkRelatable refuses a new relation to something that is on its way out, and that
// the run does not wait for, or to a saas that is not the bundle's.
func checkRelatable(in Input, want wanted) diag.List {
	var problems diag.List
	for _, r := range filter.Keep(want.relations, func(r statedRelation) bool { return r.toAdd }) {
		for _, end := range r.relation.Ends {
			name := end.Application
			switch app, saas, stated := in.Model.Applications[name], in.Model.Saas[name], in.Bundle.Saas[name]; {
			case app != nil && app.Dying && !in.inScope(name):
				problems.Error(r.at, diag.RelationToDyingApplication{Application: name})
			case saas != nil && saas.Terminated():
				problems.Error(r.at, diag.RelationToTerminatedSaas{Saas: name})
			case saas != nil && !saas.Dying && stated != nil && !saas.Consumes(stated.URL):
				problems.Error(r.at, diag.RelationToOtherOffer{Saas: name, Live: saas.URL, Wanted: stated.URL})
			}
		}
	}
	return problems
}
