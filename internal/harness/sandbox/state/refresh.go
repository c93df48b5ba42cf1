package state

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// Refresh asks for an application's charm, origin or resources to change.
type Refresh struct {
	CharmURL string
	Origin   Origin
	Settings Input
	Bindings map[string]string
	Storage  map[string]value.Storage
	// Resources holds pending IDs. A resource that it does not name stays.
	Resources map[string]string
	// Force overrides what the charm assumes, its limits and its LXD profile.
	Force     bool
	ForceBase bool
}

// SetCharm refreshes an application. Its units follow in their own time.
func (s *State) SetCharm(app *Application, r Refresh) error {
	if err := r.Origin.check(); err != nil {
		return err
	}
	ch, err := s.Charm(r.CharmURL)
	if err != nil {
		return err
	}
	if s.Rules.StrictRefresh {
		return s.refreshStrictly(app, ch, r)
	}
	if err := s.checkKind(app.Charm, ch); err != nil {
		return err
	}
	if err := s.checkAssumes(ch); err != nil && !r.Force {
		return err
	}
	next, err := s.refreshed(app, ch, r)
	if err != nil {
		return fmt.Errorf("updating charm config: cannot upgrade application %q to charm %q: %w", app.Name, r.CharmURL, err)
	}
	old := app.Charm
	*app = next
	s.dropPending(app.Name, r.Resources)
	if ch != old {
		s.growStorage(app, old)
		s.dropStalePeers(app)
		s.addPeerRelations(app)
	}
	return nil
}

// checkKind refuses a charm that is too unlike the old one. Seen on Juju.
func (s *State) checkKind(old, ch *Charm) error {
	if err := checkPodChange(old.Meta, ch.Meta); err != nil && s.Kubernetes() {
		return err
	}
	if old.formatV2() && !ch.formatV2() {
		return errors.New("cannot downgrade from v2 charm format to v1")
	}
	return nil
}

// refreshed returns the application as it would be, without changing it. Options
// and storage change only along with the charm. Read in Juju's source.
func (s *State) refreshed(app *Application, ch *Charm, r Refresh) (next Application, err error) {
	if err := checkReplacement(app, ch, r); err != nil {
		return next, err
	}
	options, config, err := s.parseInput(ch.Config, r.Settings)
	if err != nil {
		return next, err
	}
	next = *app
	next.Charm, next.Origin, next.Config = ch, r.Origin, merged(app.Config, config)
	if ch != app.Charm {
		next.Options = merged(keptOptions(app.Options, ch.Config), options)
		if next.Storage, err = s.refreshedStorage(app, ch, r.Storage); err != nil {
			return next, err
		}
		if err := s.checkShortfalls(app, ch, next.Storage); err != nil {
			return next, err
		}
		if err := s.checkRelations(app, ch, r.Force); err != nil {
			return next, err
		}
	}
	if next.Resources, err = s.resolvePending(app, r.Resources); err != nil {
		return next, err
	}
	next.Bindings, err = s.rebound(app, ch, r.Bindings, r.Force)
	return next, err
}

var errSubordinacy = errors.New("cannot change an application's subordinacy")

// checkReplacement lets only a sidecar charm move to another base. Seen on Juju.
func checkReplacement(app *Application, ch *Charm, r Refresh) error {
	base := app.Origin.Base
	switch {
	case ch.Meta.Subordinate != app.Subordinate():
		return errSubordinacy
	case !ch.sidecar() && (!ch.supportsOS(base.OS) || !r.ForceBase && !ch.supports(base)):
		return NotSupported.Errorf("base %q not supported by charm, the charm supported bases are: %v", base, ch.Bases())
	}
	if err := ch.LXDProfile.Validate(); err != nil && !r.Force {
		return fmt.Errorf("validating lxd profile: %w", err)
	}
	return cmp.Or(checkDeploymentChange(app.Charm.Meta.Deployment, ch.Meta.Deployment), checkMoveToSidecar(app, ch))
}

// keptOptions drops, in silence, those that a new charm lacks or gives another
// type. Read in Juju's source.
func keptOptions(options Settings, declared charm.Config) Settings {
	kept := Settings{}
	for name, v := range options {
		if v, err := declared.Coerce(name, v); err == nil {
			kept[name] = v
		}
	}
	return kept
}

