package plan

import (
	"slices"
	"strconv"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

// removal is what a run takes away, and what it could have taken.
type removal struct {
	// objects are the applications, offers, saas, relations and secrets that go, and units
	// and scales the surplus that does.
	objects []object.Object
	units   []string
	scales  []Scale
	revokes []RevokeSecret
	// abandoned is the part of all that which is on machines that are down, and what is stuck dying there.
	abandoned abandonment
	// machines go last, once they are empty.
	machines []string

	// before is what the bundle no longer asks for when the run starts, and after
	// what will be left of that at its end.
	before, after unwanted
}

// unwanted is what the model has of a deployment beyond what its bundle states.
type unwanted struct {
	dropped []object.Object
	// oversized names the applications that have more units than the bundle says.
	oversized []string
}

func (u unwanted) empty() bool {
	return len(u.dropped)+len(u.oversized) == 0
}

func (r removal) empty() bool {
	return len(r.objects)+len(r.units)+len(r.scales)+len(r.revokes)+len(r.abandoned.units)+len(r.abandoned.machines) == 0
}

func (r removal) relations() []object.Relation {
	return record.NewDeployment("", r.objects).Relations
}

// choosePruned decides what --prune removes. Without that flag it removes
// nothing, and lists what it would.
func choosePruned(in Input, want wanted) (removal, findings) {
	var found findings
	dropped, problems := withoutReusedNames(in, findDropped(in, statedObjects(in.Bundle, want.relations)))
	found.problems = problems
	scales := findOverScaled(in, want)
	r := removal{before: unwanted{dropped: dropped, oversized: oversizedApplications(in.Layout.Surplus, scales)}}

	inScope := filter.Keep(dropped, func(o object.Object) bool { return mayRemove(in, o) })
	own, problems := withoutShared(in, inScope)
	found.problems = append(found.problems, problems...)
	own, inUse, problems := withoutNeededSecrets(in, want, own)
	found.problems = append(found.problems, problems...)
	inScope = filter.Without(inScope, inUse)
	shrinkable, problems := withoutSharedUnits(in, r.before.oversized)
	found.problems = append(found.problems, problems...)

	unused := filter.Keep(findUnusedGrants(in, want), func(g RevokeSecret) bool { return !slices.Contains(own, object.Secret(g.Secret.Name)) })

	r.after = r.before
	if in.Options.Prune {
		r.objects, r.revokes = own, unused
		r.units = filter.Keep(in.Layout.Surplus, func(unit string) bool { return slices.Contains(shrinkable, model.ApplicationOf(unit)) })
		r.scales = filter.Keep(scales, func(s Scale) bool { return slices.Contains(shrinkable, s.Application) })
		r.abandoned = chooseAbandoned(in, slices.Concat(r.units, unitsOf(in.Model, object.IDs(object.KindApplication, own))))
		found.problems = append(found.problems, checkAbandon(in)...)
		r.after = unwanted{dropped: filter.Without(dropped, inScope), oversized: filter.Without(r.before.oversized, shrinkable)}
		if in.Options.Name == "" {
			found.problems.Note(pruneFlag, diag.PruneWithoutName{})
		}
	} else {
		found.add(reportDropped(own))
		found.add(reportUnusedGrants(unused))
	}
	found.add(reportSurplus(in, r.after.oversized, shrinkable, scales))
	found.problems = slices.Concat(found.problems, checkSources(in, want, r), checkDamagedEntries(in, r))
	return r, found
}

// findDropped returns what is recorded under this name, is still in the model,
// and is not among the stated objects.
func findDropped(in Input, stated []object.Object) []object.Object {
	isStated, isLive := filter.SetOf(stated), filter.SetOf(liveObjects(in.Model))
	return filter.Keep(in.recorded().Objects(), func(o object.Object) bool {
		hidden := o.Kind == object.KindOffer && in.Model.OffersHidden
		return !isStated[o] && (isLive[o] || hidden || isOwnSecret(in, o))
	})
}

// liveObjects lists the model's applications, offers, saas and relations, but for
// those that are being removed.
func liveObjects(s *model.Snapshot) []object.Object {
	objects := object.Named(object.KindOffer, natural.Keys(s.Offers))
	for name, app := range s.Applications {
		if !app.Dying {
			objects = append(objects, object.Application(name))
		}
	}
	for name, saas := range s.Saas {
		if !saas.Dying {
			objects = append(objects, object.Saas(name))
		}
	}
	for _, r := range s.Relations {
		objects = append(objects, r.ID().Object())
	}
	return object.Sorted(objects)
}

// mayRemove reports whether a live object is within the run's scope.
func mayRemove(in Input, o object.Object) bool {
	includes := in.Options.Scope.Includes
	switch o.Kind {
	case object.KindRelation:
		return includes(o.Ends[0].Application) && includes(o.Ends[1].Application)
	case object.KindOffer:
		return !in.Model.OffersHidden && includes(in.Model.Offers[o.Name].Application)
	case object.KindSecret:
		return mayRemoveSecret(in, o.Name)
	}
	return includes(o.Name)
}

// findOverScaled returns the applications that have more scale than the bundle states.
func findOverScaled(in Input, want wanted) []Scale {
	var scales []Scale
	for _, app := range want.applications {
		units := app.spec.Units
		if in.Model.Kubernetes && app.hasSurplusPods() {
			scales = append(scales, Scale{Application: app.name, Old: app.live.Scale, New: units.Value})
		}
	}
	return scales
}

func oversizedApplications(surplus []string, scales []Scale) []string {
	var names []string
	for _, unit := range surplus {
		names = append(names, model.ApplicationOf(unit))
	}
	for _, scale := range scales {
		names = append(names, scale.Application)
	}
	return natural.Sorted(names)
}

var pruneFlag = diag.Pos{File: "--prune"}

func reportDropped(dropped []object.Object) findings {
	var found findings
	for _, o := range dropped {
		found.leave(Difference{Kind: Dropped, Subject: o})
	}
	if len(dropped) > 0 {
		found.problems.Warn(diag.Pos{}, diag.DroppedNotPruned{Objects: dropped})
	}
	return found
}

// reportSurplus lists the surplus of the applications that stay oversized, and
// offers --prune for those that it could shrink.
func reportSurplus(in Input, oversized, shrinkable []string, scales []Scale) findings {
	var found findings
	stays, surplus := filter.SetOf(oversized), map[string][]string{}
	for _, name := range in.Layout.Surplus {
		if application := model.ApplicationOf(name); stays[application] {
			machine := in.Model.Unit(name).Machine
			difference := differing(SurplusUnit, object.Unit(name), AspectMachine, machine, "")
			difference.Hostname = in.Model.Machines[machine].Ref().Name
			found.leave(difference)
			surplus[application] = append(surplus[application], name)
		}
	}
	for _, name := range filter.Among(natural.Keys(surplus), shrinkable) {
		found.problems.Warn(in.Bundle.Applications[name].Units.At, diag.SurplusUnitsNotPruned{Application: name, Units: surplus[name]})
	}
	for _, scale := range filter.Keep(scales, func(s Scale) bool { return stays[s.Application] }) {
		name := scale.Application
		found.leave(differing(SurplusUnit, object.Application(name), AspectScale, strconv.Itoa(scale.Old), strconv.Itoa(scale.New)))
		if slices.Contains(shrinkable, name) {
			found.problems.Warn(in.Bundle.Applications[name].Units.At, diag.SurplusScaleNotPruned{Application: name, Live: scale.Old, Wanted: scale.New})
		}
	}
	return found
}
