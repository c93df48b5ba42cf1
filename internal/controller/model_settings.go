package controller

import (
	"context"
	"fmt"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/juju/modelconfig"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

func (r Reader) config(ctx context.Context) (map[string]model.Option, error) {
	values, err := r.api().ModelConfig(ctx)
	if err != nil {
		return nil, fmt.Errorf("cannot read the model's config: %w", err)
	}
	config := map[string]model.Option{}
	for key, value := range values {
		config[key] = model.Option{Value: value.Text, Type: value.Type, Set: value.Source == "model"}
	}
	if stated := config[modelconfig.DefaultBase].Value; stated != "" {
		if _, err := base.ParseBaseFromString(stated); err != nil {
			return nil, fmt.Errorf("cannot read the model's default-base: %w", err)
		}
	}
	return config, nil
}

// RetriesHooks reports whether the model's agents retry a failed hook by themselves.
func (r Reader) RetriesHooks(ctx context.Context) (bool, error) {
	config, err := r.config(ctx)
	return config[modelconfig.RetryHooks].Value != "false", err
}

func (r Reader) constraints(ctx context.Context) (constraints.Value, error) {
	value, err := r.api().ModelConstraints(ctx)
	if err != nil {
		return constraints.Value{}, fmt.Errorf("cannot read the model's constraints: %w", err)
	}
	return value, nil
}

func (w Writer) configureModel(ctx context.Context, a plan.ConfigureModel) error {
	return w.api().SetModelConfig(ctx, plan.Wanted(a.Config))
}

func (w Writer) constrainModel(ctx context.Context, a plan.ConstrainModel) error {
	return w.api().SetModelConstraints(ctx, a.New)
}

func (w Writer) createPool(ctx context.Context, a plan.CreatePool) error {
	return w.api().CreatePool(ctx, a.Name, a.Provider, plan.Wanted(a.Attributes))
}

func (w Writer) updatePool(ctx context.Context, a plan.UpdatePool) error {
	return w.api().UpdatePool(ctx, a.Name, a.Provider, plan.Wanted(slices.Concat(a.Attributes, a.Kept)))
}
