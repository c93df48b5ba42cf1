package api

import (
	"context"

	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
)

// ConfigValue is that of one key of a model's config.
type ConfigValue struct {
	Text string
	// Type is "boolean", "int", "pairs" or "string".
	Type string
	// Source is "model", unless the value equals a default that the model would inherit.
	Source string
}

// ModelConfig returns the model's config, by key.
func (c Client) ModelConfig(ctx context.Context) (map[string]ConfigValue, error) {
	const call = "ModelConfig.ModelGet"
	type listed struct {
		Value  any    `json:"value"`
		Source string `json:"source"`
	}
	var reply struct {
		Config map[string]listed `json:"config"`
	}
	if err := c.call(ctx, call, nil, &reply); err != nil {
		return nil, err
	}
	config := convertValues(reply.Config, func(l listed) ConfigValue {
		return ConfigValue{Text: textOf(l.Value), Type: typeOf(l.Value), Source: l.Source}
	})
	if config["type"].Text == "" {
		return nil, unreadable(call, "it does not give the type of the cloud")
	}
	return config, nil
}

func typeOf(value any) string {
	switch value.(type) {
	case bool:
		return "boolean"
	case float64:
		return "int"
	case map[string]any:
		return "pairs"
	}
	return "string"
}

// SetModelConfig merges values into the model's config: all of them, or none. Juju reads
// text as the type of its key.
func (c Client) SetModelConfig(ctx context.Context, values map[string]string) error {
	return c.call(ctx, "ModelConfig.ModelSet", map[string]map[string]string{"config": values}, nil)
}

// SetModelConstraints replaces the model's constraints.
func (c Client) SetModelConstraints(ctx context.Context, value constraints.Value) error {
	return c.call(ctx, "ModelConfig.SetModelConstraints", constraintsOf{Constraints: value}, nil)
}

// ModelConstraints returns the constraints that apply where no other does.
func (c Client) ModelConstraints(ctx context.Context) (constraints.Value, error) {
	var reply struct {
		Constraints constraints.Value `json:"constraints"`
	}
	err := c.call(ctx, "ModelConfig.GetModelConstraints", nil, &reply)
	return reply.Constraints, err
}

// Spaces returns the names of the model's spaces.
func (c Client) Spaces(ctx context.Context) ([]string, error) {
	type space struct {
		Name string `json:"name"`
	}
	var reply struct {
		Results []space `json:"results"`
	}
	err := c.call(ctx, "Spaces.ListSpaces", nil, &reply)
	return convert(reply.Results, func(s space) string { return s.Name }), err
}

// Zones returns the names of the cloud's availability zones.
func (c Client) Zones(ctx context.Context) ([]string, error) {
	type zone struct {
		Name string `json:"name"`
	}
	var reply struct {
		Results []zone `json:"results"`
	}
	err := c.call(ctx, "Subnets.AllZones", nil, &reply)
	return convert(reply.Results, func(z zone) string { return z.Name }), err
}

// The types of Block that concern a deploy.
const (
	BlockChange = "BlockChange"
	BlockRemove = "BlockRemove"
)

// Block is a set of commands that has been disabled.
type Block struct {
	Type    string `json:"type"`
	Message string `json:"message"`
}

// Blocks lists what juju disable-command has turned off.
func (c Client) Blocks(ctx context.Context) ([]Block, error) {
	const call = "Block.List"
	type listed struct {
		outcome
		Block Block `json:"result"`
	}
	var reply struct {
		Results []listed `json:"results"`
	}
	if err := c.call(ctx, call, nil, &reply); err != nil {
		return nil, err
	}
	return convert(reply.Results, func(l listed) Block { return l.Block }), firstError(call, reply.Results)
}

// Annotations are those of one entity, or the reason that they cannot be had.
type Annotations struct {
	Values map[string]string
	Err    error
}

// Annotations returns those of each entity, in order.
func (c Client) Annotations(ctx context.Context, tags []string) ([]Annotations, error) {
	const call = "Annotations.Get"
	type annotated struct {
		Values map[string]string `json:"annotations"`
		// The error is one level deeper than in any other result.
		Outcome outcome `json:"error"`
	}
	results, err := each[annotated](ctx, c, call, entities{convert(tags, func(tag string) entity { return entity{tag} })}, len(tags))
	return convert(results, func(a annotated) Annotations { return Annotations{a.Values, a.Outcome.errorIn(call)} }), err
}

// AnnotationsOf returns those of one entity.
func (c Client) AnnotationsOf(ctx context.Context, tag string) (map[string]string, error) {
	results, err := c.Annotations(ctx, []string{tag})
	if err != nil {
		return nil, err
	}
	return results[0].Values, results[0].Err
}

// Annotate merges values into an entity's annotations, but see MayReplaceAnnotations.
// An empty one deletes its key.
func (c Client) Annotate(ctx context.Context, tag string, values map[string]string) error {
	const call = "Annotations.Set"
	type annotated struct {
		Tag    string            `json:"entity"`
		Values map[string]string `json:"annotations"`
	}
	// Unlike any other bulk call, this one lists only its failures.
	var reply struct {
		Failures []outcome `json:"results"`
	}
	if err := c.call(ctx, call, list("annotations", annotated{tag, values}), &reply); err != nil {
		return err
	}
	return firstError(call, reply.Failures)
}
