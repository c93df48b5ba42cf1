package diag

import "github.com/juju-bundler/juju-bundler/internal/object"

var removalReasons = []Reason{
	DroppedNotPruned{}, DroppedNotRemoved{}, SurplusUnitsNotPruned{}, SurplusScaleNotPruned{}, PruneWithoutName{},
	RetiringFromDownMachine{}, PlacedOnAbandonedMachine{}, AbandonedMachineUnknown{}, AbandonedMachineIsUp{},
	ForeignReleaseNeedsConsent{}, MAASReleaseNeedsConsent{}, ManualReleaseNeedsConsent{}, StorageLossNeedsConsent{},
	StorageFateUnknown{},
}

// DroppedNotPruned is what the bundle has dropped, in a run without --prune.
type DroppedNotPruned struct {
	IsReason
	Objects []object.Object
}

// DroppedNotRemoved is what the bundle has dropped, and a removal of that bundle therefore leaves.
type DroppedNotRemoved struct {
	IsReason
	Objects []object.Object
}

// SurplusUnitsNotPruned is an application with more units than the bundle states, in a run without --prune.
type SurplusUnitsNotPruned struct {
	IsReason
	Application string
	Units       []string
}

// SurplusScaleNotPruned is an application with more scale than the bundle states, in a run without --prune.
type SurplusScaleNotPruned struct {
	IsReason
	Application  string
	Live, Wanted int
}

// PruneWithoutName is --prune for a deployment that has no record of what it dropped.
type PruneWithoutName struct{ IsReason }

// RetiringFromDownMachine is a surplus unit that cannot leave, as its machine's agent is down.
type RetiringFromDownMachine struct {
	IsReason
	Machine object.MachineRef
	// ContainersAnswer says that the host itself must still be running.
	ContainersAnswer bool
}

// PlacedOnAbandonedMachine is a machine that --abandon names, and where the bundle wants units.
type PlacedOnAbandonedMachine struct {
	IsReason
	Machine object.MachineRef
	// BundleMachine is empty if the placement names it in another way.
	BundleMachine string
}

// AbandonedMachineUnknown is a name in --abandon that no machine has.
type AbandonedMachineUnknown struct {
	IsReason
	Name string
}

// AbandonedMachineIsUp is a machine that --abandon names, and where an agent answers.
type AbandonedMachineIsUp struct {
	IsReason
	Machine object.MachineRef
}

// ForeignReleaseNeedsConsent is a removal that empties machines that Bundler did not create, without --release-machines.
type ForeignReleaseNeedsConsent struct {
	IsReason
	Machines []object.MachineRef
}

// MAASReleaseNeedsConsent is a removal that gives hosts back to MAAS, without --release-machines.
type MAASReleaseNeedsConsent struct {
	IsReason
	Machines []object.MachineRef
}

// ManualReleaseNeedsConsent is a removal that gives up hosts of the manual cloud, without --release-machines.
type ManualReleaseNeedsConsent struct {
	IsReason
	Machines []object.MachineRef
}

// StorageLossNeedsConsent is a removal that destroys storage, without --destroy-storage.
type StorageLossNeedsConsent struct {
	IsReason
	Storage []string
}

// StorageFateUnknown is a removal that may destroy storage, without --destroy-storage.
type StorageFateUnknown struct {
	IsReason
	Storage []string
}
