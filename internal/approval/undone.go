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
		kept, fromStore := later.Revisions[e.Object.Name]
		revision, hasResource := kept.Resources[e.Name]
		switch {
		case e.Aspect == plan.AspectCharm && fromStore && e.Charm.Revision != kept.Revision:
			e.WasCharm = Charm{Name: e.Charm.Name, Channel: kept.Channel, Revision: kept.Revision}
		case e.Aspect == plan.AspectResource && hasResource && e.Value.String() != strconv.Itoa(revision):
			e.Was = sensitive.Plain(strconv.Itoa(revision))
		case e.Verb == AddUnit && e.Place.Machine != "" && !hasUnitAt(now, e.Object.Name, e.Place):
		case e.Object.Kind == object.KindRelation && onRecord:
			// Status does not tell that a relation is dying, so only a lost record shows that it was not removed.
			continue
		case (e.Verb == Remove || e.Verb == RemoveByForce) && stays(now, e.Object):
		default:
			continue
		}
		undone = append(undone, e)
	}
	return undone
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
