package state

import (
	"fmt"
	"maps"
	"slices"

	"github.com/google/uuid"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// Access is a level of access to a model or an offer. The zero value is none.
type Access string

// A model has read, write and admin. An offer has read, consume and admin.
const (
	Read    Access = "read"
	Consume Access = "consume"
	Write   Access = "write"
	Admin   Access = "admin"
)

// Allows reports whether a is at least the level needed.
func (a Access) Allows(needed Access) bool {
	rising := []Access{Read, Consume, Write, Admin}
	return slices.Index(rising, a) >= slices.Index(rising, needed)
}

// Everyone stands for all external users.
const Everyone = "everyone@external"

// Offer lets other models relate to an application.
type Offer struct {
	UUID, Name  string
	Description string
	Application *Application
	// Endpoints is by the names that consumers use.
	Endpoints map[string]charm.Relation
	Users     map[string]Access
	// beneath holds the lower levels that JAAS keeps for a user, lowest first.
	beneath map[string][]Access
}

// OfferArgs asks for an offer.
type OfferArgs struct {
	Name, Application  string
	Description, Owner string
	// Endpoints holds the application's, by the names that consumers are to use.
	Endpoints map[string]string
}

// OffersOf lists an application's offers.
func (s *State) OffersOf(app *Application) []*Offer {
	return slices.DeleteFunc(Sorted(s.Offers), func(o *Offer) bool { return o.Application != app })
}

// Offer makes an offer, or replaces the endpoints of one. It keeps an endpoint
// that is in use. Seen on Juju. A forgotten connection does not count, and its
// relation outlives the endpoint. Read in Juju's source.
func (s *State) Offer(args OfferArgs) error {
	app, err := s.Application(args.Application)
	if err != nil {
		return fmt.Errorf("getting offered application %s: %w", args.Application, err)
	}
	endpoints, err := s.offeredEndpoints(app, args)
	if err != nil {
		return fmt.Errorf("cannot add application offer %q: %w", args.Name, err)
	}
	offer := s.Offers[args.Name]
	if offer != nil && s.Rules.FixedOffers {
		return offer.checkUnchanged(app, endpoints)
	}
	if offer == nil {
		offer = &Offer{UUID: uuid.NewString(), Name: args.Name, Users: map[string]Access{args.Owner: Admin, Everyone: Read}, beneath: map[string][]Access{}}
	}
	for _, c := range s.ConnectionsOf(offer) {
		name := c.Consumer.OfferEndpoint
		if _, kept := endpoints[name]; !kept {
			return fmt.Errorf("cannot update application offer %q: application endpoint %q has active consumers", args.Name, name)
		}
	}
	offer.Application, offer.Endpoints, offer.Description = app, endpoints, args.Description
	if offer.Description == "" {
		offer.Description = app.Charm.Meta.Description
	}
	s.Offers[offer.Name] = offer
	return nil
}

// checkUnchanged refuses to change an offer. Seen on Juju 4. The code, and that the same
// offer may be made again, were read in its reference.
func (o *Offer) checkUnchanged(app *Application, endpoints map[string]charm.Relation) error {
	sameName := func(a, b charm.Relation) bool { return a.Name == b.Name }
	if o.Application != app || !maps.EqualFunc(o.Endpoints, endpoints, sameName) {
		return BadRequest.Errorf("offer %q already exists, updating offers is not supported", o.Name)
	}
	return nil
}

func (s *State) offeredEndpoints(app *Application, args OfferArgs) (map[string]charm.Relation, error) {
	if !value.IsName(args.Name) {
		return nil, NotValid.Errorf("offer name %q not valid", args.Name)
	}
	if app.Life != Alive {
		return nil, errNotAlive
	}
	endpoints := map[string]charm.Relation{}
	for _, alias := range sortedKeys(args.Endpoints) {
		found, err := s.endpoints(app.Name + ":" + args.Endpoints[alias])
		if err != nil {
			return nil, err
		}
		if scope := found[0].Scope; scope != charm.GlobalScope {
			return nil, fmt.Errorf("can only offer endpoints with global scope, provided scope %q", scope)
		}
		endpoints[alias] = found[0].Relation
	}
	return endpoints, nil
}

// RemoveOffer refuses an offer that is in use, unless it is forced. Seen on Juju.
// Juju finds the relations to count or remove by their records, so that of a
// forgotten connection stays, forced or not. Read in Juju's source. The words of
// Juju 4 are from its reference.
func (s *State) RemoveOffer(offer *Offer, force bool) error {
	connections := s.ConnectionsOf(offer)
	if n := len(connections); n > 0 && !force {
		return s.Rules.Wording(fmt.Errorf("cannot delete application offer %q: offer has %s", offer.Name, count(n, "relation")),
			fmt.Errorf("deleting offer %q: cannot delete offer {%[1]q}, it has %d connections", offer.UUID, n))
	}
	for _, c := range connections {
		s.Connections = without(s.Connections, c)
	}
	delete(s.Offers, offer.Name)
	return nil
}

var offerLevels = []Access{Read, Consume, Admin}

// Grant raises a user's access. To repeat it is an error with no code. Read in
// Juju's source, and seen on Juju 4.
func (s *State) Grant(o *Offer, user string, access Access) error {
	if !slices.Contains(offerLevels, access) {
		return NotValid.Errorf("%q offer access not valid", access)
	}
	if o.Users[user].Allows(access) {
		return s.Rules.Wording(fmt.Errorf("user already has %q access or greater", access),
			fmt.Errorf("could not grant offer access for %q: user %[1]q already has %q access or greater", user, access))
	}
	o.Users[user] = access
	return nil
}

// Revoke leaves a user with the level below the given one. Read in Juju's source.
// That it does so even for a user who had less is assumed.
func (o *Offer) Revoke(user string, access Access) error {
	level := slices.Index(offerLevels, access)
	switch {
	case level < 0:
		return NotValid.Errorf("%q offer access not valid", access)
	case o.Users[user] == "":
		return NotFound.Errorf("could not revoke offer access: offer user %q does not exist", user)
	case access == Read:
		delete(o.Users, user)
	default:
		o.Users[user] = offerLevels[level-1]
	}
	delete(o.beneath, user)
	return nil
}
