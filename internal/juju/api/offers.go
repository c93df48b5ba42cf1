package api

import (
	"context"
	"encoding/json"

	"github.com/juju-bundler/juju-bundler/internal/juju/names"
)

// Consume is called on the model that consumes. Every other call here needs the
// connection to the controller that holds the offer, and URLs that do not name it.

// OfferEndpoint is an endpoint that is offered.
type OfferEndpoint struct {
	Name      string `json:"name"`
	Role      string `json:"role"`
	Interface string `json:"interface"`
	Limit     int    `json:"limit"`
}

// Offer is what anyone who may read an offer is told of it.
type Offer struct {
	Name        string          `json:"offer-name"`
	URL         string          `json:"offer-url"`
	UUID        string          `json:"offer-uuid"`
	ModelTag    string          `json:"source-model-tag"`
	Description string          `json:"application-description"`
	Endpoints   []OfferEndpoint `json:"endpoints,omitempty"`
}

// OwnOffer is what its model's admin is told.
type OwnOffer struct {
	Offer
	Users []struct {
		Name   string `json:"user"`
		Access string `json:"access"`
	} `json:"users"`
	Connections []OfferConnection `json:"connections"`
}

// OfferConnection is a relation to an offer, from another model.
type OfferConnection struct {
	ModelTag string `json:"source-model-tag"`
	Endpoint string `json:"endpoint"`
	Status   struct {
		Value string `json:"status"`
	} `json:"status"`
}

// NewOffer offers some endpoints of an application.
type NewOffer struct {
	ModelUUID, Application, Name, Owner string
	Endpoints                           []string
}

// MakeOffer makes an offer, or changes its endpoints.
func (c Client) MakeOffer(ctx context.Context, o NewOffer) error {
	type offer struct {
		ModelTag    string `json:"model-tag"`
		OwnerTag    string `json:"owner-tag"`
		Name        string `json:"offer-name"`
		Application string `json:"application-name"`
		Description string `json:"application-description"`
		// Endpoints holds the application's by the name that each is offered under.
		Endpoints map[string]string `json:"endpoints"`
	}
	args := offer{
		ModelTag: names.ModelTag(o.ModelUUID), OwnerTag: names.UserTag(o.Owner),
		Name: o.Name, Application: o.Application, Endpoints: map[string]string{},
	}
	for _, endpoint := range o.Endpoints {
		args.Endpoints[endpoint] = endpoint
	}
	return c.do(ctx, "ApplicationOffers.Offer", list("Offers", args))
}

type offerFilter struct {
	// Version 6 of the facade calls a model's owner its qualifier.
	Owner     string `json:"owner-name,omitempty"`
	Qualifier string `json:"model-qualifier,omitempty"`
	Model     string `json:"model-name"`

	// The rest stay empty, and so match anything.
	Offer           string     `json:"offer-name"`
	Application     string     `json:"application-name"`
	Description     string     `json:"application-description"`
	ApplicationUser string     `json:"application-user"`
	Endpoints       []struct{} `json:"endpoints"`
	ConnectedUsers  []string   `json:"connected-users"`
	AllowedUsers    []string   `json:"allowed-users"`
}

// ListOffers returns the offers of a model, to its admin.
func (c Client) ListOffers(ctx context.Context, owner, model string) ([]OwnOffer, error) {
	filter := offerFilter{Owner: owner, Model: model}
	if c.Server.FacadeVersion("ApplicationOffers") >= 6 {
		filter = offerFilter{Qualifier: owner, Model: model}
	}
	var reply struct {
		Results []OwnOffer `json:"results"`
	}
	err := c.call(ctx, "ApplicationOffers.ListApplicationOffers", list("Filters", filter), &reply)
	return reply.Results, err
}

type offerURLs struct {
	URLs []string `json:"offer-urls"`
	// BakeryVersion is the newest format of macaroon, which is only passed on.
	BakeryVersion int `json:"bakery-version"`
}

func onlyOffer(url string) offerURLs { return offerURLs{URLs: []string{url}, BakeryVersion: 3} }

// FindOffer describes one offer.
func (c Client) FindOffer(ctx context.Context, url string) (Offer, error) {
	type found struct {
		outcome
		Offer Offer `json:"result"`
	}
	reply, err := one[found](ctx, c, "ApplicationOffers.ApplicationOffers", onlyOffer(url))
	return reply.Offer, err
}

// ConsumeDetails is all that another model needs in order to consume an offer.
type ConsumeDetails struct {
	outcome
	Offer Offer `json:"offer"`
	// Macaroon is a credential.
	Macaroon   *json.RawMessage    `json:"macaroon"`
	Controller *externalController `json:"external-controller"`
}

type externalController struct {
	Tag       string   `json:"controller-tag"`
	Alias     string   `json:"controller-alias"`
	Addresses []string `json:"addrs"`
	CACert    string   `json:"ca-cert"`
}

// ConsumeDetails needs consume access to the offer.
func (c Client) ConsumeDetails(ctx context.Context, url string) (ConsumeDetails, error) {
	return one[ConsumeDetails](ctx, c, "ApplicationOffers.GetConsumeDetails", struct {
		URLs offerURLs `json:"offer-urls"`
	}{onlyOffer(url)})
}

// Consume adds an offer to the model as a saas.
func (c Client) Consume(ctx context.Context, name string, details ConsumeDetails) error {
	type saas struct {
		Offer
		Alias      string              `json:"application-alias"`
		Macaroon   *json.RawMessage    `json:"macaroon,omitempty"`
		Controller *externalController `json:"external-controller,omitempty"`
	}
	return c.do(ctx, "Application.Consume", list("args", saas{details.Offer, name, details.Macaroon, details.Controller}))
}

// GrantOffer raises a user's access to an offer.
func (c Client) GrantOffer(ctx context.Context, url, user, access string) error {
	return c.modifyOfferAccess(ctx, "grant", url, user, access)
}

// RevokeOffer takes a level of access away, and leaves the user the one below it.
func (c Client) RevokeOffer(ctx context.Context, url, user, access string) error {
	return c.modifyOfferAccess(ctx, "revoke", url, user, access)
}

func (c Client) modifyOfferAccess(ctx context.Context, action, url, user, access string) error {
	type change struct {
		Action  string `json:"action"`
		URL     string `json:"offer-url"`
		UserTag string `json:"user-tag"`
		Access  string `json:"access"`
	}
	return c.do(ctx, "ApplicationOffers.ModifyOfferAccess", list("changes", change{action, url, names.UserTag(user), access}))
}
