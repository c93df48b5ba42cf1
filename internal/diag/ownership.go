package diag

import "github.com/juju-bundler/juju-bundler/internal/object"

var ownershipReasons = []Reason{
	SharedObjectKept{}, SharedUnitsKept{}, ApplicationNameReused{}, RemovingOtherCharm{}, DamagedEntryDropped{},
	DamagedEntryBlocksRemoval{}, DamagedEntryIgnored{}, UnknownDamagedEntry{},
}

// SharedObjectKept is an object that is not removed, as another deployment records it.
type SharedObjectKept struct {
	IsReason
	Object object.Object
	Owner  OtherDeployment
}

// SharedUnitsKept is an application that keeps its surplus units, as another deployment records it.
type SharedUnitsKept struct {
	IsReason
	Application string
	Owner       OtherDeployment
}

// OtherDeployment is a recorded deployment that is not the run's.
type OtherDeployment struct {
	Name string
	// MayBeThis is set if the run has no name, and so may have left this one out.
	MayBeThis bool
}

// ApplicationNameReused is a dropped application that runs another charm than the record says.
type ApplicationNameReused struct {
	IsReason
	Application    string
	Live, Recorded string
	Pruning        bool
}

// RemovingOtherCharm is an application to be removed that runs another charm than the bundle's.
type RemovingOtherCharm struct {
	IsReason
	Application string
	// Expected is empty for a local charm whose name is not known.
	Live, Expected string
}

// DamagedEntryDropped is a damaged entry of the record that --drop-entry names.
type DamagedEntryDropped struct {
	IsReason
	Key string
}

// DamagedEntryBlocksRemoval is a damaged entry of the record that may have guarded what would go.
type DamagedEntryBlocksRemoval struct {
	IsReason
	Key string
}

// DamagedEntryIgnored is a damaged entry of the record that the run can do without.
type DamagedEntryIgnored struct {
	IsReason
	Key string
}

// UnknownDamagedEntry is a --drop-entry that names no damaged entry.
type UnknownDamagedEntry struct {
	IsReason
	Key Unknown
}
