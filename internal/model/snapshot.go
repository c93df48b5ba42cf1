// Package model holds what is known of a Juju model at one moment.
package model

import (
	"slices"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/juju/status"
	"github.com/juju-bundler/juju-bundler/internal/juju/version"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

// Snapshot is a model as it was read. Whoever builds one calls Index on it.
type Snapshot struct {
	Name, UUID string
	Address    Address
	Kubernetes bool
	Cloud      Cloud
	// Saved marks a snapshot made from saved status output, which holds no
	// record, settings, spaces or storage.
	Saved bool
	// User is who read the snapshot, and Version the model's Juju version.
	User         string
	Version      version.Number
	Capabilities Capabilities
	// ClusterVersion is that of Kubernetes, if it was read.
	ClusterVersion version.Number
	// Now is the controller's clock, against which every Since is read.
	Now time.Time

	// Own holds the model's settings as they were read. DefaultBase, Constraints, DefaultSpace
	// and Pools follow from those in force, which WithSettings changes.
	Own OwnSettings
	// DefaultBase is empty unless the operator has set one.
	DefaultBase  base.Base
	Constraints  constraints.Value
	CharmhubURL  string
	Spaces       []string
	DefaultSpace string
	// Zones is empty unless they were asked for, and the cloud has some.
	Zones  []string
	Pools  Pools
	Blocks Blocks

	// Machines holds containers too.
	Machines     map[string]*Machine
	Applications map[string]*Application
	Relations    []Relation
	Saas         map[string]*Saas
	Offers       map[string]*Offer
	Storage      []Storage
	Secrets      Secrets
	Record       record.Record

	// LocalRelations holds Juju's numbers for those within the model, peer relations too.
	LocalRelations []int
	// OffersHidden is set when only a model admin could list the offers.
	OffersHidden bool
	// Unlisted is keyed by the applications whose consumers were asked for.
	Unlisted map[string]UnlistedConsumers
	// RemoteOffers holds, by URL, the offers of other models that were asked for.
	RemoteOffers map[string]RemoteOffer
	// SaasOffers holds, by name, where the bundle's saas have their offers.
	SaasOffers map[string]OfferAddress
	// UnknownUsers lists those asked for that the controller does not have.
	UnknownUsers []string
}

// Status is the state of an agent, a workload or an instance.
type Status struct {
	Value   status.Status
	Message string
	Since   time.Time
}

// Relation joins two applications. Peer relations are not kept.
type Relation struct {
	Ends [2]object.Endpoint
	// Container marks a relation that puts a subordinate beside a principal.
	Container bool
	// Status is zero for one that is only planned, and in saved status.
	Status Status `json:"-"`
}

// OutOfService reports whether the relation exists, and carries nothing.
func (r Relation) OutOfService() bool {
	return r.Status.Value == status.Error || r.Status.Value == status.Broken || r.Status.Value.IsSuspended()
}

// ID identifies the relation whichever way round its ends were written.
func (r Relation) ID() object.Relation {
	return object.Between(r.Ends[0], r.Ends[1])
}

// Key is the relation's ID as text.
func (r Relation) Key() string {
	return r.ID().String()
}

// Blocks holds what "juju disable-command" has turned off. Either may be nil.
type Blocks struct {
	Changes, Removals *Block
}

// Block is a ban on some commands.
type Block struct {
	// Message is the reason that was given, if any.
	Message string
}

// Storage is a storage instance attached to a unit.
type Storage struct {
	// ID is only the storage's name in its charm if the controller cannot list instances.
	ID   string
	Unit string
	Fate Fate
}

// Fate is what becomes of storage when its unit is removed.
type Fate string

// The fates. Storage whose fate is unknown counts as lost.
const (
	FateUnknown   Fate = ""
	FateDestroyed Fate = "destroyed"
	// FateDetached is that of storage that can outlive its unit and machine.
	FateDetached Fate = "detached"
)

// Index orders units, and links machines to their containers and units.
func (s *Snapshot) Index() {
	for _, m := range s.Machines {
		m.Containers, m.Units = nil, nil
	}
	for id, m := range natural.All(s.Machines) {
		if host := s.Machines[HostOf(id)]; host != nil && host != m {
			host.Containers = append(host.Containers, m)
		}
	}
	for _, app := range natural.All(s.Applications) {
		slices.SortFunc(app.Units, func(a, b *Unit) int { return natural.Compare(a.Name, b.Name) })
		for _, u := range app.Units {
			// Juju marks the units of a dying application only a little later.
			u.Dying = u.Dying || app.Dying
			if m := s.Machines[u.Machine]; m != nil && u.Principal == "" {
				m.Units = append(m.Units, u)
			}
		}
	}
	slices.SortFunc(s.Relations, func(a, b Relation) int { return natural.Compare(a.Key(), b.Key()) })
}

// Hosts returns the top-level machines in order.
func (s *Snapshot) Hosts() []*Machine {
	var hosts []*Machine
	for id, m := range natural.All(s.Machines) {
		if HostOf(id) == id {
			hosts = append(hosts, m)
		}
	}
	return hosts
}

// Unit returns the named unit, or nil.
func (s *Snapshot) Unit(name string) *Unit {
	app := s.Applications[ApplicationOf(name)]
	if app == nil {
		return nil
	}
	i, found := slices.BinarySearchFunc(app.Units, name, func(u *Unit, name string) int {
		return natural.Compare(u.Name, name)
	})
	if !found {
		return nil
	}
	return app.Units[i]
}

// AddUnit files a unit under its application. Status lists a subordinate only
// under its principal, and without a machine.
func (s *Snapshot) AddUnit(u, principal *Unit) {
	if principal != nil {
		u.Principal, u.Machine = principal.Name, principal.Machine
	}
	if app := s.Applications[u.Application()]; app != nil {
		app.Units = append(app.Units, u)
	}
}

// Deployed returns the constraints that Juju stores for an application that is deployed with some.
func (s *Snapshot) Deployed(stated constraints.Value) constraints.Value {
	if s.Capabilities.CopiesModelConstraints {
		return stated.Or(s.Constraints)
	}
	return stated
}

// DefaultArch returns the architecture of a machine for which none is asked.
func (s *Snapshot) DefaultArch() string {
	return s.Constraints.ArchOrDefault()
}

// HasNamesake reports whether the application of a name runs another charm than a
// deployment has on record, and so is not that deployment's.
func (s *Snapshot) HasNamesake(d record.Deployment, application string) bool {
	live, recorded := s.Applications[application], d.Charms[application]
	return live != nil && recorded != "" && recorded != live.Charm.NameOrURL()
}
