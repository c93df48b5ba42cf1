package api

import (
	"context"

	"github.com/juju-bundler/juju-bundler/internal/juju/names"
)

// UnitRelation is a relation of a unit's application.
type UnitRelation struct {
	ID int `json:"relation-id"`
	// Endpoint is that application's own end.
	Endpoint string `json:"endpoint"`
	// CrossModel may never be set by Juju 4.
	CrossModel bool `json:"cross-model"`
}

// UnitRelations lists them all, even those to consumers in other models, which status
// leaves out. The reply is full of passwords, and those are never decoded.
func (c Client) UnitRelations(ctx context.Context, unit string) ([]UnitRelation, error) {
	info, err := one[struct {
		outcome
		Result struct {
			Relations []UnitRelation `json:"relation-data"`
		} `json:"result"`
	}](ctx, c, "Application.UnitsInfo", tagged(names.UnitTag, unit))
	return info.Result.Relations, err
}
