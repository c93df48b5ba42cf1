package diag

import "github.com/juju-bundler/juju-bundler/internal/object"

var ownershipReasons = []Reason{
	SharedObjectKept{}, SharedUnitsKept{}, NameReused{}, RemovingNamesake{}, RemovingUncheckedCharm{}, DamagedEntryDropped{},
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

// NameReused is a dropped application, saas or offer that is not the one on record.
type NameReused struct {
	IsReason
	Object object.Object
	// Live and Recorded are an application's charm, or a saas's URL. An offer has
	// only Live, which is its application.
	Live, Recorded string
	Pruning        bool
}

// RemovingNamesake is an application or a saas to be removed that has only its name
// in common with the bundle's.
type RemovingNamesake struct {
	IsReason
	Object object.Object
	// Live and Expected are an application's charm, or a saas's URL.
	Live, Expected string
}

// RemovingUncheckedCharm is an application to be removed that may be a namesake, since
// the bundle's local charm cannot be read and the record does not name it.
type RemovingUncheckedCharm struct {
	IsReason
	Application, Live, Path string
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
