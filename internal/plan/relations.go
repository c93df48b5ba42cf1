package plan

import (
	"slices"

	"github.com/juju/charm/v12"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// pair is two applications, in order.
type pair [2]string

func pairOf(a, b string) pair { return pair{min(a, b), max(a, b)} }

// resolveRelations infers the endpoints that the bundle leaves out, and checks
// each relation against the charms at both ends.
func (b *builder) resolveRelations() {
	live := map[pair][]model.Relation{}
	uses := map[model.Endpoint]int{}
	for _, r := range b.Model.Relations {
		p := pairOf(r.Ends[0].Application, r.Ends[1].Application)
		live[p] = append(live[p], r)
		uses[r.Ends[0]]++
		uses[r.Ends[1]]++
		b.liveRelations[r.Key()] = true
	}
	seen := map[string]bool{}
	for _, stated := range b.bundle.Relations {
		r, ok := b.resolveRelation(stated, live[pairOf(stated.Ends[0].Application, stated.Ends[1].Application)])
		if !ok || seen[r.Key()] {
			continue
		}
		seen[r.Key()] = true
		b.relations = append(b.relations, r)
		if b.toRelate(r) {
			b.checkNewRelation(stated.At, r, uses)
		}
	}
	// The order of the file must not change the plan.
	slices.SortFunc(b.relations, func(x, y model.Relation) int { return natural.Compare(x.Key(), y.Key()) })
}

func (b *builder) resolveRelation(stated bundle.Relation, live []model.Relation) (r model.Relation, ok bool) {
	written := model.Relation{Ends: [2]model.Endpoint{model.Endpoint(stated.Ends[0]), model.Endpoint(stated.Ends[1])}}
	existing := slices.IndexFunc(live, func(r model.Relation) bool { return covers(written, r) })
	x, knownX := b.side(stated.Ends[0])
	y, knownY := b.side(stated.Ends[1])
	okX, okY := !knownX || b.checkSide(stated.At, x), !knownY || b.checkSide(stated.At, y)
	if !okX || !okY {
		return r, false
	}
	r = written
	var err error
	if knownX && knownY {
		if r, err = charms.Match(x, y); err == nil {
			return r, true
		}
	}
	if existing >= 0 {
		return live[existing], true
	}
	if err != nil {
		b.Problems.Errorf(stated.At, "cannot relate %s and %s: %v", stated.Ends[0], stated.Ends[1], err)
	}
	return r, err == nil
}

// covers reports whether a live relation is one that the written one may mean.
func covers(written, live model.Relation) bool {
	return !slices.ContainsFunc(written.Ends[:], func(end model.Endpoint) bool {
		return end.Name != "" && !slices.Contains(live.Ends[:], end)
	})
}

// side returns what is on offer at one end, if that is known.
func (b *builder) side(end bundle.Endpoint) (side charms.Side, known bool) {
	if app := b.appNamed[end.Application]; app != nil && app.metadata() != nil {
		return app.metadata().Side(end), true
	}
	side = charms.Side{Endpoint: end, Remote: true}
	if live := b.Model.Saas[end.Application]; live != nil {
		side.Offered = live.Endpoints
	} else if saas := b.bundle.Saas[end.Application]; saas != nil {
		side.Offered = b.Model.RemoteOffers[saas.URL].Endpoints
	}
	return side, len(side.Offered) > 0
}

func (b *builder) checkSide(at diag.Pos, side charms.Side) bool {
	if side.Name == "" || slices.Contains(side.Names(), side.Name) {
		return true
	}
	b.Problems.Errorf(at, "%s has no endpoint %q to relate", side.Application, side.Name).Suggest(side.Name, side.Names())
	return false
}

// toRelate reports whether this run adds a relation: one end must be in scope,
// and the other must exist by then.
func (b *builder) toRelate(r model.Relation) bool {
	inScope := false
	for _, end := range r.Ends {
		name := end.Application
		if b.appNamed[name] == nil && b.Model.Applications[name] == nil && b.bundle.Saas[name] == nil {
			return false
		}
		inScope = inScope || b.appNamed[name] != nil
	}
	return inScope && !b.liveRelations[r.Key()] && !b.options.NoRelations
}

func (b *builder) checkNewRelation(at diag.Pos, r model.Relation, uses map[model.Endpoint]int) {
	for _, end := range r.Ends {
		uses[end]++
		side, _ := b.side(bundle.Endpoint(end))
		if i := slices.IndexFunc(side.Offered, func(o charm.Relation) bool { return o.Name == end.Name }); i >= 0 {
			if limit := side.Offered[i].Limit; limit > 0 && uses[end] > limit {
				b.Problems.Errorf(at, "%s takes at most %s, and this would be one more", end, diag.Count(limit, "relation"))
			}
		}
	}
	x, y := b.charms[r.Ends[0].Application], b.charms[r.Ends[1].Application]
	switch {
	case !r.Container || x == nil || y == nil:
	case !x.SharesBase(y.Metadata):
		b.Problems.Errorf(at, "cannot relate %s and %s: they must share a machine, and their charms have no base in common", r.Ends[0], r.Ends[1])
	case x.Arch != y.Arch:
		b.Problems.Warnf(at, "%s is built for %s and %s for %s, though they share machines", r.Ends[0].Application, x.Arch, r.Ends[1].Application, y.Arch)
	}
}

// planRelations adds the missing relations, and lists the extra ones.
func (b *builder) planRelations(units []*Change) {
	var settled *Change
	stated := map[string]bool{}
	for _, r := range b.relations {
		stated[r.Key()] = true
		if !b.toRelate(r) {
			continue
		}
		if b.options.RelateWhenReady && settled == nil {
			settled = b.awaitAgents(units)
		}
		after := []*Change{settled}
		for _, end := range r.Ends {
			if after = append(after, b.consumed[end.Application]); b.appNamed[end.Application] != nil {
				after = append(after, b.appNamed[end.Application].tuned...)
			}
		}
		b.then(Relate{r}, after...)
	}
	recorded := b.Model.Record.Deployments[b.options.Name].Relations
	for _, r := range b.Model.Relations {
		ours := b.appNamed[r.Ends[0].Application] != nil || b.appNamed[r.Ends[1].Application] != nil
		if ours && !stated[r.Key()] && !slices.Contains(recorded, r.Key()) {
			b.leave(ExtraRelation, r.Key(), Setting{})
		}
	}
}

func (b *builder) awaitAgents(units []*Change) *Change {
	await, after := Await{Agents: map[string]int{}}, slices.Clone(units)
	for _, app := range b.apps {
		await.Agents[app.Name], after = app.Units.Value, append(after, app.installed)
	}
	return b.then(await, after...)
}
