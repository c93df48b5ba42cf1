package diag

import (
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/obstacle"
)

var mappingReasons = []Reason{
	MapOnKubernetes{}, NoSuchBundleMachine{}, NoSuchMachine{}, AmbiguousMapEntry{}, MappedMachineIsDying{},
	NoUnitOnMachine{}, TwoMapEntries{}, NoMachineMatches{}, NoMatchingMachineFits{}, ExistingMachineIsDying{},
	NoMachineWithID{}, AmbiguousInference{}, SharedMachine{}, UnintendedSharing{}, HostAskedForTwice{},
}

// In these reasons, an Entry is one of --map-machines as it would be typed, and
// Hosts are the machines that the operator could have named.

// RejectedMachine is a machine that was not chosen. If it has no obstacles, something
// else needs it more.
type RejectedMachine struct {
	Machine   object.MachineRef
	Obstacles obstacle.List
}

// MapOnKubernetes is an entry of --map-machines for a model that has no machines.
type MapOnKubernetes struct{ IsReason }

// NoSuchBundleMachine is an entry whose left side is not in the bundle.
type NoSuchBundleMachine struct {
	IsReason
	Entry, ID string
	Known     []string
}

// NoSuchMachine is an entry whose right side is not in the model.
type NoSuchMachine struct {
	IsReason
	Entry, Name string
	Hosts       []object.MachineRef
}

// AmbiguousMapEntry is an entry with a name that several machines have.
type AmbiguousMapEntry struct {
	IsReason
	Entry, Name string
	Machines    []object.MachineRef
}

// MappedMachineIsDying is an entry that names a machine which is being removed.
type MappedMachineIsDying struct {
	IsReason
	Entry   string
	Machine object.MachineRef
	Hosts   []object.MachineRef
}

// NoUnitOnMachine is a "unit:" entry for a unit that is missing, or has no machine.
type NoUnitOnMachine struct {
	IsReason
	Entry, Unit, Application string
	// Units are those that the application has.
	Units []string
	// Alternatives is set if the model has no such application.
	Alternatives Alternatives
}

// TwoMapEntries give one bundle machine different targets.
type TwoMapEntries struct {
	IsReason
	BundleMachine string
	Entries       [2]string
}

// NoMachineMatches is a "tag:" or "zone:" entry that admits no machine.
type NoMachineMatches struct {
	IsReason
	Entry string
	Hosts []object.MachineRef
}

// NoMatchingMachineFits is a "tag:" or "zone:" entry whose machines are all taken or unfit.
type NoMatchingMachineFits struct {
	IsReason
	Entry    string
	Matching []RejectedMachine
}

// ExistingMachineIsDying is a bundle machine that "existing" would put on a machine
// which is being removed.
type ExistingMachineIsDying struct {
	IsReason
	BundleMachine string
	Machine       object.MachineRef
	Hosts         []object.MachineRef
}

// NoMachineWithID is a bundle machine that can only mean the model's machine of the
// same ID, when there is none.
type NoMachineWithID struct {
	IsReason
	ID    string
	Hosts []object.MachineRef
}

// AmbiguousInference means that the live units do not say which machine is which.
type AmbiguousInference struct {
	IsReason
	BundleMachines []string
	// Entries would choose one of the ways.
	Entries []string
}

// SharedMachine is two bundle machines that the operator has put on one machine.
type SharedMachine struct {
	IsReason
	BundleMachines [2]string
	Machine        object.MachineRef
}

// UnintendedSharing is two bundle machines that the rules have put on one machine.
type UnintendedSharing struct {
	IsReason
	BundleMachines [2]string
	Machine        object.MachineRef
	// Rules names the rule that decided each, as the plan does.
	Rules [2]string
	// Entries would allow it.
	Entries []string
}

// HostAskedForTwice is two "maas:" entries for one host that the model lacks.
type HostAskedForTwice struct {
	IsReason
	BundleMachines [2]string
	Host           string
}
