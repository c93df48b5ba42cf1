package api

import (
	"context"

	"github.com/juju-bundler/juju-bundler/internal/juju/names"
)

// CrossModelEndpoints returns the end that a unit's application has of each relation
// to another model, whether it consumes or is consumed. Status leaves out the latter.
// The reply is full of passwords, and those are never decoded.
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
