package plan

import (
	"maps"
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
	// beforeRoom are the actions of the subordinates that go with a relation which is in the way.
	beforeRoom []RunAction
	// abandoned go by force, once the applications of readyToAbandon have their replacements.
	abandoned      []Remove
	readyToAbandon map[string]int
	// actions run ahead of scales and removes.
	actions []RunAction
	scales  []Scale
	removes []Remove
	// readers are the applications that must have gone before any secret does.
	readers []object.Object
	// retirements follow, one after another.
	retirements []retirement
	revokes     []RevokeSecret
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
	offers := offersGoing(in.Model, going)
	replaced, surplus := filter.Split(filter.Without(r.units, r.abandoned.units), func(unit string) bool { return slices.Contains(in.Layout.Replaced, unit) })
	w := removalWork{
		abandoned: r.abandoned.removes(in), readyToAbandon: unitsWanted(in, filter.Among(r.abandoned.units, in.Layout.Replaced)),
		revokes: r.revokes, scales: r.scales, readers: departingReaders(in.Model, going), machines: r.machines,
	}
	remove := func(what object.Kind, objects ...object.Object) {
		if len(objects) > 0 {
			w.removes = append(w.removes, Remove{What: what, Objects: objects, DestroyStorage: in.Options.DestroyStorage, Force: force})
		}
	}
	leaving := slices.Concat(going.Applications, going.Saas)
	for _, relation := range going.Relations {
		if slices.Contains(first, relation) || !slices.ContainsFunc(leaving, relation.Joins) {
			remove(object.KindRelation, relation.Object())
		}
	}
	remove(object.KindOffer, object.Named(object.KindOffer, offers)...)
	remove(object.KindUnit, object.Named(object.KindUnit, surplus)...)
	remove(object.KindApplication, object.Named(object.KindApplication, going.Applications)...)
	remove(object.KindSaas, object.Named(object.KindSaas, going.Saas)...)
	remove(object.KindSecret, object.Named(object.KindSecret, going.Secrets)...)

	w.planActions(in, r, going, surplus, replaced, first)

	losses := findLosses(in, r, going)
	losses.Consumers = lostConsumers(in.Model, offers, going.Applications)
	return w, losses, slices.Concat(
		checkRelease(in, losses.Machines), checkStorageLoss(in, losses.Destroyed), checkCanLeave(in.Model, slices.Concat(replaced, surplus)),
		checkConsumers(in.Model, losses.Consumers, offers, going.Applications, force),
	)
}

// planActions gives each unit its action just before the first step that takes it. The
// replaced units go last, in rounds.
func (w *removalWork) planActions(in Input, r removal, going record.Deployment, surplus, replaced []string, first []object.Relation) {
	s := in.Model
	// No action can run on those that are abandoned.
	handled := filter.SetOf(slices.Concat(r.abandoned.units, lostSubordinates(s, nil, filter.SetOf(r.abandoned.units))))
	actionsFor := func(units []string) []RunAction {
		units = filter.Keep(units, func(unit string) bool { return !handled[unit] })
		maps.Copy(handled, filter.SetOf(units))
		return planBeforeRemove(in, units)
	}
	w.beforeRoom = actionsFor(lostSubordinates(s, first, nil))
	unwanted := slices.Concat(surplus, unitsOf(s, going.Applications), surplusPods(s, r.scales))
	w.actions = actionsFor(slices.Concat(unwanted, lostSubordinates(s, going.Relations, filter.SetOf(unwanted))))

	beside := map[string][]string{}
	for _, name := range lostSubordinates(s, nil, filter.SetOf(replaced)) {
		beside[s.Unit(name).Principal] = append(beside[s.Unit(name).Principal], name)
	}
	for _, principals := range inRounds(replaced) {
		units := slices.Clone(principals)
		for _, name := range principals {
			units = append(units, beside[name]...)
		}
		w.retirements = append(w.retirements, newRetirement(in, principals, actionsFor(units)))
	}
}

// offersGoing adds the offers that cannot outlive their applications.
func offersGoing(s *model.Snapshot, going record.Deployment) []string {
	return filter.Keep(natural.Keys(s.Offers), func(name string) bool {
		return slices.Contains(going.Offers, name) || slices.Contains(going.Applications, s.Offers[name].Application)
	})
}

func unitsOf(s *model.Snapshot, applications []string) []string {
	var units []string
	for _, name := range applications {
		units = append(units, model.UnitNames(s.Applications[name].Units)...)
	}
	return units
}

// surplusPods names the units that lower scales take. Kubernetes stops those with the highest numbers.
func surplusPods(s *model.Snapshot, scales []Scale) []string {
	var pods []string
	for _, scale := range scales {
		units := natural.Sorted(model.UnitNames(filter.Keep(s.Applications[scale.Application].Units, isAtWork)))
		pods = append(pods, units[min(scale.New, len(units)):]...)
	}
	return pods
}
