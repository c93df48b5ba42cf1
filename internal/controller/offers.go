package controller

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/juju/charm/v12"
	"github.com/juju/juju/api/client/application"
	"github.com/juju/juju/api/client/applicationoffers"
	"github.com/juju/juju/api/client/usermanager"
	"github.com/juju/juju/core/crossmodel"
	"github.com/juju/juju/core/permission"
	"github.com/juju/juju/rpc/params"
	"github.com/juju/names/v5"

	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

func (c *Client) offers(ctx context.Context, controller string) (*applicationoffers.Client, error) {
	conn, err := c.controllerConn(ctx, controller)
	if err != nil {
		return nil, err
	}
	return applicationoffers.NewClient(conn), nil
}

func (c *Client) offerURL(name string) string {
	return c.Model + "." + name
}

func (c *Client) readCrossModel(ctx context.Context, s *model.Snapshot, needs Needs) error {
	if needs.Offers {
		if err := errors.Join(c.readOffers(ctx, s), c.readUsers(ctx, s, needs.Users)); err != nil {
			return err
		}
	}
	s.RemoteOffers = map[string]model.RemoteOffer{}
	for name, url := range natural.All(needs.RemoteOffers) {
		if s.Saas[name] != nil {
			continue
		}
		endpoints, err := c.remoteEndpoints(ctx, url)
		if errors.Is(err, model.ErrDisconnected) || ctx.Err() != nil {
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

func (c *Client) readOffers(ctx context.Context, s *model.Snapshot) error {
	client, err := c.offers(ctx, c.Controller)
	if err != nil {
		return err
	}
	owner, name, _ := strings.Cut(c.Model, "/")
	listed, err := client.ListOffers(crossmodel.ApplicationOfferFilter{OwnerName: owner, ModelName: name})
	if s.OffersHidden = params.IsCodeUnauthorized(err); s.OffersHidden {
		return nil
	}
	if err != nil {
		return fmt.Errorf("cannot list offers: %w", err)
	}
	for _, details := range listed {
		if offer := s.Offers[details.OfferName]; offer != nil {
			offer.Access = map[string]string{}
			for _, user := range details.Users {
				offer.Access[user.UserName] = string(user.Access)
			}
		}
	}
	return nil
}

// readUsers finds the local users that do not exist. Only a superuser is told.
func (c *Client) readUsers(ctx context.Context, s *model.Snapshot, users []string) error {
	conn, err := c.controllerConn(ctx, c.Controller)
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
func (c *Client) locate(ctx context.Context, offerURL string) (*charm.OfferURL, *applicationoffers.Client, error) {
	url, err := charm.ParseOfferURL(offerURL)
	if err != nil {
		return nil, nil, err
	}
	url.User, url.Source = cmp.Or(url.User, c.user()), cmp.Or(url.Source, c.Controller)
	client, err := c.offers(ctx, url.Source)
	return url, client, err
}

func (c *Client) remoteEndpoints(ctx context.Context, offerURL string) ([]charm.Relation, error) {
	url, client, err := c.locate(ctx, offerURL)
	if err != nil {
		return nil, err
	}
	details, err := client.ApplicationOffer(url.AsLocal().String())
	if err != nil {
		return nil, err
	}
	return details.Endpoints, nil
}

func (c *Client) consume(ctx context.Context, a plan.Consume) error {
	url, client, err := c.locate(ctx, a.URL)
	if err != nil {
		return err
	}
	details, err := client.GetConsumeDetails(url.AsLocal().String())
	if params.IsCodeUnauthorized(err) {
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
	_, err = application.NewClient(c.conn(ctx)).Consume(args)
	return err
}

func (c *Client) offer(ctx context.Context, a plan.Offer) error {
	client, err := c.offers(ctx, c.Controller)
	if err != nil {
		return err
	}
	results, err := client.Offer(c.UUID, a.Application, a.Endpoints, c.user(), a.Name, "")
	if err != nil {
		return err
	}
	return firstError(results, resultError)
}

func (c *Client) grant(ctx context.Context, a plan.Grant) error {
	client, err := c.offers(ctx, c.Controller)
	if err != nil {
		return err
	}
	if permission.Access(a.Old).GreaterOfferAccessThan(permission.Access(a.New)) {
		// Revoking a level leaves the one below it.
		above := map[string]string{"read": "consume", "consume": "admin"}[a.New]
		return client.RevokeOffer(a.User, above, c.offerURL(a.Offer))
	}
	if err := client.GrantOffer(a.User, a.New, c.offerURL(a.Offer)); err != nil && !mentions(err.Error(), "user already has") {
		return err
	}
	return nil
}

func (c *Client) removeOffers(ctx context.Context, a plan.Remove) error {
	client, err := c.offers(ctx, c.Controller)
	if err != nil {
		return err
	}
	urls := make([]string, len(a.Names))
	for i, name := range a.Names {
		urls[i] = c.offerURL(name)
	}
	return client.DestroyOffers(a.Force, urls...)
}
