package controller

import (
	"context"
	"fmt"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/juju-bundler/juju-bundler/internal/juju/api"
	"github.com/juju-bundler/juju-bundler/internal/juju/names"
	"github.com/juju-bundler/juju-bundler/internal/juju/permission"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// offers makes the calls about a controller's offers, which no model's link serves.
func (c *connection) offers(ctx context.Context, controller string) (api.Client, error) {
	l, err := c.controllerLink(ctx, controller)
	if err != nil {
		return api.Client{}, err
	}
	return l.api(), nil
}

func (c *connection) offerURL(name string) string {
	return c.Model + "." + name
}

func (r Reader) readCrossModel(ctx context.Context, s *model.Snapshot, needs model.Needs, export exporter) error {
	if needs.Offers || (needs.Deploys && leavesConsumersOpen(s, needs)) {
		var group errgroup.Group
		group.Go(func() error { return r.readOffers(ctx, s) })
		group.Go(func() error { return r.readUsers(ctx, s, needs.Users) })
		if err := group.Wait(); err != nil {
			return err
		}
	}
	if needs.Consumers != nil {
		if err := r.readUnlistedConsumers(ctx, s, needs.Consumers(s), export); err != nil {
			return err
		}
	}
	return r.readSaas(ctx, s, needs)
}

// leavesConsumersOpen reports whether status counts consumers of an application that is
// to be deployed, and does not say which endpoint each has.
func leavesConsumersOpen(s *model.Snapshot, needs model.Needs) bool {
	for _, offer := range s.Offers {
		if _, wanted := needs.Settings[offer.Application]; wanted && offer.Connections > 0 && len(offer.Endpoints) > 1 {
			return true
		}
	}
	return false
}

func (r Reader) readOffers(ctx context.Context, s *model.Snapshot) error {
	// Status shows offers only to an admin. Juju refuses anyone else the list too, but JAAS does not.
	if session := r.model.Load().session; !session.Superuser && (session.ModelAccess == "read" || session.ModelAccess == "write") {
		s.OffersHidden = true
		return nil
	}
	client, err := r.offers(ctx, r.Controller)
	if err != nil {
		return err
	}
	owner, name, _ := strings.Cut(r.Model, "/")
	listed, err := client.ListOffers(ctx, owner, name)
	if means(err, unauthorized) {
		s.OffersHidden = true
		return nil
	}
	if err != nil {
		return fmt.Errorf("cannot list offers: %w", err)
	}
	nameOf := r.modelNamer(ctx)
	for _, details := range listed {
		if offer := s.Offers[details.Name]; offer != nil {
			offer.Consumers = consumers(details.Connections, nameOf)
			offer.Access = map[string]string{}
			for _, user := range details.Users {
				offer.Access[user.Name] = user.Access
			}
		}
	}
	return r.readEveryone(ctx, s.Offers)
}

// readUsers finds the local users that do not exist. Only a superuser is told.
func (r Reader) readUsers(ctx context.Context, s *model.Snapshot, users []string) error {
	l, err := r.controllerLink(ctx, r.Controller)
	if err != nil || !l.session.Superuser || len(users) == 0 {
		return err
	}
	all, err := l.api().Users(ctx)
	if err != nil {
		return fmt.Errorf("cannot list users: %w", err)
	}
	known := map[string]bool{}
	for _, user := range all {
		known[strings.ToLower(user)] = true
	}
	for _, user := range users {
		if names.IsValidUser(user) && names.IsLocalUser(user) && !known[strings.ToLower(names.UserID(user))] {
			s.UnknownUsers = append(s.UnknownUsers, user)
		}
	}
	return nil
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
	return client.MakeOffer(ctx, api.NewOffer{ModelUUID: w.UUID, Application: a.Application, Name: a.Name, Owner: w.user(), Endpoints: a.Endpoints})
}

func (w Writer) grant(ctx context.Context, a plan.Grant) error {
	client, err := w.offers(ctx, w.Controller)
	if err != nil {
		return err
	}
	// On Juju, revoking a level leaves the one below it. On JAAS it leaves whichever others were granted.
	for _, level := range permission.OfferLevelsLost(permission.Access(a.Old), permission.Access(a.New)) {
		if err := client.RevokeOffer(ctx, w.offerURL(a.Offer), a.User, string(level)); err != nil {
			return err
		}
	}
	err = client.GrantOffer(ctx, w.offerURL(a.Offer), a.User, a.New)
	if err != nil && !means(err, alreadyGranted, alreadyExists) {
		return err
	}
	if a.User != permission.Everyone {
		return nil
	}
	return w.noteEveryone(ctx, a.New, a.Offer)
}

func (w Writer) removeOffers(ctx context.Context, a plan.Remove) error {
	client, err := w.offers(ctx, w.Controller)
	if err != nil {
		return err
	}
	var urls []string
	for _, name := range a.Names() {
		urls = append(urls, w.offerURL(name))
	}
	if err := removalError(client.DestroyOffers(ctx, urls, a.Force)); err != nil {
		return err
	}
	return w.noteEveryone(ctx, "", a.Names()...)
}
