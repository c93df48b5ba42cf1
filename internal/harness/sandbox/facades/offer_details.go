package facades

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"gopkg.in/macaroon.v2"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// This file has the calls that read offers, and the one that consumes them.

type remoteEndpoint struct {
	Name      string     `json:"name"`
	Role      charm.Role `json:"role"`
	Interface string     `json:"interface"`
	Limit     int        `json:"limit"`
}

// remoteEndpointOf leaves out the limit. That Juju does too is assumed.
func remoteEndpointOf(r charm.Relation) remoteEndpoint {
	return remoteEndpoint{Name: r.Name, Role: r.Role, Interface: r.Interface}
}

type offerDetails struct {
	ModelTag    string            `json:"source-model-tag"`
	UUID        string            `json:"offer-uuid"`
	URL         string            `json:"offer-url"`
	Name        string            `json:"offer-name"`
	Description string            `json:"application-description"`
	Endpoints   []remoteEndpoint  `json:"endpoints,omitempty"`
	Users       []offerUser       `json:"users,omitempty"`
	Spaces      []remoteSpace     `json:"spaces,omitempty"`
	Bindings    map[string]string `json:"bindings,omitempty"`
}

type remoteSpace struct {
	Name       string         `json:"name"`
	CloudType  string         `json:"cloud-type"`
	ProviderID string         `json:"provider-id"`
	Attributes map[string]any `json:"provider-attributes"`
	Subnets    []any          `json:"subnets"`
}

// addSpaces tells the space of each endpoint, but nothing of its subnets. Assumed.
func (d *offerDetails) addSpaces(cloud state.Cloud, o *state.Offer) {
	d.Bindings = convert(o.Endpoints, func(r charm.Relation) string {
		return cmp.Or(o.Application.Bindings[r.Name], o.Application.Bindings[""])
	})
	d.Spaces = each(sortedSet(state.Sorted(d.Bindings)), func(name string) remoteSpace {
		return remoteSpace{Name: name, CloudType: string(cloud), ProviderID: name}
	})
}

type offerUser struct {
	User        string       `json:"user"`
	DisplayName string       `json:"display-name"`
	Access      state.Access `json:"access"`
}

type offerAdminDetails struct {
	offerDetails
	Application string            `json:"application-name"`
	CharmURL    string            `json:"charm-url"`
	Connections []offerConnection `json:"connections,omitempty"`
}

type offerConnection struct {
	ModelTag       string       `json:"source-model-tag"`
	RelationID     int          `json:"relation-id"`
	Username       string       `json:"username"`
	Endpoint       string       `json:"endpoint"`
	Status         entityStatus `json:"status"`
	IngressSubnets null         `json:"ingress-subnets"`
}

// describeOffer tells only an admin of the offer what is behind it, and who else
// may use it. Read in Juju's source. JIMM asks as a superuser, and then hides only
// connections and other users. Read in JIMM's source.
func (c *caller) describeOffer(s *state.State, o *state.Offer) offerAdminDetails {
	access := c.offerAccess(s, o)
	details := offerAdminDetails{offerDetails: offerDetails{
		ModelTag: value.ModelKind.Tag(s.UUID), UUID: o.UUID, Name: o.Name, Description: o.Description,
		URL:   offerURL(s, o.Name),
		Users: []offerUser{{User: c.user.Name, Access: access}},
	}}
	for _, alias := range slices.Sorted(maps.Keys(o.Endpoints)) {
		endpoint := remoteEndpointOf(o.Endpoints[alias])
		endpoint.Name = alias
		details.Endpoints = append(details.Endpoints, endpoint)
	}
	if c.release.offerSpaces && !s.Kubernetes() {
		details.addSpaces(s.Cloud, o)
	}
	if access == state.Admin || c.viaJAAS() {
		details.Application, details.CharmURL = o.Application.Name, o.Application.Charm.URL.String()
	}
	if access != state.Admin {
		if c.viaJAAS() {
			details.Users = c.jaasReaderUsers(o)
		}
		return details
	}
	for _, user := range slices.Sorted(maps.Keys(o.Users)) {
		if user != c.user.Name && c.listsUser(user) {
			details.Users = append(details.Users, offerUser{User: user, Access: o.Users[user]})
		}
	}
	details.Connections = each(s.ConnectionsOf(o), func(conn *state.Connection) offerConnection {
		return offerConnection{
			ModelTag: value.ModelKind.Tag(conn.Consumer.ModelUUID), RelationID: conn.Relation.ID,
			Username: conn.Consumer.User, Endpoint: conn.Consumer.OfferEndpoint, Status: entityStatusOf(conn.Relation.Status),
		}
	})
	return details
}

// listsUser leaves everyone@external out of an offer's users on Juju 4. Seen on Juju.
// JIMM makes the list itself.
func (c *caller) listsUser(user string) bool {
	return user != state.Everyone || c.release.listsEveryone || c.viaJAAS()
}

type offerFilters struct {
	Filters []offerFilter `json:"Filters"`
}

type offerFilter struct {
	Owner       string `json:"owner-name"`
	Qualifier   string `json:"model-qualifier"`
	Model       string `json:"model-name"`
	Offer       string `json:"offer-name"`
	Application string `json:"application-name"`
}

// listApplicationOffers needs no access to the model on JAAS. Read in JIMM's source.
func (c *caller) listApplicationOffers(args offerFilters) (results[offerAdminDetails], error) {
	if c.viaJAAS() {
		return c.findApplicationOffers(args)
	}
	return c.filterOffers(args.Filters, state.Admin)
}

