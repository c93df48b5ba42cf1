package placement

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/juju/instance"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// draft says where the missing units go. Later phases settle which machine each
// destination is, each in its own clone.
type draft struct {
	// destinations lists each after its host. An ID is a position, counting from 1.
	destinations []destination
	units        []newUnit
	// idOf holds the destination of each bundle machine that a unit is waiting for.
	idOf map[*bundleMachine]layout.DestinationID
}

// destination becomes a layout.Destination, which explains the fields that they share.
type destination struct {
	id            layout.DestinationID
	machine       *model.Machine
	bundleMachine *bundleMachine
	application   string

	jujuPicks, auto, recovered bool

	host      layout.DestinationID
	container instance.ContainerType

	base        base.Base
	constraints constraints.Value
	directive   string

	// direct names the application of each new unit that lands here, and contained
	// that of each in a new container here.
	direct, contained []string
	// at is where the bundle asks for it.
	at diag.Pos
}

// newUnit is a unit to add.
type newUnit struct {
	slot        *slot
	destination layout.DestinationID
	// beside is the live unit that the slot's entry turned out to mean, if any.
	beside *model.Unit
}

// toMake reports whether Bundler must create the destination.
func (d destination) toMake() bool {
	return d.machine == nil && !d.jujuPicks
}

// clone returns a draft whose destinations can be changed without changing d.
func (d draft) clone() draft {
	d.destinations = slices.Clone(d.destinations)
	return d
}

func (d draft) at(id layout.DestinationID) *destination {
	return &d.destinations[id-1]
}

// top returns a destination's host, or the destination itself if it has none.
func (d draft) top(id layout.DestinationID) *destination {
	if host := d.at(id).host; host != 0 {
		return d.at(host)
	}
	return d.at(id)
}

// isNeeded reports whether some new unit goes on a bundle machine.
func (d draft) isNeeded(machine *bundleMachine) bool {
	return d.idOf[machine] != 0
}

// forBundleMachine returns a bundle machine's destination. It has no units and
// no ID if the bundle machine is not needed.
func (d draft) forBundleMachine(machine *bundleMachine) destination {
	var dest destination
	if d.isNeeded(machine) {
		dest = *d.at(d.idOf[machine])
	}
	// Bundle machines that share a machine share a destination too.
	dest.bundleMachine = machine
	return dest
}

// claimedMachines returns the live machines that are mapped, or that get units.
func claimedMachines(decided decisions, drafted draft) map[*model.Machine]bool {
	claimed := map[*model.Machine]bool{}
	for _, dest := range drafted.destinations {
		claimed[dest.machine] = true
	}
	for _, d := range decided {
		claimed[d.machine] = true
	}
	return claimed
}
