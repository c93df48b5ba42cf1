package controller

import (
	"context"
	"fmt"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/juju/api"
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

	plan.KindUpdateStorage: performedBy(Writer.updateStorage),
	plan.KindUpdateSecret:  performedBy(Writer.updateSecret),
	plan.KindGrantSecret:   performedBy(Writer.grantSecret),
	plan.KindRevokeSecret:  performedBy(Writer.revokeSecret),

	plan.KindConfigureModel: performedBy(Writer.configureModel),
	plan.KindConstrainModel: performedBy(Writer.constrainModel),
	plan.KindCreatePool:     performedBy(Writer.createPool),
	plan.KindUpdatePool:     performedBy(Writer.updatePool),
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
	if len(a.Options) > 0 {
		if err := w.api().SetOptions(ctx, a.Application, plan.Wanted(a.Options)); err != nil {
			return err
		}
	}
	if len(a.Reset) == 0 {
		return nil
	}
	return w.api().ResetOptions(ctx, a.Application, natural.Keys(plan.Wanted(a.Reset)))
}

func (w Writer) constrain(ctx context.Context, a plan.Constrain) error {
	return w.api().SetConstraints(ctx, a.Application, a.New)
}

func (w Writer) bind(ctx context.Context, a plan.Bind) error {
	return w.api().MergeBindings(ctx, a.Application, plan.Wanted(slices.Concat(a.Bindings, a.Kept)))
}

func (w Writer) expose(ctx context.Context, a plan.Expose) error {
	if len(a.Endpoints) == 0 {
		return w.api().Unexpose(ctx, a.Application)
	}
	endpoints := map[string]api.Exposure{}
	for name, e := range a.Endpoints {
		endpoints[name] = api.Exposure{Spaces: e.Spaces, CIDRs: e.CIDRs}
	}
	return w.api().Expose(ctx, a.Application, endpoints)
}

func (w Writer) scale(ctx context.Context, a plan.Scale) error {
	return w.api().Scale(ctx, a.Application, a.New)
}

func (w Writer) relate(ctx context.Context, a plan.Relate) error {
	ends := a.Relation.Ends
	err := w.api().AddRelation(ctx, ends[0].String(), ends[1].String())
	if means(err, alreadyExists) && !means(err, stillDying) {
		return nil
	}
	return err
}

// Deploy implements apply.Target.
func (w Writer) Deploy(ctx context.Context, a plan.Deploy, resources map[string]string) error {
	options, document, err := deployOptions(a, w.server().IsJuju4())
	if err != nil {
		return err
	}
	return w.classify(w.api().Deploy(ctx, api.Deployment{
		Application: a.Application, CharmURL: a.Charm.Ref.URL, Origin: originOf(a.Charm.Ref, a.Charm.Base),
		NumUnits: a.Scale, Config: options, ConfigYAML: document, Constraints: a.Constraints,
		Storage: a.Storage, Devices: a.Devices, Bindings: a.Bindings, Resources: resources, Force: a.Force,
	}))
}

// Refresh implements apply.Target.
func (w Writer) Refresh(ctx context.Context, a plan.Refresh, resources map[string]string) error {
	origin := originOf(a.Charm.Ref, a.Charm.Base)
	if a.Charm.Ref.URL == a.Old.URL {
		// The same charm keeps its identity in the store.
		live, err := w.api().CharmOrigin(ctx, a.Application)
		if err != nil {
			return w.classify(err)
		}
		origin.ID, origin.Hash = live.ID, live.Hash
	}
	return w.classify(w.api().SetCharm(ctx, api.Refresh{
		Application: a.Application, CharmURL: a.Charm.Ref.URL, Origin: origin,
		Resources: resources, Storage: a.Storage, Force: a.Force,
		// Juju 4 changes a base only by force. The plan has checked that the charm has the new one.
		ForceBase: a.Force || !a.OldBase.Empty(),
	}))
}

// RetryHook has a unit in error run its failed hook again.
func (w Writer) RetryHook(ctx context.Context, unit string) error {
	err := w.api().RetryHook(ctx, unit)
	if means(err, alreadyResolved) {
		// Juju's own retry came first.
		return nil
	}
	return w.classify(err)
}
