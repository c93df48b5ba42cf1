package controller

import (
	"context"
	"fmt"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/juju/api"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

func (w Writer) remove(ctx context.Context, a plan.Remove) error {
	how := api.Removal{DestroyStorage: a.DestroyStorage, Force: a.Force}
	switch a.What {
	case object.KindUnit:
		return removalError(w.api().DestroyUnits(ctx, a.Names(), how))
	case object.KindApplication:
		if err := w.removeSaasRelations(ctx, a); err != nil {
			return err
		}
		return removalError(w.api().DestroyApplications(ctx, a.Names(), how))
	case object.KindSaas:
		return removalError(w.api().DestroySaas(ctx, a.Names(), a.Force))
	case object.KindMachine:
		return removalError(w.api().DestroyMachines(ctx, a.Names(), a.Force))
	case object.KindRelation:
		ends := a.Objects[0].Ends
		return w.removeRelation(ctx, ends[0], ends[1], a.Force)
	case object.KindOffer:
		return w.removeOffers(ctx, a)
	case object.KindSecret:
		return w.removeSecrets(ctx, a)
	}
	return fmt.Errorf("cannot remove a %s", a.What)
}

func (w Writer) removeRelation(ctx context.Context, one, other fmt.Stringer, force bool) error {
	err := w.api().DestroyRelation(ctx, one.String(), other.String(), force)
	if means(err, gone) {
		return nil
	}
	return err
}

// removeSaasRelations removes those of applications that are about to go. If
// Juju 4 is left to do that, it never finishes, and the applications stay dying.
func (w Writer) removeSaasRelations(ctx context.Context, a plan.Remove) error {
	if !w.server().IsJuju4() {
		return nil
	}
	s, err := w.reader().Status(ctx)
	if err != nil {
		return err
	}
	isGoing := func(end object.Endpoint) bool { return slices.Contains(a.Names(), end.Application) }
	isSaas := func(end object.Endpoint) bool { return s.Saas[end.Application] != nil }
	for _, relation := range s.Relations {
		if !slices.ContainsFunc(relation.Ends[:], isGoing) || !slices.ContainsFunc(relation.Ends[:], isSaas) {
			continue
		}
		if err := w.removeRelation(ctx, relation.Ends[0], relation.Ends[1], a.Force); err != nil {
			return err
		}
	}
	return nil
}

// removalError returns the first failure of a bulk removal. It is none that
// something has gone already.
func removalError(refusals []error, err error) error {
	for _, refusal := range refusals {
		if refusal != nil && !means(refusal, gone) {
			return refusal
		}
	}
	return err
}