func (c *caller) findApplicationOffers(args offerFilters) (results[offerAdminDetails], error) {
	return c.filterOffers(args.Filters, "")
}

// filterOffers needs the given access to each filter's model. Read in Juju's
// source. That a filter matches any part of an offer's name is assumed.
func (c *caller) filterOffers(filters []offerFilter, needed state.Access) (found results[offerAdminDetails], _ error) {
	if len(filters) == 0 {
		return found, state.BadRequest.Errorf("at least one offer filter is required")
	}
	for _, f := range filters {
		if c.release.qualifiers {
			f.Owner = f.Qualifier
		}
		m, err := c.modelNamed(f.Owner, f.Model)
		if err != nil {
			return found, err
		}
		err = m.Do(func(s *state.State) error {
			if !c.access(s).Allows(needed) {
				return state.ErrPermission
			}
			for _, o := range state.Sorted(s.Offers) {
				matches := strings.Contains(o.Name, f.Offer) && (f.Application == "" || f.Application == o.Application.Name)
				if matches && c.offerAccess(s, o) != "" {
					found.Results = append(found.Results, c.describeOffer(s, o))
				}
			}
			return nil
		})
		if err != nil {
			return found, err
		}
	}
	return found, nil
}

type offerURLs struct {
	URLs []string `json:"offer-urls"`
}

// lookUpOffers fails as a whole if any URL's model is missing. Seen on Juju.
func (c *caller) lookUpOffers(urls []string, needed state.Access) ([]result[offerAdminDetails], error) {
	for _, text := range urls {
		if url, err := c.parseOfferURL(text); err == nil {
			if _, err := c.modelNamed(url.User, url.Model); err != nil {
				return nil, err
			}
		}
	}
	return each(urls, func(url string) result[offerAdminDetails] {
		var details offerAdminDetails
		err := c.withOffer(url, func(s *state.State, o *state.Offer) error {
			if !c.offerAccess(s, o).Allows(needed) {
				return state.ErrPermission
			}
			details = c.describeOffer(s, o)
			return nil
		})
		return resultOf(&details, err)
	}), nil
}

func (c *caller) applicationOffers(args offerURLs) (listResults[result[offerAdminDetails]], error) {
	found, err := c.lookUpOffers(args.URLs, state.Read)
	return listResults[result[offerAdminDetails]]{found}, err
}

type consumeDetailsArg struct {
	URLs offerURLs `json:"offer-urls"`
}

type consumeDetails struct {
	failure
	Offer      *offerDetails       `json:"offer,omitempty"`
	Macaroon   *macaroon.Macaroon  `json:"macaroon,omitempty"`
	Controller *ExternalController `json:"external-controller,omitempty"`
}

// ExternalController is how one controller reaches another.
type ExternalController struct {
	Tag    string   `json:"controller-tag"`
	Alias  string   `json:"controller-alias"`
	Addrs  []string `json:"addrs"`
	CACert string   `json:"ca-cert"`
}

// getConsumeDetails gives a macaroon that is good for nothing, since no sandbox
// ever dials another.
func (c *caller) getConsumeDetails(args consumeDetailsArg) (listResults[consumeDetails], error) {
	found, err := c.lookUpOffers(args.URLs.URLs, state.Consume)
	return listResults[consumeDetails]{each(found, func(r result[offerAdminDetails]) consumeDetails {
		if r.Result == nil {
			return consumeDetails{failure: r.failure}
		}
		m, err := macaroon.New([]byte(c.controller.UUID()), []byte(r.Result.UUID), "juju model", macaroon.V2)
		return consumeDetails{failed(err), &r.Result.offerDetails, m, &ExternalController{
			Tag: value.ControllerKind.Tag(c.controller.UUID()), Addrs: []string{c.controller.Addr()}, CACert: c.controller.CACert(),
		}}
	})}, err
}

type consumeArgs struct {
	Args []consumeArg `json:"args"`
}

type consumeArg struct {
	offerDetails
	Alias      string              `json:"application-alias"`
	Controller *ExternalController `json:"external-controller"`
}

// consume believes what it is told of the offer. Assumed. It dials nothing, and so
// succeeds without an external controller, or with a wrong one. It saves one before it
// adds the saas, and for all the controller's models. Read in Juju's source.
func (c *caller) consume(args consumeArgs) (results[failure], error) {
	return try(args.Args, func(arg consumeArg) error {
		modelUUID, err := value.ModelKind.ID(arg.ModelTag)
		if err != nil {
			return err
		}
		if _, err := value.ParseOfferURL(arg.URL); err != nil {
			return err
		}
		if arg.Controller != nil {
			id, err := value.ControllerKind.ID(arg.Controller.Tag)
			if err != nil {
				return err
			}
			if id != c.controller.UUID() {
				c.controller.SaveExternal(modelUUID, *arg.Controller)
			}
		}
		endpoints := each(arg.Endpoints, func(e remoteEndpoint) charm.Relation {
			return charm.Relation{Name: e.Name, Role: e.Role, Interface: e.Interface, Scope: charm.GlobalScope}
		})
		return c.model.Do(func(s *state.State) error {
			return s.Consume(state.Saas{
				Name: cmp.Or(arg.Alias, arg.Name), URL: arg.URL, ModelUUID: modelUUID, OfferUUID: arg.UUID, Endpoints: endpoints, User: c.user.Name,
			})
		})
	}), nil
}
