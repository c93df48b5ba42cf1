package api

import (
	"context"
	"fmt"

	"gopkg.in/yaml.v3"

	"github.com/juju-bundler/juju-bundler/internal/juju/names"
)

// This file holds the two calls that show a model's relations to its consumers, which
// status leaves out. Both replies are full of passwords, and those are never decoded.

// CrossModelEndpoints returns the end that a unit's application has of each relation
// to another model, whether it consumes or is consumed.
func (c Client) CrossModelEndpoints(ctx context.Context, unit string) ([]string, error) {
	info, err := one[struct {
		outcome
		Result struct {
			Relations []struct {
				Endpoint   string `json:"endpoint"`
				CrossModel bool   `json:"cross-model"`
			} `json:"relation-data"`
		} `json:"result"`
	}](ctx, c, "Application.UnitsInfo", tagged(names.UnitTag, unit))
	var endpoints []string
	for _, relation := range info.Result.Relations {
		if relation.CrossModel {
			endpoints = append(endpoints, relation.Endpoint)
		}
	}
	return endpoints, err
}

// ExportedRelations returns every relation of the model, with each end written as
// "application:endpoint". Juju 4 has no such call.
func (c Client) ExportedRelations(ctx context.Context) ([][2]string, error) {
	const call = "Bundle.ExportBundle"
	var reply struct {
		outcome
		Bundle string `json:"result"`
	}
	if err := c.call(ctx, call, struct{}{}, &reply); err != nil {
		return nil, err
	}
	if err := reply.errorIn(call); err != nil {
		return nil, err
	}
	var bundle struct{ Relations [][2]string }
	if err := yaml.Unmarshal([]byte(reply.Bundle), &bundle); err != nil {
		return nil, fmt.Errorf("cannot read the model's export: %w", err)
	}
	return bundle.Relations, nil
}
