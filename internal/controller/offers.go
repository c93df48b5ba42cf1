package controller

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju/juju/api/client/application"
	"github.com/juju/juju/api/client/applicationoffers"
	"github.com/juju/juju/api/client/usermanager"
	"github.com/juju/juju/core/crossmodel"
	"github.com/juju-bundler/juju-bundler/internal/juju/permission"
	"github.com/juju/juju/rpc/params"
	"github.com/juju-bundler/juju-bundler/internal/juju/names"

	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

func (c *connection) offers(ctx context.Context, controller string) (*applicationoffers.Client, error) {
	conn, err := c.controllerConn(ctx, controller)
	if err != nil {
		return nil, err
	}
	return applicationoffers.NewClient(conn), nil
}

func (c *connection) offerURL(name string) string {
	return c.Model + "." + name
}

func (r Reader) readCrossModel(ctx context.Context, s *model.Snapshot, needs model.Needs) error {
	if needs.Offers {
		if err := errors.Join(r.readOffers(ctx, s), r.readUsers(ctx, s, needs.Users)); err != nil {
			return err
		}
	}
	s.RemoteOffers = map[string]model.RemoteOffer{}
	for name, url := range natural.All(needs.RemoteOffers) {
		if s.Saas[name] != nil {
			continue
		}
		endpoints, err := r.remoteEndpoints(ctx, url)
		// Another controller that is down is a problem of this saas, and not of the run.
		lost := errors.Is(err, model.ErrDisconnected) && !r.onAnotherController(url)
		if lost || ctx.Err() != nil {
			return err
		}
		remote := model.RemoteOffer{Endpoints: endpoints}
		if err != nil {
			remote.Problem = err.Error()
		}
		s.RemoteOffers[url] = remote
	}
	return nil
}

func (r Reader) onAnotherController(offerURL string) bool {
	url, err := charm.ParseOfferURL(offerURL)
	return err == nil && url.Source != "" && url.Source != r.Controller
}

func (r Reader) readOffers(ctx context.Context, s *model.Snapshot) error {
	client, err := r.offers(ctx, r.Controller)
	if err != nil {
		return err
	}
	owner, name, _ := strings.Cut(r.Model, "/")
	listed, err := client.ListOffers(crossmodel.ApplicationOfferFilter{OwnerName: owner, ModelName: name})
	if means(err, unauthorized) {
		s.OffersHidden = true
		return nil
	}
	if err != nil {
		return fmt.Errorf("cannot list offers: %w", err)
	}
	modelNames := sync.OnceValue(func() map[string]string { return r.modelNames(ctx) })
	for _, details := range listed {
		if offer := s.Offers[details.OfferName]; offer != nil {
			offer.Consumers = consumers(details.Connections, modelNames)
			offer.Access = map[string]string{}
			for _, user := range details.Users {
				offer.Access[user.UserName] = string(user.Access)
			}
		}
	}
	return r.readEveryone(ctx, s.Offers)
}

// readUsers finds the local users that do not exist. Only a superuser is told.
func (r Reader) readUsers(ctx context.Context, s *model.Snapshot, users []string) error {
	conn, err := r.controllerConn(ctx, r.Controller)
	if err != nil || conn.ControllerAccess() != string(permission.SuperuserAccess) || len(users) == 0 {
		return err
	}
	all, err := usermanager.NewClient(conn).UserInfo(nil, usermanager.AllUsers)
	if err != nil {
		return fmt.Errorf("cannot list users: %w", err)
	}
	known := map[string]bool{}
	for _, user := range all {
		known[strings.ToLower(user.Username)] = true
	}
	for _, user := range users {
		if names.IsValidUser(user) && names.NewUserTag(user).IsLocal() && !known[strings.ToLower(names.NewUserTag(user).Name())] {
			s.UnknownUsers = append(s.UnknownUsers, user)
		}
	}
	return nil
}

