// Package layout says where a bundle's machines are, and where its missing
// units will go. It holds only plain values: package placement works them out,
// and a plan carries them.
//
// IDs are never predicted, since a failed call uses up a machine or unit number. A change
// refers to the Destination that an earlier one makes, and the executor fills in the ID.
package layout

import (
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/juju/instance"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

// Layout is the outcome of mapping machines and placing units.
type Layout struct {
	// Mappings has one entry for each machine of the bundle, in order.
	Mappings []MachineMapping
	// Destinations are the places that get units or containers, each after its host.
	Destinations []Destination
	// Units are those to add: an application's in slot order, after those of
	// the applications that it is placed beside.
	Units []Unit

	Misplaced []MisplacedUnit
	// Surplus, Stranded and Dying name the live units that fill no slot.
	Surplus, Stranded, Dying []string
	// Replaced names those of Surplus whose work moves to other units. They go one at a time.
	Replaced []string

	// Forgotten are the recorded mappings whose machines and applications have all
	// gone. Once the applications are back, they would read as lost machines.
	Forgotten []record.Mapping
	// Deferred keeps on record the machines that an interrupted run made for
	// applications that this run leaves out. It is nil if there are none.
	Deferred *record.Intent
}

// DestinationID is a position in Layout.Destinations, counting from 1. Zero is none.
type DestinationID int

// Destination is a machine or container that a new unit lands on.
type Destination struct {
	ID DestinationID
	// Machine is empty for one that is yet to be made or picked.
	Machine object.MachineRef
	// BundleMachine is the bundle's ID for it, if it has one.
	BundleMachine string
	// Application is the one that any other destination is made for.
	Application string

	// JujuPicks marks the machine that Juju will pick for a unit with no placement.
	JujuPicks bool
	// JujuMakes is set too if Juju always makes a new machine for such a unit.
	JujuMakes bool
	// Auto marks a Machine that "auto" picked for such a unit instead.
	Auto bool
	// Recovered marks a Machine that an interrupted run had asked for.
	Recovered bool
	// Unresolved marks a bundle machine that could not be mapped, or a container on
	// one. The plan has an error, and nothing would be made for it.
	Unresolved bool

	// Host and Container are set for a container that this plan makes or recovers.
	Host      DestinationID
	Container instance.ContainerType

	// Base, Constraints and Directive describe what to make, or what was recovered.
	Base        base.Base
	Constraints constraints.Value
	Directive   string
}

// Exists reports whether the destination is a live machine.
func (d Destination) Exists() bool {
	return d.Machine.ID != ""
}

// ToMake reports whether Bundler must create the destination.
func (d Destination) ToMake() bool {
	return !d.Exists() && !d.JujuPicks && !d.Unresolved
}

// Request describes the destination for an intent. parent is its host's real ID.
func (d Destination) Request(parent string) record.Request {
	return record.Request{
		Base: d.Base.DisplayString(), Constraints: d.Constraints.String(), Parent: parent, Container: string(d.Container),
		Directive: d.Directive, BundleMachine: d.BundleMachine, Application: d.Application,
	}
}

// Destination returns the destination with an ID, or an empty one for zero.
func (l Layout) Destination(id DestinationID) Destination {
	if id == 0 {
		return Destination{}
	}
	return l.Destinations[id-1]
}

// Top returns a destination's host, or the destination itself if it has none.
func (l Layout) Top(id DestinationID) Destination {
	d := l.Destination(id)
	if d.Host != 0 {
		return l.Destination(d.Host)
	}
	return d
}

// UnitsToAdd counts the new units of each application.
func (l Layout) UnitsToAdd() map[string]int {
	counts := map[string]int{}
	for _, u := range l.Units {
		counts[u.Application]++
	}
	return counts
}

// Unit is a unit to add.
type Unit struct {
	Application string
	Destination DestinationID
	// Unplaced marks the unit for which Juju picks the destination's machine. Any
	// other unit there follows it.
	Unplaced bool
	// BesideUnit names the live unit that its placement turned out to mean.
	BesideUnit string
	// BesideApplication is set instead if that unit is new in this plan too.
	BesideApplication string
}

// MisplacedUnit is a live unit that fills a slot but is not where the slot says.
type MisplacedUnit struct {
	Unit    string
	Machine object.MachineRef
	// To is the slot's entry in the bundle's own spelling, and At where it is written.
	To string
	At diag.Pos
	// Wanted is the machine that To means, if the model has it.
	Wanted object.MachineRef
	// Warned says that a warning about its bundle machine names the unit already.
	Warned bool
}