// checkRelations refuses a charm that would break a relation, other than a peer
// relation, or that allows fewer than there are. Seen on Juju.
func (s *State) checkRelations(app *Application, ch *Charm, force bool) error {
	for _, declared := range ch.Meta.Relations() {
		n := s.countRelations(Endpoint{app.Name, declared})
		if declared.Limit > 0 && n > declared.Limit && !force {
			return QuotaExceeded.Errorf("new charm version imposes a maximum relation limit of %d for %s:%s which cannot be satisfied by the number of already established relations (%d)",
				declared.Limit, app.Name, declared.Name, n)
		}
	}
	for _, r := range s.withConsumers(app.Name) {
		if end, _ := r.Ends(app.Name); end.Role != charm.Peer && !end.implementedBy(ch) {
			return fmt.Errorf("would break relation %q", r.Key())
		}
	}
	return nil
}

func (s *State) dropStalePeers(app *Application) {
	for _, r := range s.RelationsOf(app.Name) {
		end, _ := r.Ends(app.Name)
		if _, kept := app.Charm.Meta.Peers[end.Name]; end.Role == charm.Peer && !kept {
			s.DestroyRelation(r)
		}
	}
}

func (s *State) refreshedStorage(app *Application, ch *Charm, changes map[string]value.Storage) (map[string]value.Storage, error) {
	directives := map[string]value.Storage{}
	for _, old := range Sorted(app.Charm.Meta.Storage) {
		store, kept := ch.Meta.Storage[old.Name]
		inUse := slices.ContainsFunc(app.Units, func(u *Unit) bool { return u.countStorage(old.Name) > 0 })
		switch {
		case kept:
			if err := checkStoreChange(old, store); err != nil {
				return nil, fmt.Errorf("existing storage %q %w", old.Name, err)
			}
			directives[old.Name] = app.Storage[old.Name]
		case old.CountMin > 0:
			return nil, fmt.Errorf("required storage %q removed", old.Name)
		case inUse:
			return nil, fmt.Errorf("in-use storage %q removed", old.Name)
		}
	}
	for name, directive := range changes {
		if _, declared := ch.Meta.Storage[name]; declared {
			directives[name] = directive
		}
	}
	return s.storageDirectives(ch, directives)
}

// checkStoreChange refuses what would change the meaning of storage. Seen on Juju.
func checkStoreChange(old, store charm.Storage) error {
	switch {
	case store.Type != old.Type:
		return fmt.Errorf("type changed from %q to %q", old.Type, store.Type)
	case store.Shared != old.Shared:
		return fmt.Errorf("shared changed from %v to %v", old.Shared, store.Shared)
	case store.ReadOnly != old.ReadOnly:
		return fmt.Errorf("read-only changed from %v to %v", old.ReadOnly, store.ReadOnly)
	case store.Location != old.Location:
		return fmt.Errorf("location changed from %q to %q", old.Location, store.Location)
	case store.CountMax >= 0 && old.CountMax < 0:
		return fmt.Errorf("range contracted: max decreased from <unbounded> to %d", store.CountMax)
	case store.CountMax >= 0 && store.CountMax < old.CountMax:
		return fmt.Errorf("range contracted: max decreased from %d to %d", old.CountMax, store.CountMax)
	case old.Location != "" && old.CountMax == 1 && store.CountMax != 1:
		return errors.New("with location changed from single to multiple")
	}
	return nil
}

// shortfall is how many instances a refresh adds to a unit: all that is asked for of
// a new store, and the least that the charm now needs of an old one. Read in Juju's source.
func shortfall(unit *Unit, old *Charm, store charm.Storage, directive value.Storage) uint64 {
	if _, had := old.Meta.Storage[store.Name]; had {
		return uint64(max(0, store.CountMin-unit.countStorage(store.Name)))
	}
	return directive.Count
}

func (s *State) checkShortfalls(app *Application, ch *Charm, directives map[string]value.Storage) error {
	for _, unit := range app.Units {
		for _, store := range Sorted(ch.Meta.Storage) {
			directive := directives[store.Name]
			if shortfall(unit, app.Charm, store, directive) == 0 {
				continue
			}
			if err := s.checkGrowth(unit, store, directive.Pool); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *State) growStorage(app *Application, old *Charm) {
	for _, unit := range app.Units {
		for _, store := range Sorted(app.Charm.Meta.Storage) {
			directive := app.Storage[store.Name]
			directive.Count = shortfall(unit, old, store, directive)
			s.insertStorage(unit, store.Name, directive)
		}
		s.placeStorage(unit)
	}
}