// locate fills in what an offer's URL leaves out, and connects to its controller.
func (c *connection) locate(ctx context.Context, offerURL string) (*charm.OfferURL, *applicationoffers.Client, error) {
	url, err := charm.ParseOfferURL(offerURL)
	if err != nil {
		return nil, nil, err
	}
	url.User, url.Source = cmp.Or(url.User, c.user()), cmp.Or(url.Source, c.Controller)
	client, err := c.offers(ctx, url.Source)
	return url, client, err
}

func (r Reader) remoteEndpoints(ctx context.Context, offerURL string) ([]charm.Relation, error) {
	url, client, err := r.locate(ctx, offerURL)
	if err != nil {
		return nil, err
	}
	details, err := client.ApplicationOffer(url.AsLocal().String())
	if err != nil {
		return nil, err
	}
	return details.Endpoints, nil
}

func (w Writer) consume(ctx context.Context, a plan.Consume) error {
	url, client, err := w.locate(ctx, a.URL)
	if err != nil {
		return err
	}
	details, err := client.GetConsumeDetails(url.AsLocal().String())
	if means(err, unauthorized) {
		// This says nothing of the right to change the model, so the code is dropped.
		return errors.New("no consume access to the offer")
	}
	if err != nil {
		return err
	}
	// The model shows this URL from now on, so it must say which controller is meant.
	details.Offer.OfferURL = url.Source + ":" + details.Offer.OfferURL
	args := crossmodel.ConsumeApplicationArgs{Offer: *details.Offer, ApplicationAlias: a.Name, Macaroon: details.Macaroon}
	if info := details.ControllerInfo; info != nil {
		tag, err := names.ParseControllerTag(info.ControllerTag)
		if err != nil {
			return err
		}
		args.ControllerInfo = &crossmodel.ControllerInfo{ControllerTag: tag, Alias: info.Alias, Addrs: info.Addrs, CACert: info.CACert}
	}
	_, err = application.NewClient(w.conn(ctx)).Consume(args)
	return err
}

func (w Writer) offer(ctx context.Context, a plan.Offer) error {
	client, err := w.offers(ctx, w.Controller)
	if err != nil {
		return err
	}
	// An earlier offer of this name may have left its note.
	if err := w.noteEveryone(ctx, "", a.Name); err != nil {
		return err
	}
	results, err := client.Offer(w.UUID, a.Application, a.Endpoints, w.user(), a.Name, "")
	if err != nil {
		return err
	}
	return firstError(results, resultError)
}

func (w Writer) grant(ctx context.Context, a plan.Grant) error {
	client, err := w.offers(ctx, w.Controller)
	if err != nil {
		return err
	}
	if permission.Access(a.Old).GreaterOfferAccessThan(permission.Access(a.New)) {
		// Revoking a level leaves the one below it.
		above := map[string]string{"read": "consume", "consume": "admin"}[a.New]
		err = client.RevokeOffer(a.User, above, w.offerURL(a.Offer))
	} else {
		err = client.GrantOffer(a.User, a.New, w.offerURL(a.Offer))
	}
	if err != nil && !means(err, alreadyGranted) {
		return err
	}
	if a.User != everyone {
		return nil
	}
	return w.noteEveryone(ctx, a.New, a.Offer)
}

// removeOffers makes the call itself, because Juju's client drops the codes of its errors.
func (w Writer) removeOffers(ctx context.Context, a plan.Remove) error {
	conn, err := w.controllerConn(ctx, w.Controller)
	if err != nil {
		return err
	}
	args := params.DestroyApplicationOffers{Force: a.Force}
	for _, name := range a.Names() {
		args.OfferURLs = append(args.OfferURLs, w.offerURL(name))
	}
	var reply params.ErrorResults
	err = conn.APICall("ApplicationOffers", conn.BestFacadeVersion("ApplicationOffers"), "", "DestroyOffers", args, &reply)
	if err := removalError(reply.Results, err, resultError); err != nil {
		return err
	}
	return w.noteEveryone(ctx, "", a.Names()...)
}
