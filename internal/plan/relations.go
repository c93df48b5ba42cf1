package plan

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// statedRelation is a relation of the bundle, with both its endpoints named if
// the charms or the model tell them.
type statedRelation struct {
	at       diag.Pos
	relation model.Relation
	// live says that the model has it, and toAdd that this run adds it.
	live, toAdd bool
}

// pair is two applications, in order.
type pair [2]string

func pairOf(a, b string) pair { return pair{min(a, b), max(a, b)} }

func applicationsOf(r model.Relation) pair {
	return pairOf(r.Ends[0].Application, r.Ends[1].Application)
}

// resolveRelations infers the endpoints that the bundle leaves out, and checks
// each relation against the charms at both ends.
func resolveRelations(in Input) ([]statedRelation, diag.List) {
	liveBetween := map[pair][]model.Relation{}
	for _, r := range in.Model.Relations {
		liveBetween[applicationsOf(r)] = append(liveBetween[applicationsOf(r)], r)
	}
	var relations []statedRelation
	var problems diag.List
	seen := map[object.Relation]bool{}
	for _, stated := range in.Bundle.Relations {
		live := liveBetween[applicationsOf(asWritten(stated))]
		r, found := resolveRelation(in, stated, live)
		problems = append(problems, found...)
		if len(found) > 0 || seen[r.ID()] {
			continue
		}
		seen[r.ID()] = true
		isLive := slices.ContainsFunc(live, func(other model.Relation) bool { return other.ID() == r.ID() })
		relations = append(relations, statedRelation{at: stated.At, relation: r, live: isLive, toAdd: !isLive && mayRelate(in, r)})
	}
	// The order of the file must not change the plan.
	slices.SortFunc(relations, func(x, y statedRelation) int { return natural.Compare(x.relation.Key(), y.relation.Key()) })
	return relations, problems
}

func asWritten(r bundle.Relation) model.Relation {
	return model.Relation{Ends: r.Ends}
}

// resolveRelation prefers what the charms imply, then a live relation that fits.
func resolveRelation(in Input, stated bundle.Relation, live []model.Relation) (model.Relation, diag.List) {
	if !mayRelate(in, asWritten(stated)) {
		// By the time that it is added, a neighbour may run another charm.
		in.Neighbours = nil
	}
	x, knownX := sideOf(in, stated.Ends[0])
	y, knownY := sideOf(in, stated.Ends[1])
	problems := slices.Concat(checkSide(stated.At, x), checkSide(stated.At, y))
	if len(problems) > 0 {
		return model.Relation{}, problems
	}
	var mismatch diag.Reason
	if knownX && knownY {
		r, refusal := charms.Match(x, y)
		if refusal == nil {
			return r, nil
		}
		mismatch = refusal
	}
	written := asWritten(stated)
	if i := slices.IndexFunc(live, func(r model.Relation) bool { return covers(written, r.ID()) }); i >= 0 {
		return live[i], nil
	}
	if mismatch != nil {
		problems.Error(stated.At, mismatch)
	}
	return written, problems
}

// covers reports whether a full relation is one that the written one may mean.
func covers(written model.Relation, full object.Relation) bool {
	for _, end := range written.Ends {
		if !full.Joins(end.Application) || (end.Name != "" && !slices.Contains(full[:], end)) {
			return false
		}
	}
	return true
}

// sideOf returns the endpoints on offer at one end, if they are known.
func sideOf(in Input, end object.Endpoint) (side charms.Side, known bool) {
	if choice := in.charm(end.Application); choice != nil && choice.Metadata != nil {
		return choice.Side(end), true
	}
	side = charms.Side{Endpoint: end, Remote: true}
	if live := in.Model.Saas[end.Application]; live != nil {
		side.Offered = live.Endpoints
	} else if saas := in.Bundle.Saas[end.Application]; saas != nil && !in.leavesOut(end.Application) {
		side.Offered = in.Model.RemoteOffers[saas.URL].Endpoints
	}
	return side, len(side.Offered) > 0
}

func checkSide(at diag.Pos, side charms.Side) diag.List {
	var problems diag.List
	if names := side.Names(); side.Name != "" && len(names) > 0 && !slices.Contains(names, side.Name) {
		problems.Error(at, diag.UnknownRelationEndpoint{Application: side.Application, Endpoint: diag.NotAmong(side.Name, names)})
	}
	return problems
}

// mayRelate reports whether this run may add a relation: one end must be in
// scope, and the other must exist by then.
func mayRelate(in Input, r model.Relation) bool {
	x, y := r.Ends[0].Application, r.Ends[1].Application
	willExist := func(name string) bool {
		return in.inScope(name) || in.Model.Applications[name] != nil || (in.Bundle.Saas[name] != nil && !in.leavesOut(name))
	}
	return !in.Options.NoRelations && (in.inScope(x) || in.inScope(y)) && willExist(x) && willExist(y)
}

// compareRelations adds the missing relations, and lists those that are extra or out of service.
func compareRelations(in Input, want wanted) ([]Relate, findings) {
	var relates []Relate
	statedAt := map[object.Relation]diag.Pos{}
	for _, r := range want.relations {
		statedAt[r.relation.ID()] = r.at
		if r.toAdd {
			relates = append(relates, Relate{r.relation})
		}
	}
	var found findings
	recorded := filter.SetOf(in.recorded().Relations)
	for _, r := range in.Model.Relations {
		if !in.inScope(r.Ends[0].Application) && !in.inScope(r.Ends[1].Application) {
			continue
		}
		switch at, stated := statedAt[r.ID()]; {
		case stated && r.OutOfService():
			found.add(reportOutOfService(at, r.ID().Object(), r.Status))
		case !stated && !recorded[r.ID()]:
			found.leave(Difference{Kind: ExtraRelation, Subject: r.ID().Object()})
		}
	}
	return relates, found
}

func awaitAgents(want wanted) *Await {
	await := &Await{Agents: map[string]int{}}
	for _, app := range want.applications {
		await.Agents[app.name] = app.spec.Units.Value
	}
	return await
}
