package controller

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/juju-bundler/juju-bundler/internal/juju/api"
	"github.com/juju-bundler/juju-bundler/internal/juju/status"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// consumers lists the relations of other models to an offer.
func consumers(connections []api.OfferConnection, nameOf func(uuid string) string) []model.Consumer {
	found := make([]model.Consumer, len(connections))
	for i, c := range connections {
		uuid := strings.TrimPrefix(c.ModelTag, "model-")
		found[i] = model.Consumer{
			Model: nameOf(uuid), ModelUUID: uuid,
			Endpoint: c.Endpoint, Suspended: status.Status(c.Status.Value).IsSuspended(),
		}
	}
	return found
}

// modelNamer returns a function that gives "controller:owner/name" for a model that the
// client's store knows, or that the user has on this controller. The names are only for
// messages, so any other keeps its UUID.
func (r Reader) modelNamer(ctx context.Context) func(uuid string) string {
	byUUID := r.store.ModelNames()
	askController := sync.OnceFunc(func() {
		models, _ := r.listModels(ctx)
		for _, m := range models {
			byUUID[m.UUID] = r.Controller + ":" + m.Name
		}
	})
	return func(uuid string) string {
		if byUUID[uuid] == "" {
			askController()
		}
		return cmp.Or(byUUID[uuid], uuid)
	}
}

// readUnlistedConsumers asks one unit of each application for its relations. For an
// application with no unit it takes the export of the whole model, which is slower.
// A refusal does not fail the read, so that a removal can still be forced.
func (r Reader) readUnlistedConsumers(ctx context.Context, s *model.Snapshot, applications []string, exported exporter) error {
	endpointsOf := func(name string) ([]string, error) {
		if units := natural.Sorted(model.UnitNames(s.Applications[name].Units)); len(units) > 0 {
			// The oldest is the least likely to be on its way in or out.
			return r.crossModelEndpoints(ctx, s, units[0])
		}
		switch {
		case !r.server().IsJuju4():
			export, err := exported()
			return exportedCrossModelEndpoints(s, name, export.Relations), err
		case s.OffersHidden:
			// Juju 4 has no export, and would not refuse the removal itself.
			return nil, errors.New("it has no unit to ask, and only an admin of the model can list its offers")
		}
		return nil, nil
	}
	var group errgroup.Group
	found := make([]model.UnlistedConsumers, len(applications))
	for i, name := range applications {
		group.Go(func() error {
			switch endpoints, err := endpointsOf(name); {
			case err == nil:
				found[i].Found = unlistedConsumers(s, name, endpoints)
			case errors.Is(err, model.ErrDisconnected) || ctx.Err() != nil:
				return err
			default:
				found[i].Refusal = err.Error()
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	s.Unlisted = map[string]model.UnlistedConsumers{}
	for i, name := range applications {
		s.Unlisted[name] = found[i]
	}
	return nil
}

// crossModelEndpoints returns the end that a unit's application has of each relation to
// another model, whether it consumes or is consumed.
func (r Reader) crossModelEndpoints(ctx context.Context, s *model.Snapshot, unit string) ([]string, error) {
	relations, err := r.api().UnitRelations(ctx, unit)
	var endpoints []string
	for _, relation := range relations {
		if relation.CrossModel || (r.server().IsJuju4() && !slices.Contains(s.LocalRelations, relation.ID)) {
			endpoints = append(endpoints, relation.Endpoint)
		}
	}
	return endpoints, err
}

// exportedCrossModelEndpoints returns an application's end of each exported relation whose
// other end is not an application of the model.
func exportedCrossModelEndpoints(s *model.Snapshot, application string, relations [][2]string) []string {
	var endpoints []string
	for _, ends := range relations {
		for i, end := range ends {
			endpoint, isOwn := strings.CutPrefix(end, application+":")
			if other, _, _ := strings.Cut(ends[1-i], ":"); isOwn && s.Applications[other] == nil {
				endpoints = append(endpoints, endpoint)
			}
		}
	}
	return endpoints
}

// unlistedConsumers takes the endpoint of each cross-model relation of an application,
// and leaves out the relations to a saas and those that an offer lists.
func unlistedConsumers(s *model.Snapshot, application string, endpoints []string) []model.Consumer {
	known := map[string]int{}
	for _, relation := range s.Relations {
		for i, end := range relation.Ends {
			if end.Application == application && s.Saas[relation.Ends[1-i].Application] != nil {
				known[end.Name]++
			}
		}
	}
	for _, offer := range s.Offers {
		if offer.Application != application {
			continue
		}
		for _, c := range offer.Consumers {
			known[c.Endpoint]++
		}
	}
	var unlisted []model.Consumer
	for _, endpoint := range endpoints {
		if known[endpoint]--; known[endpoint] < 0 {
			unlisted = append(unlisted, model.Consumer{Endpoint: endpoint})
		}
	}
	return unlisted
}
