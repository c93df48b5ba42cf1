package controller

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/juju/juju/api/client/annotations"
	"github.com/juju/juju/api/client/application"
	"github.com/juju/juju/api/client/machinemanager"
	coremodel "github.com/juju/juju/core/model"
	"github.com/juju/juju/rpc/params"
	"github.com/juju/names/v5"

	"github.com/juju-bundler/juju-bundler/internal/apply"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// Perform implements apply.Target.
func (c *Client) Perform(ctx context.Context, action plan.Action) error {
	apps := application.NewClient(c.conn(ctx))
	var err error
	switch a := action.(type) {
	case plan.Configure:
		err = apps.SetConfig(coremodel.GenerationMaster, a.Application, "", plan.Wanted(a.Options))
	case plan.Constrain:
		err = apps.SetConstraints(a.Application, a.New)
	case plan.Bind:
		err = apps.MergeBindings(params.ApplicationMergeBindingsArgs{Args: []params.ApplicationMergeBindings{{
			ApplicationTag: names.NewApplicationTag(a.Application).String(), Bindings: plan.Wanted(a.Bindings),
		}}})
	case plan.Expose:
		// This is how it words a write conflict.
		return c.classify(expose(apps, a), "not alive")
	case plan.Scale:
		_, err = apps.ScaleApplication(application.ScaleApplicationParams{ApplicationName: a.Application, Scale: a.New})
	case plan.Relate:
		_, err = apps.AddRelation([]string{a.Ends[0].String(), a.Ends[1].String()}, nil)
		if params.IsCodeAlreadyExists(err) && !mentions(err.Error(), "is dying") {
			return nil
		}
	case plan.Offer:
		err = c.offer(ctx, a)
	case plan.Grant:
		err = c.grant(ctx, a)
	case plan.Consume:
		err = c.consume(ctx, a)
	case plan.Remove:
		err = c.remove(ctx, apps, a)
	default:
		err = fmt.Errorf("cannot perform a change of kind %s by itself", action.Kind())
	}
	return c.classify(err)
}

func expose(apps *application.Client, a plan.Expose) error {
	if len(a.Endpoints) == 0 {
		return apps.Unexpose(a.Application, nil)
	}
	endpoints := map[string]params.ExposedEndpoint{}
	for name, e := range a.Endpoints {
		endpoints[name] = params.ExposedEndpoint{ExposeToSpaces: e.Spaces, ExposeToCIDRs: e.CIDRs}
	}
	return apps.Expose(a.Application, endpoints)
}

func (c *Client) remove(ctx context.Context, apps *application.Client, a plan.Remove) error {
	switch a.What {
	case plan.Units:
		results, err := apps.DestroyUnits(application.DestroyUnitsParams{Units: a.Names, DestroyStorage: a.DestroyStorage, Force: a.Force})
		return removalError(results, err, func(r params.DestroyUnitResult) *params.Error { return r.Error })
	case plan.Applications:
		results, err := apps.DestroyApplications(application.DestroyApplicationsParams{Applications: a.Names, DestroyStorage: a.DestroyStorage, Force: a.Force})
		return removalError(results, err, func(r params.DestroyApplicationResult) *params.Error { return r.Error })
	case plan.Saas:
		results, err := apps.DestroyConsumedApplication(application.DestroyConsumedApplicationParams{SaasNames: a.Names, Force: a.Force})
		return removalError(results, err, resultError)
	case plan.Machines:
		// Never forced: that would take whatever has come to the machine since.
		results, err := machinemanager.NewClient(c.conn(ctx)).DestroyMachinesWithParams(false, false, false, nil, a.Names...)
		return removalError(results, err, func(r params.DestroyMachineResult) *params.Error { return r.Error })
	case plan.Relations:
		if err := apps.DestroyRelation(&a.Force, nil, strings.Fields(a.Names[0])...); !params.IsCodeNotFound(err) {
			return err
		}
		return nil
	}
	return c.removeOffers(ctx, a)
}

// removalError does not count it a failure that something has gone already.
func removalError[T any](results []T, err error, errorOf func(T) *params.Error) error {
	if err != nil {
		return err
	}
	return firstError(slices.DeleteFunc(results, func(r T) bool {
		err := errorOf(r)
		return err != nil && (params.IsCodeNotFound(err) || mentions(err.Message, "does not exist"))
	}), errorOf)
}

// Annotate implements apply.Target.
func (c *Client) Annotate(ctx context.Context, entity apply.Entity, values map[string]string) error {
	var tag names.Tag = names.NewModelTag(c.UUID)
	if entity.Machine != "" {
		tag = names.NewMachineTag(entity.Machine)
	} else if entity.Application != "" {
		tag = names.NewApplicationTag(entity.Application)
	}
	results, err := annotations.NewClient(c.conn(ctx)).Set(map[string]map[string]string{tag.String(): values})
	if err == nil {
		err = firstError(results, resultError)
	}
	return c.classify(err)
}

// Deploy implements apply.Target.
func (c *Client) Deploy(ctx context.Context, a plan.Deploy, resources map[string]string) error {
	origin := originOf(a.Charm)
	err := application.NewClient(c.conn(ctx)).Deploy(application.DeployArgs{
		ApplicationName: a.Application, CharmID: application.CharmID{URL: a.Charm.URL, Origin: origin}, CharmOrigin: origin,
		NumUnits: a.Scale, Config: plan.Wanted(a.Options), Cons: a.Constraints,
		Storage: a.Storage, Devices: a.Devices, EndpointBindings: a.Bindings, Resources: resources, Force: a.Force,
	})
	if err != nil && mentions(err.Error(), "already exists") {
		// A call whose reply was lost has landed since the model was read.
		return classed{err, model.ErrStale}
	}
	return c.classify(err)
}

// Refresh implements apply.Target.
func (c *Client) Refresh(ctx context.Context, a plan.Refresh, resources map[string]string) error {
	apps, origin := application.NewClient(c.conn(ctx)), originOf(a.Charm)
	if a.Charm.URL == a.Old.URL {
		// The same charm keeps its identity in the store.
		_, live, err := apps.GetCharmURLOrigin(coremodel.GenerationMaster, a.Application)
		if err != nil {
			return c.classify(err)
		}
		origin.ID, origin.Hash = live.ID, live.Hash
	}
	return c.classify(apps.SetCharm(coremodel.GenerationMaster, application.SetCharmConfig{
		ApplicationName: a.Application, CharmID: application.CharmID{URL: a.Charm.URL, Origin: origin},
		ResourceIDs: resources, StorageConstraints: a.Storage, Force: a.Force, ForceBase: a.Force,
	}))
}

// RetryHook has a unit in error run its failed hook again.
func (c *Client) RetryHook(ctx context.Context, unit string) error {
	err := application.NewClient(c.conn(ctx)).ResolveUnitErrors([]string{unit}, false, true)
	if err != nil && mentions(err.Error(), "already resolved", "not in an error state") {
		// Juju's own retry came first.
		return nil
	}
	return c.classify(err)
}
