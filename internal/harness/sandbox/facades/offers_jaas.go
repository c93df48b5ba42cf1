package facades

import (
	"maps"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

// This file has the rules for offers that hold behind a jaas.Front. JIMM applies
// them itself. They are here so that all fronts share one record of access, and
// the link sees each call. Read in JIMM's source.

var errJAASUnauthorized = state.Unauthorized.Errorf("unauthorized")

func (c *caller) viaJAAS() bool { return c.user.Token != "" }

// checkJAASOffer refuses to replace an offer.
func (c *caller) checkJAASOffer(s *state.State, name string) error {
	switch {
	case c.access(s) != state.Admin:
		return errJAASUnauthorized
	case s.Offers[name] != nil:
		return state.AlreadyExists.Errorf("offer %s already exists, please use a different name", offerURL(s, name))
	}
	return nil
}

func (c *caller) modifyJAASAccess(s *state.State, o *state.Offer, user string, change offerAccessChange) error {
	switch {
	case s.JAASAccess(o, c.user.Name) != state.Admin:
		return errJAASUnauthorized
	case change.Action == "grant":
		return s.JAASGrant(o, user, change.Access)
	case change.Action == "revoke":
		return s.JAASRevoke(o, user, change.Access)
	}
	return state.BadRequest.Errorf("unknown action %q", change.Action)
}

// jaasReaderUsers is what a caller who is not an offer's admin sees of its users:
// their own relation and everyone's.
func (c *caller) jaasReaderUsers(o *state.Offer) (users []offerUser) {
	for _, user := range slices.Sorted(maps.Keys(o.Users)) {
		if user == c.user.Name || user == state.Everyone {
			users = append(users, offerUser{User: user, Access: o.Users[user]})
		}
	}
	return users
}
