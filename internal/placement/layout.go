// Package placement binds a bundle's logical machines to a model's real ones,
// then gives every missing unit a place. It is pure: it does no I/O, and equal
// input gives equal output.
//
// Bind comes first, because the bound machines decide which builds of the
// charms are needed. Place follows once those are known, and settles what the
// machines yet to be made must look like.
package placement

import (
	"github.com/juju/juju/core/base"
	"github.com/juju/juju/core/constraints"
	"github.com/juju/juju/core/instance"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// Request is everything that a layout depends on.
type Request struct {
	Bundle        *bundle.Bundle
	Model         *model.Snapshot
	Map           Map
	NoNewMachines bool
	// Skip names the applications that get no units in this run.
	Skip map[string]bool
	// Explain asks for each binding's Candidates.
	Explain bool
}

// Layout says where everything is and where what is missing will go.
type Layout struct {
	Bindings []*Binding
	// Sites are the places that get units or containers, each after its host.
	Sites []*Site
	// Units are those to add: an application's in slot order, after those of
	// the applications that it is placed beside.
	Units     []*Unit
	Misplaced []Misplaced
	// Surplus, Stranded and Dying units fill no slot.
	Surplus, Stranded, Dying []*model.Unit
	// Forgotten are the remembered bindings whose machines and applications have
	// all gone. Once the applications are back, they would read as lost machines.
	Forgotten []model.Binding

	req    Request
	spares *spares
}

// Reason is why a bundle machine is bound as it is.
type Reason string

// The reasons, in the order in which they are tried.
const (
	Mapped     Reason = "mapped"
	Remembered Reason = "remembered"
	Existing   Reason = "existing"
	Inferred   Reason = "inferred"
	Auto       Reason = "auto"
	// Recovered is a machine that an interrupted run had asked for.
	Recovered Reason = "recovered"
	New       Reason = "new"
	// Unneeded has no machine, since no unit is waiting to go there.
	Unneeded Reason = "unneeded"
	// Unresolved has no machine, and an error says why.
	Unresolved Reason = "unresolved"
)

// Binding ties a bundle machine to a machine of the model.
type Binding struct {
	ID string
	// Machine is nil if there is none, or none yet.
	Machine *model.Machine
	// Site is nil if no unit goes there in this run.
	Site   *Site
	Reason Reason
	// Detail adds to the reason: the map entry, say, or what was overridden.
	Detail string
	// Applications are those that the bundle places there, directly or not.
	Applications []string
	Candidates   []Candidate

	spec   *bundle.Machine
	demand demand
	// entry is the zero Entry if the map does not name this machine.
	entry Entry
	// lost is the remembered binding, if its machine has gone.
	lost *model.Binding
}

// Site is a machine or container that a new unit lands on.
type Site struct {
	// Machine is nil for one that is yet to be made or chosen.
	Machine *model.Machine
	// Binding is set for a bundle machine.
	Binding *Binding
	// Application is the one that any other site is made for.
	Application string
	// Chosen marks the machine that Juju will pick for an unplaced unit.
	Chosen bool
	// Auto marks a Machine that "auto" picked for one instead.
	Auto bool
	// Recovered marks a Machine that an interrupted run had asked for.
	Recovered bool

	// Host and Container are set for a container that this plan needs.
	Host      *Site
	Container instance.ContainerType

	// Base, Constraints and Directive describe what to make. Place sets them.
	Base        base.Base
	Constraints constraints.Value
	Directive   string

	// Units are the new ones that land here, and Containers the new sites inside.
	Units      []*Unit
	Containers []*Site

	at diag.Pos
}

// Top returns the site's host, or the site itself if it has none.
func (s *Site) Top() *Site {
	if s.Host != nil {
		return s.Host
	}
	return s
}

// ToMake reports whether Bundler must create the site.
func (s *Site) ToMake() bool {
	return s.Machine == nil && !s.Chosen
}

// Request describes the site for an intent. parent is its host's real ID.
func (s *Site) Request(parent string) model.Request {
	return model.Request{Base: s.Base.DisplayString(), Constraints: s.Constraints.String(), Parent: parent, Container: string(s.Container)}
}

// AllUnits returns the new units on the site and in its new containers.
func (s *Site) AllUnits() []*Unit {
	units := s.Units[:len(s.Units):len(s.Units)]
	for _, c := range s.Containers {
		units = append(units, c.Units...)
	}
	return units
}

// Unit is a unit to add.
type Unit struct {
	Application string
	To          bundle.Placement
	Site        *Site
	// Beside names the live unit that To turned out to mean, if any.
	Beside string
}

// Unplaced reports whether it is Juju that picks this unit's machine.
func (u *Unit) Unplaced() bool {
	return u.Site.Chosen && u.Site.Units[0] == u
}

// Misplaced is a live unit that fills a slot but is not where the slot says.
type Misplaced struct {
	Unit *model.Unit
	To   bundle.Placement
}

// Entry returns what the record should hold for the binding. For a machine
// that is yet to be made, the caller fills in its ID.
func (b *Binding) Entry(of *bundle.Bundle) model.Binding {
	entry := model.Binding{ID: b.ID, Applications: b.Applications, New: b.entry.By == ByNew, Created: b.Machine == nil}
	if b.Machine != nil {
		entry.Machine, entry.Hostname, entry.Others = b.Machine.ID, b.Machine.Name(), others(b.Machine, of)
	}
	return entry
}
