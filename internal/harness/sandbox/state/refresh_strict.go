package state

import (
	"errors"
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
)

// IncompatibleBase is the code of a refresh to another base that was not forced.
const IncompatibleBase Code = "incompatible base"

// refreshStrictly is how Juju 4 refreshes. It ignores the settings and resources that it is
// given, and heeds storage and bindings. Read in Juju's source. That it does the same when
// the charm is the one that the application has is assumed.
func (s *State) refreshStrictly(app *Application, ch *Charm, r Refresh) (err error) {
	if err := s.checkSuccessor(app, ch, r); err != nil {
		return err
	}
	next := *app
	next.Charm, next.Origin, next.Options = ch, r.Origin, rereadOptions(app.Options, ch.Config)
	if next.Storage, err = s.overridden(app.Storage, ch, r.Storage); err != nil {
		return err
	}
	if err := s.bindByName(&next, r.Bindings, false); err != nil {
		return err
	}
	old := app.Charm
	*app = next
	if ch != old {
		s.growStorage(app, old)
		s.addPeerRelations(app)
	}
	return nil
}

// checkSuccessor lets only a change of base be forced, and needs that of any charm. Seen on
// Juju. That it refuses a change of subordinacy is assumed.
func (s *State) checkSuccessor(app *Application, ch *Charm, r Refresh) error {
	switch from, to := app.Origin.Base, r.Origin.Base; {
	case ch.Meta.Subordinate != app.Subordinate():
		return errSubordinacy
	case !from.Compatible(to) && !r.ForceBase:
		return IncompatibleBase.Errorf("cannot set charm %q: refreshing application from base %q to %q: incompatible base for charm", r.CharmURL, from, to)
	case s.Kubernetes() && !sameStores(app.Charm.Meta, ch.Meta):
		return NotSupported.Errorf("updating storage declarations on a StatefulSet during charm upgrade is not supported; deploy a new charm")
	}
	for _, old := range Sorted(app.Charm.Meta.Storage) {
		if err := checkStoreKept(old, ch); err != nil {
			return NotSupported.Errorf("cannot set charm %q because storage definition %q %v", r.CharmURL, old.Name, err)
		}
	}
	for _, relation := range s.withConsumers(app.Name) {
		end, _ := relation.Ends(app.Name)
		if err := s.checkEndpointKept(end, ch); err != nil {
			return err
		}
	}
	return nil
}

// checkStoreKept compares a store with the old charm's, whatever the application has of it.
// Seen on Juju.
func checkStoreKept(old charm.Storage, ch *Charm) error {
	switch store, kept := ch.Meta.Storage[old.Name]; {
	case !kept:
		return errors.New("removed")
	case store.MinimumSize > old.MinimumSize:
		return fmt.Errorf("new minimum size %d MiB exceeds existing minimum size %d MiB", store.MinimumSize, old.MinimumSize)
	case store.CountMin > old.CountMin:
		return fmt.Errorf("new minimum count %d exceeds existing minimum count %d", store.CountMin, old.CountMin)
	default:
		return checkStoreChange(old, store)
	}
}

// checkEndpointKept is for an endpoint that has a relation, which a peer endpoint always
// does. Seen on Juju for one that is gone, and otherwise read in its source.
func (s *State) checkEndpointKept(end Endpoint, ch *Charm) error {
	next, kept := ch.Meta.Relation(end.Name)
	switch n := s.countRelations(end); {
	case end.implicit():
		return nil
	case !kept && end.Role == charm.Peer:
		return fmt.Errorf("charm has no corresponding peer relation %q. Please scale down to 0 units to refresh", end.Name)
	case !kept:
		return fmt.Errorf("charm has no corresponding relation %q", end.Name)
	case next.Role != end.Role:
		return fmt.Errorf("cannot change role of relation %q from %s to %s", end.Name, end.Role, next.Role)
	case next.Interface != end.Interface:
		return fmt.Errorf("cannot change interface of relation %q from %s to %s", end.Name, end.Interface, next.Interface)
	case next.Scope == charm.ContainerScope && end.Scope == charm.GlobalScope:
		return fmt.Errorf("cannot change scope of relation %q from global to container", end.Name)
	case next.Limit > 0 && n > next.Limit:
		return fmt.Errorf("new charm version imposes a maximum relation limit of %d for %q which cannot be satisfied by the number of already established relations (%d)",
			next.Limit, end.Name, n)
	}
	return nil
}

// rereadOptions keeps the options whose text a new charm accepts. No text passes for a
// float, so every float goes back to its default, in silence. Seen on Juju.
func rereadOptions(options Settings, declared charm.Config) Settings {
	kept := Settings{}
	for name, v := range options {
		if v, err := coerceOption(declared, name, fmt.Sprint(v)); err == nil {
			kept[name] = v
		}
	}
	return kept
}
