package plan

import (
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// findDropped returns what is recorded under this name, is still in the model,
// and is no longer in the bundle.
func (b *builder) findDropped() model.Deployment {
	old, stated := b.Model.Record.Deployments[b.options.Name], b.stated()
	left := func(old, stated []string, present func(string) bool) []string {
		return slices.DeleteFunc(slices.Clone(old), func(name string) bool { return slices.Contains(stated, name) || !present(name) })
	}
	return model.Deployment{
		Applications: left(old.Applications, stated.Applications, b.hasApplication),
		Offers:       left(old.Offers, stated.Offers, func(name string) bool { return b.Model.OffersHidden || b.Model.Offers[name] != nil }),
		Saas:         left(old.Saas, stated.Saas, b.hasSaas),
		Relations:    left(old.Relations, stated.Relations, func(key string) bool { return b.liveRelations[key] }),
	}
}

func (b *builder) hasApplication(name string) bool {
	return b.Model.Applications[name] != nil && !b.Model.Applications[name].Dying
}

func (b *builder) hasSaas(name string) bool {
	return b.Model.Saas[name] != nil && !b.Model.Saas[name].Dying
}

// relationInScope reports whether neither end is left out of the run.
func (b *builder) relationInScope(key string) bool {
	return !slices.ContainsFunc(relationEnds(key), func(name string) bool { return !b.options.Scope.Includes(name) })
}

func relationEnds(key string) []string {
	ends := strings.Fields(key)
	for i, end := range ends {
		ends[i], _, _ = strings.Cut(end, ":")
	}
	return ends
}

// planPrune removes what the bundle no longer has, after every addition has
// succeeded. Without --prune it only lists it.
func (b *builder) planPrune(dropped model.Deployment) []*Change {
	going := b.removable(dropped)
	if !b.options.Prune {
		b.reportDropped(going)
		return nil
	}
	if b.options.Name == "" {
		b.Problems.Notef(diag.Pos{File: "--prune"}, "this deployment has no name, so only surplus units can be pruned").
			Hintf("give the bundle a name, or use --name")
	}
	scales := b.overScaled()
	if empty(going) && len(b.Layout.Surplus)+len(scales) == 0 {
		return nil
	}
	if had := b.Model.Record.Deployments[b.options.Name].Overlays; b.bundle.Overlays < had {
		b.Problems.Errorf(diag.Pos{File: "--prune"}, "%s was deployed with %s, and this run has %d", b.options.Name, diag.Count(had, "overlay"), b.bundle.Overlays).
			Hintf("give the same overlays; to retire one, give in its place a file that holds only {}")
	}
	b.start = b.gate("every addition has succeeded", b.Changes)
	changes := b.planRemoval(going, b.Layout.Surplus)
	for _, scale := range scales {
		changes = append(changes, b.then(scale))
	}
	return changes
}

// removable narrows a list to what is in scope and under no other name. What is
// out of scope goes to b.kept.
func (b *builder) removable(d model.Deployment) model.Deployment {
	pick := func(what Removable, names []string, kept *[]string, inScope func(string) bool, of func(model.Deployment) []string) []string {
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
			if !inScope(name) {
				*kept = append(*kept, name)
				return true
			}
			return b.sharedWithOther(what, name, of)
		})
	}
	return model.Deployment{
		Applications: pick(Applications, d.Applications, &b.kept.Applications, b.options.Scope.Includes, func(d model.Deployment) []string { return d.Applications }),
		Offers:       pick(Offers, d.Offers, &b.kept.Offers, func(name string) bool { return !b.Model.OffersHidden && b.offerInScope(name) }, func(d model.Deployment) []string { return d.Offers }),
		Saas:         pick(Saas, d.Saas, &b.kept.Saas, b.options.Scope.Includes, func(d model.Deployment) []string { return d.Saas }),
		Relations:    pick(Relations, d.Relations, &b.kept.Relations, b.relationInScope, func(d model.Deployment) []string { return d.Relations }),
	}
}

func (b *builder) sharedWithOther(what Removable, name string, of func(model.Deployment) []string) bool {
	for other, d := range natural.All(b.Model.Record.Deployments) {
		if other != b.options.Name && slices.Contains(of(d), name) {
			p := b.Problems.Warnf(diag.Pos{}, "leaving %s %s, which deployment %q records", what, name, other)
			if b.options.Name == "" {
				p.Hintf("if that is this bundle, add --name %s", other)
			}
			return true
		}
	}
	return false
}

func (b *builder) reportDropped(dropped model.Deployment) {
	var all []string
	list := func(what Removable, names []string) {
		for _, name := range names {
			b.leave(Dropped, name, Setting{Name: string(what)})
			all = append(all, string(what)+" "+name)
		}
	}
	list(Applications, dropped.Applications)
	list(Offers, dropped.Offers)
	list(Saas, dropped.Saas)
	list(Relations, dropped.Relations)
	if len(all) > 0 {
		b.Problems.Warnf(diag.Pos{}, "no longer in the bundle, and left in the model: %s", diag.Join(all)).Hintf("--prune removes what was dropped")
	}
}
