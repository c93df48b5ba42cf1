package diag

import "github.com/juju-bundler/juju-bundler/internal/object"

var mappingRecordReasons = []Reason{
	RecordedMachineReused{}, RecordDisagrees{}, RecordedMachineGone{}, RecordedMachineLost{}, UnitsLeftRecordedMachine{},
	UnusedLeftovers{}, TooManyAppeared{}, LeftoversLookAlike{},
}

// RecordedMachine is what the record holds of a bundle machine.
type RecordedMachine struct {
	Machine      object.MachineRef
	Applications []string
}

// RecordedMachineReused is a recorded machine that now holds only other applications.
type RecordedMachineReused struct {
	IsReason
	BundleMachine string
	Machine       object.MachineRef
	Applications  []string
	// Entry would share the machine with them.
	Entry           string
	MayMakeMachines bool
}

// RecordDisagrees means that the record has two machines for one bundle machine.
type RecordDisagrees struct {
	IsReason
	BundleMachine string
	First, Other  RecordedMachine
	// Entry would choose First.
	Entry string
}

// RecordedMachineGone is a recorded machine that has left the model, as have its applications.
type RecordedMachineGone struct {
	IsReason
	BundleMachine string
	Machine       object.MachineRef
}

// RecordedMachineLost is a recorded machine that has left the model, though its
// applications have not.
type RecordedMachineLost struct {
	IsReason
	BundleMachine string
	Recorded      RecordedMachine
	// Candidates could replace it, and Entry would take the best of them.
	Candidates      []object.MachineRef
	Entry           string
	MayMakeMachines bool
}

// UnitsLeftRecordedMachine means that the live units contradict the record.
type UnitsLeftRecordedMachine struct {
	IsReason
	BundleMachine    string
	Recorded, Actual object.MachineRef
	// FollowUnits and KeepRecord are the entries that would settle it either way.
	FollowUnits []string
	KeepRecord  string
}

// UnusedLeftovers are machines that an interrupted run may have made, and this run does not need.
type UnusedLeftovers struct {
	IsReason
	Machines []object.MachineRef
}

// TooManyAppeared means that the machines of an interrupted run cannot be told from others.
type TooManyAppeared struct {
	IsReason
	Asked, Appeared int
	Empty           []object.MachineRef
	// Entries would choose among them. There are none unless all were for bundle machines.
	Entries []string
}

// LeftoversLookAlike means that some machines of an interrupted run have gone, and status does not tell the rest apart.
type LeftoversLookAlike struct {
	IsReason
	Asked int
	Empty []object.MachineRef
}
