package facades

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// This file has the calls of the ApplicationOffers facade that write.

// modelNamed finds a model by owner and name. The owner defaults to the caller.
func (c *caller) modelNamed(owner, name string) (*state.Model, error) {
	owner = cmp.Or(owner, c.user.Name)
	for _, m := range c.controller.Models() {
		if m.Owner == owner && m.Name == name {
			return m, nil
		}
	}
	return nil, state.NotFound.Errorf("model %q not found", owner+"/"+name)
}

// parseOfferURL refuses a URL that names a controller or an endpoint. Assumed.
func (c *caller) parseOfferURL(text string) (value.OfferURL, error) {
	url, err := value.ParseOfferURL(text)
	switch {
	case err != nil:
		return url, err
	case url.Endpoint != "":
		return url, fmt.Errorf("saas application %q shouldn't include endpoint", text)
	case url.Controller != "":
		return url, state.NotSupported.Errorf("query for non-local application offers not supported")
	}
	url.User = cmp.Or(url.User, c.user.Name)
	return url, nil
}

func offerURL(s *state.State, name string) string {
	return value.OfferURL{User: s.Owner, Model: s.Name, Offer: name}.String()
}

type offerNotFound struct{ url value.OfferURL }

func (e offerNotFound) Error() string { return fmt.Sprintf("application offer %q not found", e.url) }
func (offerNotFound) Unwrap() error   { return state.NotFound }

// withOffer runs a step on the offer at a URL.
func (c *caller) withOffer(text string, step func(*state.State, *state.Offer) error) error {
	url, err := c.parseOfferURL(text)
	if err != nil {
		return err
	}
	m, err := c.modelNamed(url.User, url.Model)
	if err != nil {
		return err
	}
	return m.Do(func(s *state.State) error {
		offer := s.Offers[url.Offer]
		if offer == nil || c.offerAccess(s, offer) == "" {
			return offerNotFound{url}
		}
		return step(s, offer)
	})
}

// offerAccess makes an admin of the model an admin of its offers.
func (c *caller) offerAccess(s *state.State, offer *state.Offer) state.Access {
	if c.viaJAAS() {
		return s.JAASAccess(offer, c.user.Name)
	}
	if c.access(s) == state.Admin {
		return state.Admin
	}
	return offer.Users[c.user.Name]
}

type addOffers struct {
	Offers []addOffer `json:"Offers"`
}

type addOffer struct {
	ModelTag    string            `json:"model-tag"`
	Name        string            `json:"offer-name"`
	Application string            `json:"application-name"`
	Description string            `json:"application-description"`
	Endpoints   map[string]string `json:"endpoints"`
	OwnerTag    string            `json:"owner-tag"`
}

// offer takes a list, but only of one. Read in Juju's source.
func (c *caller) offer(args addOffers) (results[failure], error) {
	if len(args.Offers) != 1 {
		return results[failure]{}, fmt.Errorf("expected exactly one offer, got %d", len(args.Offers))
	}
	return try(args.Offers, c.addOffer), nil
}

// addOffer needs an admin of the model. Seen on Juju.
func (c *caller) addOffer(arg addOffer) error {
	uuid, err := value.ModelKind.ID(arg.ModelTag)
	if err != nil {
		return err
	}
	owner, err := value.UserKind.ID(cmp.Or(arg.OwnerTag, value.UserKind.Tag(c.user.Name)))
	if err != nil {
		return err
	}
	m := c.controller.Model(uuid)
	if m == nil {
		return state.NotFound.Errorf("model %q not found", uuid)
	}
	name := cmp.Or(arg.Name, arg.Application)
	return m.Do(func(s *state.State) error {
		if c.viaJAAS() {
			if err := c.checkJAASOffer(s, name); err != nil {
				return err
			}
		}
		if c.access(s) != state.Admin {
			return state.ErrPermission
		}
		return s.Offer(state.OfferArgs{
			Name: name, Application: arg.Application, Description: arg.Description, Owner: owner, Endpoints: arg.Endpoints,
		})
	})
}

type destroyOffers struct {
	URLs  []string `json:"offer-urls"`
	Force bool     `json:"force"`
}

// destroyOffers gives no code on Juju 4 for an offer that has gone. Read in its reference.
func (c *caller) destroyOffers(args destroyOffers) (results[failure], error) {
	return try(args.URLs, func(url string) error {
		err := c.withOffer(url, func(s *state.State, offer *state.Offer) error {
			if c.access(s) != state.Admin {
				return state.ErrPermission
			}
			return s.RemoveOffer(offer, args.Force)
		})
		if missing, ok := errors.AsType[offerNotFound](err); ok {
			return c.release.Rules.Wording(err, fmt.Errorf("%q: offer not found", missing.url.Offer))
		}
		return err
	}), nil
}

type offerAccessChanges struct {
	Changes []offerAccessChange `json:"changes"`
}

type offerAccessChange struct {
	URL     string       `json:"offer-url"`
	UserTag string       `json:"user-tag"`
	Action  string       `json:"action"`
	Access  state.Access `json:"access"`
}

func (c *caller) modifyOfferAccess(args offerAccessChanges) (results[failure], error) {
	return try(args.Changes, func(arg offerAccessChange) error {
		user, err := value.UserKind.ID(arg.UserTag)
		if err != nil {
			return fmt.Errorf("could not modify offer access: %w", err)
		}
		_, known := c.controller.User(user)
		return c.withOffer(arg.URL, func(s *state.State, offer *state.Offer) error {
			switch {
			case c.viaJAAS():
				return c.modifyJAASAccess(s, offer, user, arg)
			case c.offerAccess(s, offer) != state.Admin:
				return state.ErrPermission
			case arg.Action == "revoke":
				return offer.Revoke(user, arg.Access)
			case arg.Action != "grant":
				return fmt.Errorf("unknown action %q", arg.Action)
			case !known && !strings.Contains(user, "@"):
				return state.NotFound.Errorf("could not grant offer access: user %q does not exist locally: user %[1]q not found", user)
			}
			return s.Grant(offer, user, arg.Access)
		})
	}), nil
}
