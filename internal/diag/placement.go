package diag

import "github.com/juju-bundler/juju-bundler/internal/object"

var placementReasons = []Reason{
	AmbiguousHost{}, BesideSkippedApplication{}, BesideUnknownApplication{}, BesideTooFewUnits{}, BesideMissingUnit{},
	UnitOrderDiffers{}, MachineLacksSpace{}, PlatformMismatch{},
}

// Beside is an application's placement, To, which names a unit or units of Other.
type Beside struct {
	Application, To, Other string
}

// AmbiguousHost is a placement on a name that several machines have.
type AmbiguousHost struct {
	IsReason
	Name     string
	Machines []object.MachineRef
}

// BesideSkippedApplication is a placement beside a unit that this run will not add.
type BesideSkippedApplication struct {
	IsReason
	Beside
}

// BesideUnknownApplication is a placement beside an application that exists nowhere.
type BesideUnknownApplication struct {
	IsReason
	Beside
	Alternatives Alternatives
}

// BesideTooFewUnits is a placement beside each unit of an application that has too few.
type BesideTooFewUnits struct {
	IsReason
	Beside
	Units int
}

// BesideMissingUnit is a placement beside a unit that is not among the live Units.
type BesideMissingUnit struct {
	IsReason
	Beside
	Units []string
}

// UnitOrderDiffers is an "app=N" placement for which juju-deployer would take another unit.
type UnitOrderDiffers struct {
	IsReason
	Application    string
	Position       int
	Chosen, ByText string
}

// MachineLacksSpace is a new unit on a machine outside a space that it is bound to.
type MachineLacksSpace struct {
	IsReason
	Application string
	Machine     object.MachineRef
	Spaces      []string
}

// PlatformMismatch is a new unit on a machine of another base or architecture. The
// machine is named by one of Machine, BundleMachine and To.
type PlatformMismatch struct {
	IsReason
	Application       string
	Machine           object.MachineRef
	BundleMachine, To string
	Has, Needs        string
}
