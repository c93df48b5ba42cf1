package diag

import (
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/obstacle"
)

var machineReasons = []Reason{
	MachineWillBeDestroyed{}, UnhealthyMachine{}, MachineHasOtherArch{}, MachineHasOtherBase{},
	MachineBelowConstraints{}, UnreportedHardware{}, MappedAwayFromUnits{}, NewMachineRuledOut{},
}

// UnitsOnHost is some units that are on one host, or in its containers.
type UnitsOnHost struct {
	Host  object.MachineRef
	Units []string
}

// MachineWillBeDestroyed is a mapped machine whose last units are being removed.
type MachineWillBeDestroyed struct {
	IsReason
	BundleMachine   string
	Machine         object.MachineRef
	Units           []string
	MayMakeMachines bool
}

// UnhealthyMachine is a mapped machine that is down or in error.
type UnhealthyMachine struct {
	IsReason
	BundleMachine string
	Machine       object.MachineRef
	State         obstacle.Kind
}

// MachineHasOtherArch is a mapped machine that breaks its bundle machine's arch constraint.
type MachineHasOtherArch struct {
	IsReason
	BundleMachine string
	Machine       object.MachineRef
	Has, Needs    string
}

// MachineHasOtherBase is a mapped machine that does not run its bundle machine's base.
type MachineHasOtherBase struct {
	IsReason
	BundleMachine string
	Machine       object.MachineRef
	Has, Needs    string
}

// MachineBelowConstraints is a mapped machine with less hardware than the bundle asks for.
type MachineBelowConstraints struct {
	IsReason
	BundleMachine string
	Machine       object.MachineRef
	Shortfalls    obstacle.List
}

// UnreportedHardware is a constraint that cannot be checked on some machines.
type UnreportedHardware struct {
	IsReason
	Amount   obstacle.Kind
	Machines []object.MachineRef
}

// MappedAwayFromUnits is a bundle machine whose live units are on other machines.
type MappedAwayFromUnits struct {
	IsReason
	BundleMachine string
	Hosts         []UnitsOnHost
	// Provisional says that the record will not take the mapping.
	Provisional bool
}

// NewMachineRuledOut is a need for a machine that may not be made. It has a
// BundleMachine or an Application.
type NewMachineRuledOut struct {
	IsReason
	BundleMachine, Application string
	// Unplaced says that the application's unit has no placement.
	Unplaced bool
	// ByFlag says that --no-new-machines rules it out. Otherwise the cloud does.
	ByFlag bool
	// AutoTried says that "auto" has looked for an empty machine.
	AutoTried bool
	// Vacant lists the empty machines that Juju would not give to the unit.
	Vacant []RejectedMachine
}
