package ready

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

func (j *judge) removals() {
	for _, o := range object.Sorted(j.goal.Removed) {
		if !j.isLeaving(o) {
			continue
		}
		if !j.coveredByUnits(o) {
			j.waitFor(Pending{Reason: Leaving, Object: o})
		}
		j.obstacles(o)
	}
}

func (j *judge) emptyMachines() {
	for _, id := range j.goal.Empty {
		m := j.snapshot.Machines[id]
		if m == nil || m.Empty() {
			continue
		}
		j.waitFor(Pending{Reason: Occupied, Object: object.Machine(id), Other: m.Name()})
		for _, u := range m.AllUnits() {
			j.obstacles(object.Unit(u.Name))
		}
	}
}

// isLeaving reports whether something that was removed is still in the model.
func (j *judge) isLeaving(o object.Object) bool {
	switch o.Kind {
	case object.KindApplication:
		app := j.snapshot.Applications[o.Name]
		return app != nil && app.Dying
	case object.KindUnit:
		u := j.snapshot.Unit(o.Name)
		return u != nil && u.Dying
	case object.KindMachine:
		m := j.snapshot.Machines[o.Name]
		return m != nil && m.Dying
	case object.KindSaas:
		saas := j.snapshot.Saas[o.Name]
		return saas != nil && saas.Dying
	case object.KindRelation:
		// Status shows a dying relation as a normal one.
		return slices.ContainsFunc(j.snapshot.Relations, func(r model.Relation) bool { return r.ID() == o.Ends })
	}
	// Offers and secrets go at once, and status does not show storage.
	return false
}

// coveredByUnits reports whether the goal's applications have put o among what is pending already.
func (j *judge) coveredByUnits(o object.Object) bool {
	_, wanted := j.goal.Units[model.ApplicationOf(o.Name)]
	return wanted && (o.Kind == object.KindApplication || (o.Kind == object.KindUnit && !j.isLostAndRetiring(j.snapshot.Unit(o.Name))))
}

// obstacles reports the errors that keep something from going.
func (j *judge) obstacles(o object.Object) {
	if j.goal.Forced {
		return
	}
	for _, u := range j.unitsThatHoldUp(o) {
		_, wanted := j.goal.Units[u.Application()]
		alive := !j.snapshot.Applications[u.Application()].Dying
		if j.judged[u] || !inError(u) || (wanted && alive) {
			continue
		}
		j.judged[u] = true
		f := j.failureOf(u)
		f.Foreign = !wanted && !j.isBeingRemoved(u)
		j.fail(f)
	}
}

// unitsThatHoldUp lists the units that must run hooks before something can go.
func (j *judge) unitsThatHoldUp(o object.Object) []*model.Unit {
	applications := map[string]bool{}
	switch o.Kind {
	case object.KindUnit:
		return j.withSubordinates(j.snapshot.Unit(o.Name))
	case object.KindRelation:
		applications[o.Ends[0].Application], applications[o.Ends[1].Application] = true, true
	case object.KindApplication, object.KindSaas:
		applications[o.Name] = true
		for _, r := range j.snapshot.Relations {
			if r.ID().Joins(o.Name) {
				applications[r.Ends[0].Application], applications[r.Ends[1].Application] = true, true
			}
		}
	}
	var units []*model.Unit
	for name := range natural.All(applications) {
		if app := j.snapshot.Applications[name]; app != nil {
			units = append(units, app.Units...)
		}
	}
	return units
}

func (j *judge) withSubordinates(principal *model.Unit) []*model.Unit {
	units := []*model.Unit{principal}
	for _, app := range natural.All(j.snapshot.Applications) {
		if !app.Subordinate {
			continue
		}
		for _, u := range app.Units {
			if u.Principal == principal.Name {
				units = append(units, u)
			}
		}
	}
	return units
}

// isBeingRemoved reports whether a unit goes with what the goal removes.
func (j *judge) isBeingRemoved(u *model.Unit) bool {
	removed := func(unit string) bool {
		return slices.Contains(j.goal.Removed, object.Unit(unit)) || slices.Contains(j.goal.Removed, object.Application(model.ApplicationOf(unit)))
	}
	emptied := slices.Contains(j.goal.Empty, u.Machine) || slices.Contains(j.goal.Empty, model.HostOf(u.Machine))
	return emptied || removed(u.Name) || (u.Principal != "" && removed(u.Principal))
}
