package controller

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/juju/api"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// readSaas reads what other models say of the offers that this one consumes, or is to.
func (r Reader) readSaas(ctx context.Context, s *model.Snapshot, needs model.Needs) error {
	for name, live := range s.Saas {
		urls := slices.Compact([]string{needs.Saas[name], s.Record.Deployments[needs.Deployment].SaasURLs[name]})
		live.LookAlikes = filter.Keep(urls, func(url string) bool { return live.Consumes(url) && r.isLookAlike(ctx, url, live.URL) })
	}
	s.Address = r.addressOf(r.Controller, r.Model)
	s.RemoteOffers, s.SaasOffers = map[string]model.RemoteOffer{}, map[string]model.OfferAddress{}
	for name, url := range natural.All(needs.Saas) {
		if full, err := r.complete(url); err == nil {
			s.SaasOffers[name] = model.OfferAddress{Address: r.addressOf(full.Source, full.User+"/"+full.ModelName), Name: full.ApplicationName}
		}
		if s.Saas[name] != nil || !needs.Deploys {
			continue
		}
		endpoints, err := r.remoteEndpoints(ctx, url)
		// Another controller that is down is a problem of this saas, and not of the run.
		lost := errors.Is(err, model.ErrDisconnected) && r.controllerOf(url) == r.Controller
		if lost || ctx.Err() != nil {
			return err
		}
		remote := model.RemoteOffer{Endpoints: endpoints}
		if err != nil {
			remote.Refusal, remote.Missing = err.Error(), means(err, gone)
		}
		s.RemoteOffers[url] = remote
	}
	return nil
}

// isLookAlike reports whether this client knows the controllers of two URLs as different
// ones. If the one in the live URL says that it has no such offer, then the saas came
// from a client that uses that name otherwise, and it tells nothing.
func (r Reader) isLookAlike(ctx context.Context, stated, live string) bool {
	x, knowsX := r.store.Controller(r.controllerOf(stated))
	y, knowsY := r.store.Controller(r.controllerOf(live))
	if !knowsX || !knowsY || x.UUID == y.UUID {
		return false
	}
	_, err := r.remoteEndpoints(ctx, live)
	return !means(err, gone)
}

// controllerOf returns the name of the controller that an offer's URL means.
func (r Reader) controllerOf(offerURL string) string {
	if url, err := charm.ParseOfferURL(offerURL); err == nil && url.Source != "" {
		return url.Source
	}
	return r.Controller
}

func (r Reader) addressOf(controller, name string) model.Address {
	// One that the client store lacks has no UUID, and so matches no model of the run.
	known, _ := r.store.Controller(controller)
	return model.Address{ControllerUUID: known.UUID, Model: name}
}

// complete fills in what an offer's URL leaves out.
func (c *connection) complete(offerURL string) (*charm.OfferURL, error) {
	url, err := charm.ParseOfferURL(offerURL)
	if err == nil {
		url.User, url.Source = cmp.Or(url.User, c.user()), cmp.Or(url.Source, c.Controller)
	}
	return url, err
}

// locate completes an offer's URL, and connects to its controller.
func (c *connection) locate(ctx context.Context, offerURL string) (*charm.OfferURL, api.Client, error) {
	url, err := c.complete(offerURL)
	if err != nil {
		return nil, api.Client{}, err
	}
	client, err := c.offers(ctx, url.Source)
	return url, client, err
}

func (r Reader) remoteEndpoints(ctx context.Context, offerURL string) ([]charm.Relation, error) {
	url, client, err := r.locate(ctx, offerURL)
	if err != nil {
		return nil, err
	}
	offer, err := client.FindOffer(ctx, url.AsLocal().String())
	if errors.Is(err, model.ErrDisconnected) && url.Source != r.Controller {
		// The run reconnects only if it loses its own controller, and this link may have been idle for hours.
		r.dropLink(url.Source)
		if client, err = r.offers(ctx, url.Source); err == nil {
			offer, err = client.FindOffer(ctx, url.AsLocal().String())
		}
	}
	if err != nil {
		return nil, err
	}
	return relationsOf(offer.Endpoints), nil
}

func relationsOf(endpoints []api.OfferEndpoint) []charm.Relation {
	var relations []charm.Relation
	for _, e := range endpoints {
		relations = append(relations, charm.Relation{Name: e.Name, Role: charm.RelationRole(e.Role), Interface: e.Interface})
	}
	return relations
}

func (w Writer) consume(ctx context.Context, a plan.Consume) error {
	url, client, err := w.locate(ctx, a.URL)
	if err != nil {
		return err
	}
	details, err := client.ConsumeDetails(ctx, url.AsLocal().String())
	if means(err, unauthorized) {
		// This says nothing of the right to change the model, so the code is dropped.
		return errors.New("no consume access to the offer")
	}
	if err != nil {
		return err
	}
	// The model shows this URL from now on, so it must say which controller is meant.
	details.Offer.URL = url.Source + ":" + details.Offer.URL
	return w.api().Consume(ctx, a.Name, details)
}
