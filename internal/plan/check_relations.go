package plan

import (
	"fmt"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// obstacle is a live relation that stands in the way of an addition.
type obstacle struct {
	relation object.Relation
	// problem is what to report unless the run removes the relation first.
	problem diag.Problem
}

// inTheWay returns those of the relations that the run removes which must go
// before its additions.
func inTheWay(in Input, want wanted, going []object.Relation) []object.Relation {
	var first []object.Relation
	for _, o := range findObstacles(in, want, going) {
		if slices.Contains(going, o.relation) {
			first = append(first, o.relation)
		}
	}
	return first
}

// checkObstacles reports the relations that are in the way and do not go.
func checkObstacles(in Input, want wanted, going []object.Relation) diag.List {
	var problems diag.List
	stated := setOf(statedObjects(in.Bundle, want.relations))
	for _, o := range findObstacles(in, want, going) {
		if slices.Contains(going, o.relation) {
			continue
		}
		problem := o.problem
		switch {
		case o.relation == object.Relation{} || stated[o.relation.Object()]:
			problem.Hintf("take one of those relations out of the bundle")
		case slices.Contains(in.recorded().Relations, o.relation) && !in.Options.Prune:
			problem.Hintf("the bundle has dropped relation %s; --prune removes it first", o.relation)
		default:
			problem.Hintf("remove it first: juju remove-relation %s", o.relation)
		}
		problems = append(problems, &problem)
	}
	return problems
}

func findObstacles(in Input, want wanted, going []object.Relation) []obstacle {
	obstacles := overLimit(in, want, going)
	for _, app := range want.applications {
		obstacles = append(obstacles, brokenByRefresh(in.Model, app)...)
		if !in.Options.Force || in.Model.Capabilities.StrictRefresh {
			obstacles = append(obstacles, overNewLimit(in.Model, app, going)...)
		}
	}
	return obstacles
}

// overLimit returns one obstacle for each new relation on an endpoint that is at
// its limit. It names a live relation there, preferably one that is going.
func overLimit(in Input, want wanted, going []object.Relation) []obstacle {
	holders := map[object.Endpoint][]object.Relation{}
	for _, r := range in.Model.Relations {
		for _, end := range r.Ends {
			holders[end] = append(holders[end], r.ID())
		}
	}
	var obstacles []obstacle
	added := map[object.Endpoint]int{}
	for _, r := range filter.Keep(want.relations, func(r statedRelation) bool { return r.toAdd }) {
		for _, end := range r.relation.Ends {
			added[end]++
			limit := limitOf(in, end)
			if limit == 0 || len(holders[end])+added[end] <= limit {
				continue
			}
			o := obstacle{problem: diag.Problem{
				Severity: diag.Error, At: r.at,
				Reason: diag.Untyped{Message: fmt.Sprintf("%s takes at most %s, and this would be one more", end, english.Count(limit, "relation"))},
			}}
			if candidates := slices.Concat(filter.Among(holders[end], going), holders[end]); len(candidates) > 0 {
				o.relation = candidates[0]
				holders[end] = filter.Without(holders[end], candidates[:1])
			}
			obstacles = append(obstacles, o)
		}
	}
	return obstacles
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
func brokenByRefresh(s *model.Snapshot, app application) []obstacle {
	if app.metadata() == nil || app.choice.Running == nil {
		return nil
	}
	var obstacles []obstacle
	for _, r := range s.Relations {
		for _, end := range r.Ends {
			if end.Application != app.name || keepsRelation(app.choice.Running, app.metadata(), end.Name, r.Container) {
				continue
			}
			obstacles = append(obstacles, obstacle{r.ID(), diag.Problem{
				Severity: diag.Error, At: app.spec.Charm.At,
				Reason: diag.Untyped{Message: fmt.Sprintf("%s: Juju cannot refresh to a charm that would break the relation %s", app.name, r.ID())},
			}})
		}
	}
	return obstacles
}

// overNewLimit returns the live relations that are more than the new charm allows,
// preferably those that are going.
func overNewLimit(s *model.Snapshot, app application, going []object.Relation) []obstacle {
	if app.metadata() == nil || app.choice.Running == nil || app.choice.URL == app.live.Charm.URL {
		return nil
	}
	var obstacles []obstacle
	for name, declared := range natural.All(app.metadata().Meta.CombinedRelations()) {
		end := object.Endpoint{Application: app.name, Name: name}
		holders := relationsAt(s, end)
		if declared.Limit == 0 || len(holders) <= declared.Limit {
			continue
		}
		candidates := slices.Concat(filter.Among(holders, going), filter.Without(holders, going))
		for _, r := range candidates[:len(holders)-declared.Limit] {
			obstacles = append(obstacles, obstacle{r, diag.Problem{
				Severity: diag.Error, At: app.spec.Charm.At,
				Reason: diag.Untyped{Message: fmt.Sprintf("%s: Juju cannot refresh to a charm that takes at most %s on %s, which has %d",
					app.name, english.Count(declared.Limit, "relation"), end, len(holders))},
			}})
		}
	}
	return obstacles
}

func relationsAt(s *model.Snapshot, end object.Endpoint) []object.Relation {
	var relations []object.Relation
	for _, r := range s.Relations {
		if slices.Contains(r.Ends[:], end) {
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
			problems.Errorf(r.at, "cannot relate %s and %s: they must share a machine, and their charms have no base in common", ends[0], ends[1])
			continue
		}
		warn := func(ofX, ofY string) *diag.Problem {
			return problems.Warnf(r.at, "%s is built for %s and %s for %s, though they share machines", ends[0].Application, ofX, ends[1].Application, ofY)
		}
		if x.Arch != "" && y.Arch != "" && x.Arch != y.Arch {
			warn(x.Arch, y.Arch)
		}
		if !x.Base.Empty() && !y.Base.Empty() && !x.Base.IsCompatible(y.Base) {
			warn(x.Base.DisplayString(), y.Base.DisplayString()).Hintf("give the subordinate its principal's base")
		}
	}
	return problems
}

// checkRelatable refuses a new relation to something that is on its way out, and
// that the run does not wait for.
func checkRelatable(s *model.Snapshot, want wanted) diag.List {
	var problems diag.List
	for _, r := range filter.Keep(want.relations, func(r statedRelation) bool { return r.toAdd }) {
		for _, end := range r.relation.Ends {
			name := end.Application
			if saas := s.Saas[name]; saas != nil && saas.Terminated {
				problems.Errorf(r.at, "cannot relate to saas %s: its offer has been removed", name).Hintf(terminatedHint, name)
			}
			waitedFor := slices.ContainsFunc(want.applications, func(app application) bool { return app.name == name })
			if app := s.Applications[name]; app != nil && app.Dying && !waitedFor {
				problems.Errorf(r.at, "cannot relate to %s: it is being removed", name)
			}
		}
	}
	return problems
}
