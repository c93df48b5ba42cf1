package state

import (
	"fmt"
	"slices"
	"strings"
)

// A client destroys an entity, which as a rule only marks it as dying. The agents
// then remove it, once what depends on it has gone.

// Removal says how units and machines are to go.
type Removal struct {
	// DestroyStorage takes the storage that would otherwise be detached.
	DestroyStorage bool
	// Force does not depend on agents, and Grace gives them a while before that.
	Force, Grace bool
}

// Takes reports whether storage goes with its unit. Seen on Juju.
func (r Removal) Takes(storage *Storage) bool { return r.DestroyStorage || !storage.Detachable }

// DestroyApplication leaves the application's units alive, for the agents to
// reach. Seen on Juju. Its offers go too, unless they are in use. Read in Juju's
// source. On Juju 4 the units are dying at once, and since its pull request 22212
// an offer in use is no obstacle. Read in its source.
func (s *State) DestroyApplication(app *Application, how Removal) error {
	if err := s.checkConsumers(app); err != nil && !s.Rules.ConsumersUnchecked {
		return fmt.Errorf("cannot destroy application %q: %w", app.Name, err)
	}
	s.disconnect(app)
	for _, offer := range s.OffersOf(app) {
		delete(s.Offers, offer.Name)
	}
	if app.Life == Alive || how.Force {
		app.Life, app.Removal = Dying, how
	}
	for _, r := range s.RelationsOf(app.Name) {
		if !s.outlives(r, app) {
			s.DestroyRelation(r)
		}
	}
	switch {
	case s.Rules.RemovalJobs:
		for _, unit := range app.Units {
			s.DestroyUnit(unit, how)
		}
	case !s.Kubernetes(): // There Juju waits to hear that nothing is left in the cluster.
		s.RemoveApplication(app)
	}
	return nil
}

// outlives reports whether a relation stays when its application is destroyed. On Juju 4
// one to a saas does, and the application is then dying for ever. Seen on Juju. That
// force, or removing the relation afterwards, lets it go is assumed.
func (s *State) outlives(r *Relation, app *Application) bool {
	_, other := r.Ends(app.Name)
	return s.Rules.SaasRelationsStay && s.Saas[other.Application] != nil && !app.Removal.Force
}

// RemoveApplication removes a dying application that has no units or relations
// left, and reports whether it did.
func (s *State) RemoveApplication(app *Application) bool {
	if app.Life == Alive || len(app.Units) > 0 || len(s.RelationsOf(app.Name)) > 0 {
		return false
	}
	delete(s.Applications, app.Name)
	s.dropUnusedCharm(app.Charm)
	for _, secret := range s.Secrets {
		secret.Grants = without(secret.Grants, app.Name)
	}
	return true
}

// DestroyUnit removes at once a principal whose agent never ran, and that has no
// storage. Force reaches one that is dying already. Read in Juju's source.
func (s *State) DestroyUnit(unit *Unit, how Removal) {
	if unit.Life == Alive || how.Force {
		how.DestroyStorage = how.DestroyStorage || unit.Removal.DestroyStorage
		unit.Life, unit.Removal = Dying, how
	}
	switch {
	case s.Rules.RemovalJobs:
		destroyIfVacated(unit.Host(), how)
	case !unit.Started() && unit.Principal == nil && len(unit.Storage) == 0:
		s.RemoveUnit(unit)
	}
}

// destroyIfVacated marks a machine as dying once all its units are, subordinates included,
// unless it has a container. Juju 4 asks this when a unit is destroyed, and not when it
// goes. Read in its source.
func destroyIfVacated(m *Machine, how Removal) {
	if m == nil || len(m.Containers) > 0 {
		return
	}
	alive := func(u *Unit) bool { return u.Life == Alive }
	if !slices.ContainsFunc(m.Units, func(u *Unit) bool { return alive(u) || slices.ContainsFunc(u.Subordinates, alive) }) {
		m.destroy(how)
	}
}

// destroy marks a machine as dying. The force of its last unit is the machine's too. Read
// in Juju's source.
func (m *Machine) destroy(how Removal) {
	if m.Life == Alive {
		m.Life = Dying
	}
	if how.Force {
		m.Removal = how
	}
}

// RemoveUnit removes a unit with any subordinates that are left. Its machine
// starts to go too, unless it has another unit or a container. Seen on Juju 3.
func (s *State) RemoveUnit(unit *Unit) {
	for _, subordinate := range unit.Subordinates {
		s.RemoveUnit(subordinate)
	}
	for _, storage := range unit.Storage {
		s.releaseStorage(storage, unit.Removal)
	}
	s.releaseActions(unit)
	app := unit.Application
	app.Units, unit.Removed = without(app.Units, unit), true
	if app.Leader == unit {
		app.Leader = nil
	}
	if principal := unit.Principal; principal != nil {
		principal.Subordinates = without(principal.Subordinates, unit)
	}
	if m := unit.Machine; m != nil {
		m.Units = without(m.Units, unit)
		if len(m.Units)+len(m.Containers) == 0 && !s.Rules.RemovalJobs {
			m.destroy(unit.Removal)
		}
	}
}

