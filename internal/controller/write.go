package controller

import (
	"context"
	"fmt"

	"github.com/juju/juju/api/client/annotations"
	"github.com/juju/juju/api/client/application"
	coremodel "github.com/juju/juju/core/model"
	"github.com/juju/juju/rpc/params"
	"github.com/juju-bundler/juju-bundler/internal/juju/names"

	"github.com/juju-bundler/juju-bundler/internal/apply"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// performers holds the call for each kind of change that needs nothing from an earlier one.
var performers = map[plan.Kind]performer{
	plan.KindConfigure: performedBy(Writer.configure),
	plan.KindConstrain: performedBy(Writer.constrain),
	plan.KindBind:      performedBy(Writer.bind),
	plan.KindExpose:    performedBy(Writer.expose),
	plan.KindScale:     performedBy(Writer.scale),
	plan.KindRelate:    performedBy(Writer.relate),
	plan.KindOffer:     performedBy(Writer.offer),
	plan.KindGrant:     performedBy(Writer.grant),
	plan.KindConsume:   performedBy(Writer.consume),
	plan.KindRemove:    performedBy(Writer.remove),

	plan.KindUpdateSecret: performedBy(Writer.updateSecret),
	plan.KindGrantSecret:  performedBy(Writer.grantSecret),
}

type performer func(Writer, context.Context, plan.Action) error

func performedBy[A plan.Action](method func(Writer, context.Context, A) error) performer {
	return func(w Writer, ctx context.Context, action plan.Action) error { return method(w, ctx, action.(A)) }
}

// Perform implements apply.Target.
func (w Writer) Perform(ctx context.Context, action plan.Action) error {
	perform := performers[action.Kind()]
	if perform == nil {
		return fmt.Errorf("cannot perform a change of kind %s by itself", action.Kind())
	}
	return w.classify(perform(w, ctx, action))
}

func (w Writer) configure(ctx context.Context, a plan.Configure) error {
	apps := application.NewClient(w.conn(ctx))
	if len(a.Options) > 0 {
		if err := apps.SetConfig(coremodel.GenerationMaster, a.Application, "", plan.Wanted(a.Options)); err != nil {
			return err
		}
	}
	if len(a.Reset) == 0 {
		return nil
	}
	return apps.UnsetApplicationConfig(coremodel.GenerationMaster, a.Application, natural.Keys(plan.Wanted(a.Reset)))
}

func (w Writer) constrain(ctx context.Context, a plan.Constrain) error {
	return application.NewClient(w.conn(ctx)).SetConstraints(a.Application, a.New)
}

func (w Writer) bind(ctx context.Context, a plan.Bind) error {
	return application.NewClient(w.conn(ctx)).MergeBindings(params.ApplicationMergeBindingsArgs{Args: []params.ApplicationMergeBindings{{
		ApplicationTag: names.NewApplicationTag(a.Application).String(), Bindings: plan.Wanted(a.Bindings),
	}}})
}

func (w Writer) expose(ctx context.Context, a plan.Expose) error {
	endpoints := map[string]params.ExposedEndpoint{}
	for name, e := range a.Endpoints {
		endpoints[name] = params.ExposedEndpoint{ExposeToSpaces: e.Spaces, ExposeToCIDRs: e.CIDRs}
	}
	apps := application.NewClient(w.conn(ctx))
	var err error
	if len(endpoints) == 0 {
		err = apps.Unexpose(a.Application, nil)
	} else {
		err = apps.Expose(a.Application, endpoints)
	}
	if means(err, exposeConflict) {
		return classed{err, model.ErrTransient}
	}
	return err
}

func (w Writer) scale(ctx context.Context, a plan.Scale) error {
	_, err := application.NewClient(w.conn(ctx)).ScaleApplication(application.ScaleApplicationParams{ApplicationName: a.Application, Scale: a.New})
	return err
}

func (w Writer) relate(ctx context.Context, a plan.Relate) error {
	ends := a.Relation.Ends
	_, err := application.NewClient(w.conn(ctx)).AddRelation([]string{ends[0].String(), ends[1].String()}, nil)
	if means(err, alreadyExists) && !means(err, stillDying) {
		return nil
	}
	return err
}

// Annotate implements apply.Target.
func (w Writer) Annotate(ctx context.Context, entity apply.Entity, values map[string]string) error {
	var tag names.Tag = names.NewModelTag(w.UUID)
	if entity.Machine != "" {
		tag = names.NewMachineTag(entity.Machine)
	} else if entity.Application != "" {
		tag = names.NewApplicationTag(entity.Application)
	}
	return w.annotate(w.conn(ctx), tag, values)
}

// SetLeases writes lease annotations. It takes none of the slots for calls in
// flight, so that a slow call cannot keep a lease from being renewed.
func (w Writer) SetLeases(ctx context.Context, values map[string]string) error {
	unbounded := *w.model
	unbounded.slots = make(chan struct{}, 1)
	return w.annotate(unbounded.caller(ctx), names.NewModelTag(w.UUID), values)
}

func (w Writer) annotate(conn caller, tag names.Tag, values map[string]string) error {
	results, err := annotations.NewClient(conn).Set(map[string]map[string]string{tag.String(): values})
	if err == nil {
		err = firstError(results, resultError)
	}
	return w.classify(err)
}

// Deploy implements apply.Target.
func (w Writer) Deploy(ctx context.Context, a plan.Deploy, resources map[string]string) error {
	origin := originOf(a.Charm.Ref, a.Charm.Base)
	options, floats, err := deployOptions(a)
	if err != nil {
		return err
	}
	err = application.NewClient(w.conn(ctx)).Deploy(application.DeployArgs{
		ApplicationName: a.Application, CharmID: application.CharmID{URL: a.Charm.Ref.URL, Origin: origin}, CharmOrigin: origin,
		NumUnits: a.Scale, Config: options, ConfigYAML: floats, Cons: a.Constraints,
		Storage: a.Storage, Devices: a.Devices, EndpointBindings: a.Bindings, Resources: resources, Force: a.Force,
	})
	return w.classify(err)
}

// Refresh implements apply.Target.
func (w Writer) Refresh(ctx context.Context, a plan.Refresh, resources map[string]string) error {
	apps, origin := application.NewClient(w.conn(ctx)), originOf(a.Charm.Ref, a.Charm.Base)
	if a.Charm.Ref.URL == a.Old.URL {
		// The same charm keeps its identity in the store.
		_, live, err := apps.GetCharmURLOrigin(coremodel.GenerationMaster, a.Application)
		if err != nil {
			return w.classify(err)
		}
		origin.ID, origin.Hash = live.ID, live.Hash
	}
	floats, err := w.floatsAtRisk(ctx, a.Application)
	if err != nil {
		return err
	}
	err = apps.SetCharm(coremodel.GenerationMaster, application.SetCharmConfig{
		ApplicationName: a.Application, CharmID: application.CharmID{URL: a.Charm.Ref.URL, Origin: origin},
		ResourceIDs: resources, StorageConstraints: a.Storage, Force: a.Force,
		// Juju 4 changes a base only by force. The plan has checked that the charm has the new one.
		ForceBase: a.Force || !a.OldBase.Empty(),
	})
	if err != nil {
		return w.classify(err)
	}
	return w.restoreFloats(ctx, a.Application, floats)
}

// RetryHook has a unit in error run its failed hook again.
func (w Writer) RetryHook(ctx context.Context, unit string) error {
	err := application.NewClient(w.conn(ctx)).ResolveUnitErrors([]string{unit}, false, true)
	if means(err, alreadyResolved) {
		// Juju's own retry came first.
		return nil
	}
	return w.classify(err)
}
