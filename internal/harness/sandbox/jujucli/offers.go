package jujucli

import (
	"cmp"
	"strings"

	"github.com/juju/gnuflag"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

func offer(c *client, args []string) error {
	app, list, ok := strings.Cut(args[0], ":")
	if !ok {
		return usagef("expected APP:ENDPOINT, got %q", args[0])
	}
	params := struct {
		ModelTag    string            `json:"model-tag"`
		Name        string            `json:"offer-name"`
		Application string            `json:"application-name"`
		Description string            `json:"application-description"`
		Endpoints   map[string]string `json:"endpoints"`
		OwnerTag    string            `json:"owner-tag"`
	}{
		ModelTag:    c.modelTag(),
		Name:        cmp.Or(optional(args, 1), app),
		Application: app,
		Endpoints:   map[string]string{},
		OwnerTag:    value.UserKind.Tag(c.user),
	}
	for endpoint := range strings.SplitSeq(list, ",") {
		params.Endpoints[endpoint] = endpoint
	}
	return c.controller.callBulk("ApplicationOffers.Offer", listOf("Offers", params), nil)
}

type offerDetails struct {
	Description string           `json:"application-description"`
	Endpoints   []remoteEndpoint `json:"endpoints"`
	Users       []struct {
		Name string `json:"user"`
		offerUser
	} `json:"users"`
}

type offerUser struct {
	DisplayName string `json:"display-name,omitempty"`
	Access      string `json:"access"`
}

type shownOfferDetails struct {
	Description string                   `json:"description,omitempty"`
	Access      string                   `json:"access,omitempty"`
	Endpoints   map[string]shownEndpoint `json:"endpoints"`
	Users       map[string]offerUser     `json:"users,omitempty"`
}

func (o offerDetails) shownTo(user string) shownOfferDetails {
	users := map[string]offerUser{}
	for _, u := range o.Users {
		users[u.Name] = u.offerUser
	}
	return shownOfferDetails{o.Description, users[user].Access, endpointsByName(o.Endpoints), users}
}

func showOffer(flags *gnuflag.FlagSet) action {
	format := formatFlag(flags, formatYAML, formatJSON)
	return func(c *client, args []string) error {
		url, err := c.offerURL(args[0])
		if err != nil {
			return err
		}
		var found struct {
			Offer offerDetails `json:"result"`
		}
		if err := c.controller.callBulk("ApplicationOffers.ApplicationOffers", listOf("offer-urls", url.String()), &found); err != nil {
			return err
		}
		url.Controller = c.controllerName
		return format.write(c.stdout, map[string]shownOfferDetails{url.String(): found.Offer.shownTo(c.user)})
	}
}

// offerURL reads the URL of an offer on this controller, and fills in its user.
func (c *client) offerURL(text string) (value.OfferURL, error) {
	url, err := value.ParseOfferURL(text)
	if err != nil {
		return url, usageError{err}
	}
	if url.Controller != "" {
		return url, usagef("the stand-in takes no controller in an offer's URL")
	}
	url.User = cmp.Or(url.User, c.user)
	return url, nil
}

func removeOffer(flags *gnuflag.FlagSet) action {
	force, yes := flags.Bool("force", false, ""), flags.Bool("yes", false, "")
	return func(c *client, args []string) error {
		if *force && !*yes {
			return usagef("the stand-in cannot prompt: use --yes")
		}
		params := struct {
			URLs  []string `json:"offer-urls"`
			Force bool     `json:"force"`
		}{Force: *force}
		for _, arg := range args {
			url, err := c.offerURL(arg)
			if err != nil {
				return err
			}
			params.URLs = append(params.URLs, url.String())
		}
		return c.controller.callBulk("ApplicationOffers.DestroyOffers", params, nil)
	}
}