// releaseStorage parts storage from its unit. Static storage stays attached to its
// machine, with no owner, although Juju's reply lists it as destroyed. Read in
// Juju's source.
func (s *State) releaseStorage(storage *Storage, how Removal) {
	switch {
	case storage.Machine != nil && !how.DestroyStorage:
		storage.Unit = nil
	case how.Takes(storage):
		s.Storage = without(s.Storage, storage)
	default:
		storage.Unit, storage.Status = nil, NewStatus(Detached, "")
	}
}

// DestroyMachine refuses a machine that has a container or a unit, unless it is forced.
func (s *State) DestroyMachine(m *Machine, how Removal) error {
	if how.Force {
		s.forceMachine(m, how)
		return nil
	}
	check := checkVacating
	if s.Rules.RemovalJobs {
		check = s.checkVacant
	}
	if err := check(m); err != nil {
		return err
	}
	m.destroy(how)
	return nil
}

// forceMachine on Juju 4 also forces each container and unit. Read in its source.
func (s *State) forceMachine(m *Machine, how Removal) {
	m.destroy(how)
	if !s.Rules.RemovalJobs {
		return
	}
	for _, container := range m.Containers {
		s.forceMachine(container, how)
	}
	for _, unit := range m.Units {
		s.DestroyUnit(unit, how)
		for _, subordinate := range unit.Subordinates {
			s.DestroyUnit(subordinate, how)
		}
	}
}

// checkVacant counts dying units too, and gives no code. Read in the source of Juju 4.
func (s *State) checkVacant(m *Machine) error {
	const refusal = "removing machine: machine %q: cannot set machine %[1]q to dying without force: machine has %s"
	switch {
	case len(m.Containers) > 0:
		return fmt.Errorf(refusal, s.UUIDOf(m.ID), "containers")
	case len(m.Units) > 0:
		return fmt.Errorf(refusal, s.UUIDOf(m.ID), "units")
	}
	return nil
}

// checkVacating lets pass the units that are on their way out. Read in the source of Juju 3.
func checkVacating(m *Machine) error {
	if len(m.Containers) > 0 {
		var ids []string
		for _, container := range m.Containers {
			ids = append(ids, container.ID)
		}
		return HasContainers.Errorf("machine %s is hosting containers %q", m.ID, strings.Join(ids, ","))
	}
	for _, unit := range m.Units {
		if unit.Life == Alive && unit.Application.Life == Alive {
			return HasAssignedUnits.Errorf("machine %s has unit %q assigned", m.ID, unit.Name)
		}
	}
	return nil
}

// KillMachine removes a machine's containers and units, and leaves it dead. It reports
// whether that changed anything.
func (s *State) KillMachine(m *Machine) bool {
	if m.Life == Dead {
		return false
	}
	for _, container := range m.Containers {
		s.RemoveMachine(container)
	}
	for _, unit := range m.Units {
		s.RemoveUnit(unit)
	}
	m.Life = Dead
	return true
}

// RemoveMachine removes a machine with any containers, units and static storage that
// are left.
func (s *State) RemoveMachine(m *Machine) {
	s.KillMachine(m)
	for _, storage := range s.Storage {
		if storage.Machine == m {
			s.Storage = without(s.Storage, storage)
		}
	}
	if m.Host != nil {
		m.Host.Containers = without(m.Host.Containers, m)
	}
	s.Machines = without(s.Machines, m)
	delete(s.machines, m.ID)
}

// DestroyRelation removes at once a relation that no unit is in. Assumed. Any other
// looks normal in status until its hooks have run. Seen on Juju. Juju 4 leaves each
// to a job. Read in its source.
func (s *State) DestroyRelation(r *Relation) {
	r.Life = Dying
	if !s.Rules.RemovalJobs && (r.Status.Value == Joining || !s.HasStartedUnit(r)) {
		s.RemoveRelation(r)
	}
}

// HasStartedUnit reports whether any unit could be in a relation.
func (s *State) HasStartedUnit(r *Relation) bool {
	return slices.ContainsFunc(r.Endpoints, func(end Endpoint) bool {
		app := s.Applications[end.Application]
		return app != nil && slices.ContainsFunc(app.Units, (*Unit).Started)
	})
}

// RemoveRelation removes a relation, and a dying saas that it was the last of.
func (s *State) RemoveRelation(r *Relation) {
	s.Relations = without(s.Relations, r)
	for _, end := range r.Endpoints {
		if saas := s.Saas[end.Application]; saas != nil && saas.Life == Dying && len(s.RelationsOf(saas.Name)) == 0 {
			delete(s.Saas, saas.Name)
		}
	}
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
