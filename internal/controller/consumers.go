package controller

import (
	"cmp"
	"context"

	"github.com/juju/juju/api/client/modelmanager"
	"github.com/juju/juju/core/crossmodel"

	"github.com/juju-bundler/juju-bundler/internal/model"
)

// consumers lists the relations of other models to an offer. modelNames has the
// names of the models that are known, by UUID.
func consumers(connections []crossmodel.OfferConnection, modelNames func() map[string]string) []model.Consumer {
	found := make([]model.Consumer, len(connections))
	for i, c := range connections {
		found[i] = model.Consumer{Model: cmp.Or(modelNames()[c.SourceModelUUID], c.SourceModelUUID), Endpoint: c.Endpoint}
	}
	return found
}

// modelNames returns "controller:owner/name" for the models that the client's store
// knows, and for those that the user has on this controller. The names are only for
// messages, so whatever cannot be read is left out.
func (r Reader) modelNames(ctx context.Context) map[string]string {
	byUUID := map[string]string{}
	store := r.command.ClientStore()
	controllers, _ := store.AllControllers()
	for controller := range controllers {
		models, _ := store.AllModels(controller)
		for name, details := range models {
			byUUID[details.ModelUUID] = controller + ":" + name
		}
	}
	conn, err := r.controllerConn(ctx, r.Controller)
	if err != nil || conn.BestFacadeVersion("ModelManager") == 0 {
		return byUUID
	}
	models, _ := modelmanager.NewClient(conn).ListModels(r.user())
	for _, m := range models {
		byUUID[m.UUID] = r.Controller + ":" + m.Owner + "/" + m.Name
	}
	return byUUID
}
