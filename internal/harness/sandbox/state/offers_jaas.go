package state

import (
	"errors"
	"slices"
)

// This file has access to offers as JIMM keeps it: each level is a relation of its
// own, and a user may hold several. Read in JIMM's source.

var (
	errUnknownAccess  = errors.New("unknown application offer access")
	errOtherRelations = errors.New("unable to completely revoke given access due to other relations; try to remove them as well")
)

// JAASAccess is the highest level that a user has of their own, as one of
// Everyone, or as an admin of the model.
func (s *State) JAASAccess(o *Offer, user string) Access {
	switch {
	case s.Users[user] == Admin:
		return Admin
	case o.Users[user].Allows(o.Users[Everyone]):
		return o.Users[user]
	}
	return o.Users[Everyone]
}

// JAASGrant adds a relation, unless the user has that much already in any way. It
// refuses an unknown level, which JIMM ignores if the user has any access.
func (s *State) JAASGrant(o *Offer, user string, access Access) error {
	if !slices.Contains(offerLevels, access) {
		return errUnknownAccess
	}
	if !s.JAASAccess(o, user).Allows(access) {
		o.setRelations(user, append(o.relations(user), access))
	}
	return nil
}

// JAASRevoke deletes one relation, if it is there. It fails afterwards if the user
// still has that much.
func (s *State) JAASRevoke(o *Offer, user string, access Access) error {
	if !slices.Contains(offerLevels, access) {
		return errUnknownAccess
	}
	o.setRelations(user, slices.DeleteFunc(o.relations(user), func(held Access) bool { return held == access }))
	if s.JAASAccess(o, user).Allows(access) {
		return errOtherRelations
	}
	return nil
}

// relations lists a user's own levels, lowest first.
func (o *Offer) relations(user string) []Access {
	if o.Users[user] == "" {
		return nil
	}
	return append(slices.Clone(o.beneath[user]), o.Users[user])
}

func (o *Offer) setRelations(user string, rising []Access) {
	delete(o.Users, user)
	delete(o.beneath, user)
	if top := len(rising) - 1; top >= 0 {
		o.beneath[user], o.Users[user] = rising[:top], rising[top]
	}
}
