package plan

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/record"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// withUnaccounted adds the applications, offers, saas and empty machines that
// neither the bundle nor another recorded deployment accounts for.
func withUnaccounted(in Input, found findings) findings {
	accounted := accountedFor(in)
	unaccounted := filter.Keep(topLevelObjects(in.Model), func(o object.Object) bool { return !accounted[o] })
	// What the bundle has dropped is among them, and is listed once.
	found.differences = filter.Keep(found.differences, func(d Difference) bool {
		return d.Kind != Dropped || !slices.Contains(unaccounted, d.Subject)
	})
	for _, o := range unaccounted {
		d := Difference{Kind: Unaccounted, Subject: o}
		if o.Kind == object.KindMachine {
			d.Old = sensitive.Plain(in.Model.Machines[o.Name].Name())
		}
		found.leave(d)
	}
	if in.Model.OffersHidden {
		found.problems.Note(diag.Pos{}, diag.OffersHidden{}).Unchecked = diag.Offers
	}
	return found
}

// topLevelObjects lists the applications, offers, saas and empty machines that are not
// being removed, in order.
func topLevelObjects(s *model.Snapshot) []object.Object {
	objects := filter.Keep(liveObjects(s), func(o object.Object) bool {
		isConsumer := o.Kind == object.KindSaas && s.Saas[o.Name].IsConsumer()
		return o.Kind != object.KindRelation && !isConsumer
	})
	for _, m := range s.EmptyMachines() {
		objects = append(objects, object.Machine(m.ID))
	}
	return object.Sorted(objects)
}

func accountedFor(in Input) map[object.Object]bool {
	var objects []object.Object
	for name, app := range in.Bundle.Applications {
		objects = append(objects, object.Application(name))
		objects = append(objects, object.Named(object.KindOffer, natural.Keys(app.Offers))...)
	}
	objects = append(objects, object.Named(object.KindSaas, natural.Keys(in.Bundle.Saas))...)
	for name, deployment := range in.Model.Record.Deployments {
		if name != in.Options.Name {
			objects = append(objects, filter.Keep(deployment.Objects(), func(o object.Object) bool {
				return o.Kind != object.KindApplication || !in.Model.HasNamesake(deployment, o.Name)
			})...)
			objects = append(objects, mappedMachines(in.Model.Record, deployment.Applications)...)
		}
	}
	for _, mapping := range in.Layout.Mappings {
		objects = append(objects, object.Machine(mapping.Machine.ID))
	}
	for _, destination := range in.Layout.Destinations {
		objects = append(objects, object.Machine(destination.Machine.ID))
	}
	return filter.SetOf(objects)
}

// mappedMachines returns the machines that the record keeps for some applications.
func mappedMachines(r record.Record, applications []string) []object.Object {
	var machines []object.Object
	for id := range r.Mappings {
		for _, mapping := range r.MappingsFor(id, applications) {
			machines = append(machines, object.Machine(mapping.Machine))
		}
	}
	return machines
}
