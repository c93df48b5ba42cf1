package controller

import (
	"context"
	"fmt"
	"slices"

	"github.com/juju/juju/api/client/application"
	"github.com/juju/juju/api/client/machinemanager"
	"github.com/juju/juju/rpc/params"

	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

func (w Writer) remove(ctx context.Context, a plan.Remove) error {
	apps := application.NewClient(w.conn(ctx))
	switch a.What {
	case object.KindUnit:
		results, err := apps.DestroyUnits(application.DestroyUnitsParams{Units: a.Names(), DestroyStorage: a.DestroyStorage, Force: a.Force})
		return removalError(results, err, func(r params.DestroyUnitResult) *params.Error { return r.Error })
	case object.KindApplication:
		if err := w.removeSaasRelations(ctx, a); err != nil {
			return err
		}
		results, err := apps.DestroyApplications(application.DestroyApplicationsParams{Applications: a.Names(), DestroyStorage: a.DestroyStorage, Force: a.Force})
		return removalError(results, err, func(r params.DestroyApplicationResult) *params.Error { return r.Error })
	case object.KindSaas:
		results, err := apps.DestroyConsumedApplication(application.DestroyConsumedApplicationParams{SaasNames: a.Names(), Force: a.Force})
		return removalError(results, err, resultError)
	case object.KindMachine:
		// Never forced: that would take whatever has come to the machine since.
		results, err := machinemanager.NewClient(w.conn(ctx)).DestroyMachinesWithParams(false, false, false, nil, a.Names()...)
		return removalError(results, err, func(r params.DestroyMachineResult) *params.Error { return r.Error })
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
	err := application.NewClient(w.conn(ctx)).DestroyRelation(&force, nil, one.String(), other.String())
	if means(err, gone) {
		return nil
	}
	return err
}

// removeSaasRelations removes those of applications that are about to go. If
// Juju 4 is left to do that, it never finishes, and the applications stay dying.
func (w Writer) removeSaasRelations(ctx context.Context, a plan.Remove) error {
	if !isJuju4(w.model.conn) {
		return nil
	}
	s, err := w.reader().Status(ctx)
	if err != nil {
		return err
	}
	isGoing := func(end model.Endpoint) bool { return slices.Contains(a.Names(), end.Application) }
	isSaas := func(end model.Endpoint) bool { return s.Saas[end.Application] != nil }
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

// removalError does not count it a failure that something has gone already.
func removalError[T any](results []T, err error, errorOf func(T) *params.Error) error {
	if err != nil {
		return err
	}
	return firstError(slices.DeleteFunc(results, func(r T) bool {
		err := errorOf(r)
		return err != nil && means(err, gone)
	}), errorOf)
}
