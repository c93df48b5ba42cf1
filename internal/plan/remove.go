package plan

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/placement"
)

// Removal plans taking a bundle's applications, offers and saas away. The
// record keeps its bindings, so that the bundle can return to its machines.
func Removal(of *bundle.Bundle, snapshot *model.Snapshot, options Options) *Plan {
	b := newBuilder(Input{Bundle: of, Model: snapshot, Layout: &placement.Layout{}, Options: options})
	b.forceRemoval, b.Problems = options.Force, options.Scope.Check(of, nil)
	stated := b.stated()
	going := b.removable(model.Deployment{
		Applications: slices.DeleteFunc(stated.Applications, func(name string) bool { return !b.hasApplication(name) && !b.forcesOut(name) }),
		Offers: slices.DeleteFunc(natural.Sorted(stated.Offers), func(name string) bool {
			live := snapshot.Offers[name]
			return live == nil || of.Applications[live.Application] == nil
		}),
		Saas: slices.DeleteFunc(stated.Saas, func(name string) bool { return !b.hasSaas(name) }),
	})
	changes := b.planRemoval(going, nil)
	if options.RemoveMachines {
		changes = append(changes, b.removeMachines(going.Applications, changes))
	}
	edit := Record{Forget: options.Name, Fulfil: b.applicationNames()}
	if left := b.leftOnRecord(going); !empty(left) {
		edit.Forget, edit.Deployment = "", &left
	}
	if edit.alters(snapshot.Record) {
		b.add(edit, changes...)
	}
	return b.Plan
}

// leftOnRecord returns what a removal leaves under the deployment's name, for a
// later one or a --prune: what is out of scope, and what was dropped earlier.
func (b *builder) leftOnRecord(going model.Deployment) model.Deployment {
	left, dropped := b.Model.Record.Deployments[b.options.Name], b.findDropped()
	keep := func(recorded []string, lists ...[]string) []string {
		staying := slices.Concat(lists...)
		return slices.DeleteFunc(slices.Clone(recorded), func(name string) bool { return !slices.Contains(staying, name) })
	}
	left.Applications = keep(left.Applications, dropped.Applications, b.kept.Applications)
	left.Offers = keep(left.Offers, dropped.Offers, b.kept.Offers)
	left.Saas = keep(left.Saas, dropped.Saas, b.kept.Saas)
	left.Relations = slices.DeleteFunc(slices.Clone(left.Relations), func(key string) bool {
		return len(left.Applications) == 0 || endsWith(key, going)
	})
	return left
}

// endsWith reports whether a relation goes by itself, because either end does.
func endsWith(key string, going model.Deployment) bool {
	return slices.ContainsFunc(relationEnds(key), func(name string) bool {
		return slices.Contains(going.Applications, name) || slices.Contains(going.Saas, name)
	})
}

// forcesOut reports whether an application is stuck dying, and --force may free it.
func (b *builder) forcesOut(name string) bool {
	return b.forceRemoval && b.Model.Applications[name] != nil
}

// planRemoval removes the listed things and units, and works out what goes with them.
func (b *builder) planRemoval(going model.Deployment, units []*model.Unit) []*Change {
	var changes []*Change
	remove := func(what Removable, names []string, after ...*Change) *Change {
		if len(names) == 0 {
			return nil
		}
		c := b.then(Remove{What: what, Names: names, DestroyStorage: b.options.DestroyStorage, Force: b.forceRemoval}, after...)
		changes = append(changes, c)
		return c
	}
	for _, key := range going.Relations {
		if !endsWith(key, going) {
			remove(Relations, []string{key})
		}
	}
	offers := remove(Offers, b.offersGoing(going))
	remove(Units, model.UnitNames(units))
	remove(Applications, going.Applications, offers)
	remove(Saas, going.Saas)

	doomed := map[string]bool{}
	for _, name := range going.Applications {
		units = append(slices.Clip(units), b.Model.Applications[name].Units...)
	}
	for _, u := range units {
		doomed[u.Name] = true
	}
	b.countRelations(going, doomed)
	b.countMachines(doomed)
	b.countStorage(doomed)
	return changes
}

// offersGoing adds the offers that cannot outlive their applications.
func (b *builder) offersGoing(going model.Deployment) []string {
	var names []string
	for name, offer := range natural.All(b.Model.Offers) {
		if !slices.Contains(going.Offers, name) && !slices.Contains(going.Applications, offer.Application) {
			continue
		}
		names = append(names, name)
		if offer.Connections > 0 && !b.forceRemoval {
			b.Problems.Errorf(diag.Pos{}, "cannot remove offer %s: it has %s from other models", name, diag.Count(offer.Connections, "relation")).
				Hintf("remove those first; remove --force breaks them")
		}
	}
	return names
}

