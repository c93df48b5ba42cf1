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

// removalWork holds the actions that take things away, in order.
type removalWork struct {
	removes []Remove
	scales  []Scale
	// retirements follow, one after another.
	retirements []retirement
	// readers are the applications that must have gone before any secret does.
	readers []object.Object
	// machines are removed last, once they are empty.
	machines []string
}

// split takes out the removals of the relations that must go first.
func (w removalWork) split(first []object.Relation) (early []Remove, late removalWork) {
	late = w
	late.removes = nil
	for _, remove := range w.removes {
		if slices.Contains(first, remove.Objects[0].Ends) {
			remove.MakesRoom = true
			early = append(early, remove)
		} else {
			late.removes = append(late.removes, remove)
		}
	}
	return early, late
}

// planRemovals returns the actions of a removal, and works out what goes with
// them. first lists relations to remove even if they would end by themselves.
// force is Juju's --force for removals, which a deploy's --force is not.
func planRemovals(in Input, r removal, first []object.Relation, force bool) (removalWork, Losses, diag.List) {
	if r.empty() && len(r.machines) == 0 {
		return removalWork{}, Losses{}, nil
	}
	going := record.NewDeployment("", r.objects)
	leaving := slices.Concat(going.Applications, going.Saas)
	w := removalWork{scales: r.scales, machines: r.machines}
	remove := func(what object.Kind, objects ...object.Object) {
		if len(objects) > 0 {
			w.removes = append(w.removes, Remove{What: what, Objects: objects, DestroyStorage: in.Options.DestroyStorage, Force: force})
		}
	}
	for _, relation := range going.Relations {
		if slices.Contains(first, relation) || !slices.ContainsFunc(leaving, relation.Joins) {
			remove(object.KindRelation, relation.Object())
		}
	}
	offers := offersGoing(in.Model, going)
	remove(object.KindOffer, object.Named(object.KindOffer, offers)...)
	replaced, surplus := filter.Split(r.units, func(unit string) bool { return slices.Contains(in.Layout.Replaced, unit) })
	remove(object.KindUnit, object.Named(object.KindUnit, surplus)...)
	w.retirements = planRetirements(in.Bundle, replaced, Remove{What: object.KindUnit, Replaced: true, DestroyStorage: in.Options.DestroyStorage})
	remove(object.KindApplication, object.Named(object.KindApplication, going.Applications)...)
	remove(object.KindSaas, object.Named(object.KindSaas, going.Saas)...)
	remove(object.KindSecret, object.Named(object.KindSecret, going.Secrets)...)
	w.readers = departingReaders(in.Model, going)

	losses := findLosses(in, r, going)
	losses.Consumers = lostConsumers(in.Model, offers, going.Applications)
	return w, losses, slices.Concat(
		checkRelease(in, losses.Machines), checkStorageLoss(in, losses.Destroyed), checkCanRetire(in.Model, replaced),
		checkConsumers(in.Model, losses.Consumers, offers, going.Applications, force),
	)
}

// offersGoing adds the offers that cannot outlive their applications.
func offersGoing(s *model.Snapshot, going record.Deployment) []string {
	return filter.Keep(natural.Keys(s.Offers), func(name string) bool {
		return slices.Contains(going.Offers, name) || slices.Contains(going.Applications, s.Offers[name].Application)
	})
}

func findLosses(in Input, r removal, going record.Deployment) Losses {
	var ofApplications []*model.Unit
	for _, name := range going.Applications {
		ofApplications = append(ofApplications, in.Model.Applications[name].Units...)
	}
	units := slices.Concat(r.units, model.UnitNames(ofApplications))
	losses := Losses{
		Units:     model.UnitNames(filter.Keep(ofApplications, func(u *model.Unit) bool { return u.Principal == "" })),
		Relations: lostRelations(in.Model, going), Subordinates: lostSubordinates(in.Model, going, setOf(units)),
	}
	unitGoes := setOf(slices.Concat(units, losses.Subordinates))
	losses.Machines = lostMachines(in, unitGoes, setOf(r.machines))
	for _, s := range filter.Keep(in.Model.Storage, func(s model.Storage) bool { return unitGoes[s.Unit] }) {
		if s.Fate == model.FateDetached && !in.Options.DestroyStorage {
			losses.Detached = append(losses.Detached, s)
		} else {
			losses.Destroyed = append(losses.Destroyed, s)
		}
	}
	return losses
}

// lostRelations lists the relations that end with an application or a saas, while
// their other end stays.
func lostRelations(s *model.Snapshot, going record.Deployment) []object.Relation {
	goes := setOf(slices.Concat(going.Applications, going.Saas))
	var lost []object.Relation
	for _, r := range s.Relations {
		if goes[r.Ends[0].Application] != goes[r.Ends[1].Application] {
			lost = append(lost, r.ID())
		}
	}
	return lost
}

// lostSubordinates lists the subordinates whose principal goes, and those that no
// relation will keep beside it.
func lostSubordinates(s *model.Snapshot, going record.Deployment, unitGoes map[string]bool) []string {
	ended, kept := map[pair]bool{}, map[pair]bool{}
	for _, r := range filter.Keep(s.Relations, func(r model.Relation) bool { return r.Container }) {
		if slices.Contains(going.Relations, r.ID()) {
			ended[applicationsOf(r)] = true
		} else {
			kept[applicationsOf(r)] = true
		}
	}
	var lost []string
	for name, app := range natural.All(s.Applications) {
		for _, u := range app.Units {
			between := pairOf(name, model.ApplicationOf(u.Principal))
			unrelated := ended[between] && !kept[between]
			if !unitGoes[u.Name] && (unitGoes[u.Principal] || unrelated) {
				lost = append(lost, u.Name)
			}
		}
	}
	return lost
}

// lostMachines lists the machines that are removed, and those that Juju will destroy unasked.
func lostMachines(in Input, unitGoes, removed map[string]bool) []LostMachine {
	refilled := map[string]bool{}
	for _, d := range in.Layout.Destinations {
		refilled[d.Machine.ID] = true
		refilled[model.HostOf(d.Machine.ID)] = true
	}
	created := in.Model.Record.CreatedMachines()
	goes := func(u *model.Unit) bool { return unitGoes[u.Name] }
	var lost []LostMachine
	for id, m := range natural.All(in.Model.Machines) {
		emptied := !refilled[id] && m.GoesWith(goes) && slices.ContainsFunc(m.AllUnits(), goes)
		if emptied || removed[id] {
			lost = append(lost, LostMachine{Machine: m.Ref(), Foreign: model.HostOf(id) == id && !created[id], HasContainers: len(m.Containers) > 0})
		}
	}
	return lost
}
