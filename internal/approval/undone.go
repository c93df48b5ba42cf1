package approval

import (
	"slices"
	"strconv"

	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// Undone returns the effects that have dropped out of a later plan, though the model
// does not show them. A plan never goes back a revision, moves a unit, or removes what
// the record has lost, so a change by hand can have that result.
func Undone(missing []Effect, later *plan.Plan, now *model.Snapshot, deployment string) []Effect {
	_, onRecord := now.Record.Deployments[deployment]
	var undone []Effect
	for _, e := range missing {
		var isUndone bool
		switch e.Verb {
		case Set:
			e, isUndone = withOtherRevision(e, later)
		case AddUnit:
			isUndone = e.Place.Machine != "" && !hasUnitAt(now, e.Object.Name, e.Place)
		case Revoke:
			secret := now.Secrets.Find(e.Object.Name)
			isUndone = secret != nil && slices.Contains(secret.Granted, e.Name)
		case Remove, RemoveByForce:
			// Status does not tell that a relation is dying, so only a lost record shows that it was not removed.
			isUndone = stays(now, e.Object) && (e.Object.Kind != object.KindRelation || !onRecord)
		}
		if isUndone {
			undone = append(undone, e)
		}
	}
	return undone
}

// withOtherRevision reports whether a later plan keeps another revision of an effect's
// charm or resource. It returns the effect with the kept one in Was or WasCharm.
func withOtherRevision(e Effect, later *plan.Plan) (Effect, bool) {
	kept, fromStore := later.Revisions[e.Object.Name]
	if e.Aspect == plan.AspectCharm && fromStore {
		e.WasCharm = Charm{Name: e.Charm.Name, Channel: kept.Channel, Revision: kept.Revision}
		return e, kept.Revision != e.Charm.Revision
	}
	if revision, has := kept.Resources[e.Name]; e.Aspect == plan.AspectResource && has {
		e.Was = sensitive.Plain(strconv.Itoa(revision))
		return e, e.Was != e.Value
	}
	return e, false
}

func hasUnitAt(s *model.Snapshot, application string, at Place) bool {
	app := s.Applications[application]
	return app != nil && slices.ContainsFunc(app.Units, func(u *model.Unit) bool {
		if at.NewContainer != "" {
			return model.HostOf(u.Machine) == at.Machine && model.ContainerOf(u.Machine) == at.NewContainer
		}
		return u.Machine == at.Machine
	})
}

// stays reports whether something is in the model, and is not on its way out.
func stays(s *model.Snapshot, o object.Object) bool {
	switch o.Kind {
	case object.KindApplication:
		return s.Applications[o.Name] != nil && !s.Applications[o.Name].Dying
	case object.KindUnit:
		return s.Unit(o.Name) != nil && !s.Unit(o.Name).Dying && stays(s, object.Application(model.ApplicationOf(o.Name)))
	case object.KindMachine:
		return s.Machines[o.Name] != nil && !s.Machines[o.Name].Dying
	case object.KindSaas:
		return s.Saas[o.Name] != nil && !s.Saas[o.Name].Dying
	case object.KindOffer:
		return s.Offers[o.Name] != nil
	case object.KindSecret:
		return s.Secrets.Named(o.Name) != nil
	case object.KindRelation:
		endStays := func(end object.Endpoint) bool {
			return stays(s, object.Application(end.Application)) || stays(s, object.Saas(end.Application))
		}
		return endStays(o.Ends[0]) && endStays(o.Ends[1]) && slices.ContainsFunc(s.Relations, func(r model.Relation) bool { return r.ID() == o.Ends })
	}
	return false
}