// countRelations lists the relations that end with an application or a saas, and
// dooms the subordinates that no relation will then keep beside a principal.
func (b *builder) countRelations(going model.Deployment, doomed map[string]bool) {
	goes := func(end model.Endpoint) bool {
		return slices.Contains(going.Applications, end.Application) || slices.Contains(going.Saas, end.Application)
	}
	ended, kept := map[pair]bool{}, map[pair]bool{}
	for _, r := range b.Model.Relations {
		if goes(r.Ends[0]) != goes(r.Ends[1]) {
			b.Losses.Relations = append(b.Losses.Relations, r.Key())
		}
		if between := pairOf(r.Ends[0].Application, r.Ends[1].Application); slices.Contains(going.Relations, r.Key()) {
			ended[between] = ended[between] || r.Container
		} else {
			kept[between] = kept[between] || r.Container
		}
	}
	for name, app := range natural.All(b.Model.Applications) {
		for _, u := range app.Units {
			between := pairOf(name, model.ApplicationOf(u.Principal))
			if !doomed[u.Name] && (doomed[u.Principal] || (ended[between] && !kept[between])) {
				doomed[u.Name] = true
				b.Losses.Subordinates = append(b.Losses.Subordinates, u.Name)
			}
		}
	}
}

// countMachines lists the machines that Juju will destroy unasked, and refuses
// to give up hardware that Bundler did not create.
func (b *builder) countMachines(doomed map[string]bool) {
	refilled := map[*model.Machine]bool{}
	for _, site := range b.Layout.Sites {
		refilled[site.Machine] = true
		if site.Machine != nil {
			refilled[b.Model.Machines[model.HostOf(site.Machine.ID)]] = true
		}
	}
	created := b.Model.Record.CreatedMachines()
	going := func(u *model.Unit) bool { return doomed[u.Name] }
	var foreign []string
	for id, m := range natural.All(b.Model.Machines) {
		if refilled[m] || !m.GoesWith(going) || !slices.ContainsFunc(m.AllUnits(), going) {
			continue
		}
		lost := LostMachine{Machine: m, Foreign: model.HostOf(id) == id && !created[id]}
		if b.Losses.Machines = append(b.Losses.Machines, lost); lost.Foreign {
			foreign = append(foreign, m.String())
		}
	}
	if len(foreign) > 0 && !b.options.ReleaseMachines {
		b.Problems.Errorf(diag.Pos{}, "Juju destroys a machine when its last unit goes, and Bundler did not create machine %s", diag.Join(foreign)).
			Hintf("--release-machines gives them back to the cloud")
	}
}

func (b *builder) countStorage(doomed map[string]bool) {
	var bound []string
	for _, s := range b.Model.Storage {
		switch {
		case !doomed[s.Unit]:
		case s.Detachable && !b.options.DestroyStorage:
			b.Losses.Detached = append(b.Losses.Detached, s)
		default:
			b.Losses.Destroyed, bound = append(b.Losses.Destroyed, s), append(bound, s.ID)
		}
	}
	if len(bound) > 0 && !b.options.DestroyStorage {
		b.Problems.Errorf(diag.Pos{}, "storage %s cannot be detached, and would be destroyed with its unit", diag.Join(bound)).
			Hintf("--destroy-storage allows that, and destroys detachable storage too")
	}
}

// removeMachines removes the machines that Bundler created for the bundle and
// that the removal leaves standing empty.
func (b *builder) removeMachines(applications []string, after []*Change) *Change {
	going := func(u *model.Unit) bool { return u.Dying || slices.Contains(applications, u.Application()) }
	var ids []string
	for _, id := range b.createdForBundle() {
		m := b.Model.Machines[id]
		if m == nil || m.Dying || slices.ContainsFunc(m.Units, func(u *model.Unit) bool { return !going(u) }) {
			continue
		}
		if !slices.ContainsFunc(m.Containers, func(c *model.Machine) bool { return !c.Dying && !c.GoesWith(going) }) {
			ids = append(ids, id)
		}
	}
	if len(ids) == 0 {
		return nil
	}
	return b.add(Remove{What: Machines, Names: ids, Force: b.forceRemoval}, b.add(Await{Empty: ids}, after...))
}

func (b *builder) createdForBundle() []string {
	var ids []string
	for id := range b.bundle.Machines {
		for _, entry := range b.Model.Record.BindingsFor(id, b.applicationNames()) {
			if entry.Created {
				ids = append(ids, entry.Machine)
			}
		}
	}
	for name := range b.appNamed {
		ids = append(ids, b.Model.Record.Created[name]...)
	}
	return natural.Sorted(ids)
}
