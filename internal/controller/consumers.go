package controller

import (
	"cmp"
	"context"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/juju/api"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// consumers lists the relations of other models to an offer. modelNames has the
// names of the models that are known, by UUID.
func consumers(connections []api.OfferConnection, modelNames func() map[string]string) []model.Consumer {
	found := make([]model.Consumer, len(connections))
	for i, c := range connections {
		uuid := strings.TrimPrefix(c.ModelTag, "model-")
		found[i] = model.Consumer{Model: cmp.Or(modelNames()[uuid], uuid), Endpoint: c.Endpoint}
	}
	return found
}

// modelNames returns "controller:owner/name" for the models that the client's store
// knows, and for those that the user has on this controller. The names are only for
// messages, so whatever cannot be read is left out.
func (r Reader) modelNames(ctx context.Context) map[string]string {
	byUUID := r.store.ModelNames()
	models, _ := r.listModels(ctx)
	for _, m := range models {
		byUUID[m.UUID] = r.Controller + ":" + m.Name
	}
	return byUUID
}
