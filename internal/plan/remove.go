package plan

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

// Removal plans taking a bundle's applications, offers, saas and secrets away. The record
// keeps its machine mappings, so that the bundle can return to its machines.
func Removal(in Input) *Plan {
	stated := statedObjects(in.Bundle, nil)
	present := filter.Keep(stated, func(o object.Object) bool { return isPresent(in, o) })
	inScope := filter.Keep(present, func(o object.Object) bool { return mayRemove(in, o) })
	own, shared := withoutShared(in, inScope)
	own, inUse, needed := withoutNeededSecrets(in, wanted{}, own)
	inScope = filter.Without(inScope, inUse)
	r := removal{objects: own}
	applications := object.IDs(object.KindApplication, own)
	if in.Options.RemoveMachines {
		r.machines = emptiedMachines(in, applications)
	}

	removals, losses, consents := planRemovals(in, r, nil, in.Options.Force)
	dropped := findDropped(in, stated)
	staying := slices.Concat(dropped, filter.Without(present, inScope))
	w := work{removals: removals, afterRemovals: recordRemoval(in, own, staying)}
	partial := len(in.Options.SaasFirst) > 0
	if partial {
		w, losses = onlySaas(removals, in.Options.SaasFirst), Losses{}
	}
	p := &Plan{
		Model: describeModel(in.Model), Changes: order(w), Losses: losses, Partial: partial,
		Problems: slices.Concat(in.Options.Scope.Check(in.Bundle, natural.Keys(in.Bundle.Saas)), shared, needed, checkNamesakes(in, own), checkDamagedEntries(in, r), consents),
	}
	p.Problems = slices.Concat(p.Problems, checkActions(in, nil, p.Changes), checkBlocks(in.Model, p.Changes), reportLeftovers(in), reportNotRemoved(dropped))
	return p
}

// onlySaas returns the part of a removal that takes some saas away.
func onlySaas(whole removalWork, names []string) work {
	var part work
	for _, remove := range whole.removes {
		if remove.Objects = filter.Among(remove.Objects, object.Named(object.KindSaas, names)); len(remove.Objects) > 0 {
			part.removals.removes = append(part.removals.removes, remove)
		}
	}
	return part
}

// reportNotRemoved names what the deployment still has, though its bundle has dropped it.
func reportNotRemoved(dropped []object.Object) diag.List {
	var problems diag.List
	if left := filter.Keep(dropped, func(o object.Object) bool { return o.Kind != object.KindRelation }); len(left) > 0 {
		problems.Warn(diag.Pos{}, diag.DroppedNotRemoved{Objects: left})
	}
	return problems
}

func reportLeftovers(in Input) diag.List {
	if in.Leftovers == nil {
		return nil
	}
	var machines []object.MachineRef
	for _, request := range in.Leftovers.Requests {
		machines = append(machines, in.Model.Machines[request.Machine].Ref())
	}
	var problems diag.List
	problems.Warn(diag.Pos{}, diag.UnusedLeftovers{Machines: machines})
	return problems
}

// isPresent reports whether the model has a stated object for a removal to take.
// An application that is stuck dying counts if --force may free it.
func isPresent(in Input, o object.Object) bool {
	switch o.Kind {
	case object.KindApplication:
		live := in.Model.Applications[o.Name]
		return live != nil && (!live.Dying || in.Options.Force)
	case object.KindOffer:
		live := in.Model.Offers[o.Name]
		return live != nil && in.Bundle.Applications[live.Application] != nil
	case object.KindSecret:
		return in.Model.Secrets.Named(o.Name) != nil
	}
	live := in.Model.Saas[o.Name]
	return live != nil && !live.Dying
}

// recordRemoval keeps on record what stays, for a later removal or a --prune:
// what is out of scope, and what was dropped earlier. It returns nil if the
// record needs no change.
func recordRemoval(in Input, going, staying []object.Object) *Record {
	old := in.recorded()
	leaving := slices.Concat(object.IDs(object.KindApplication, going), object.IDs(object.KindSaas, going))
	// A relation stays only with its applications.
	staying = filter.Keep(staying, func(o object.Object) bool { return o.Kind != object.KindRelation })
	objects := filter.Among(old.Objects(), staying)
	if len(object.IDs(object.KindApplication, objects)) > 0 {
		for _, r := range old.Relations {
			if !slices.ContainsFunc(leaving, r.Joins) {
				objects = append(objects, r.Object())
			}
		}
	}
	edit := Record{EraseIntents: in.applicationsInScope(), Deferred: in.Leftovers, Floats: noFloats(going), DropEntries: in.Options.DropEntries, AfterRemovals: true}
	for _, name := range object.IDs(object.KindApplication, going) {
		edit.Sensitive = append(edit.Sensitive, record.Sensitive{Application: name})
	}
	if len(objects) > 0 {
		left := record.NewDeployment(old.Name, objects)
		left.Overlays, left.Charms, left.SaasURLs = old.Overlays, entriesOf(left.Applications, old.Charms), entriesOf(left.Saas, old.SaasURLs)
		left.Settings = old.Settings
		left.SetGrants(old.Grants)
		edit.Deployment = &left
	} else {
		edit.ForgetDeployment = in.Options.Name
	}
	if len(staying) == 0 {
		edit.Sources = &record.Sources{Deployment: in.Options.Name, Applications: natural.Keys(in.Bundle.Applications)}
	}
	if !edit.alters(in.Model.Record) {
		return nil
	}
	return &edit
}

// emptiedMachines returns the machines that Bundler created for the bundle and
// that the removal of the applications leaves empty.
func emptiedMachines(in Input, applications []string) []string {
	goes := func(u *model.Unit) bool { return u.Dying || slices.Contains(applications, u.Application()) }
	unitStays := func(u *model.Unit) bool { return !goes(u) }
	containerStays := func(c *model.Machine) bool { return !c.Dying && !c.GoesWith(goes) }
	return filter.Keep(createdForBundle(in), func(id string) bool {
		m := in.Model.Machines[id]
		return m != nil && !m.Dying && !slices.ContainsFunc(m.Units, unitStays) && !slices.ContainsFunc(m.Containers, containerStays)
	})
}

func createdForBundle(in Input) []string {
	var machines []string
	applications := in.applicationsInScope()
	for id := range in.Bundle.Machines {
		for _, mapping := range in.Model.Record.MappingsFor(id, applications) {
			if mapping.Created {
				machines = append(machines, mapping.Machine)
			}
		}
	}
	for _, name := range applications {
		machines = append(machines, in.Model.Record.Created[name]...)
	}
	return natural.Sorted(machines)
}
