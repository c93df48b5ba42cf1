package diag

var storageReasons = []Reason{
	SharedStorageUnsupported{}, TooManyStorageInstances{}, TooFewStorageInstances{}, StorageTooSmall{},
	UnknownStoragePool{}, PoolLacksBlockDevices{}, PoolUnusableInContainer{}, MAASStorageForPlacedUnit{},
	NewUnitGetsOldStorage{}, VolumesStay{}, DirectiveTakenForNone{}, NoWorkloadStorage{}, MountsOverlap{}, MountInJujuDirectory{},
}

// ApplicationStorage is a storage that an application's charm declares.
type ApplicationStorage struct{ Application, Name string }

// SharedStorageUnsupported is a charm with storage that its units would share, which Juju has never implemented.
type SharedStorageUnsupported struct {
	IsReason
	Application, Charm, Storage string
}

// TooManyStorageInstances is a directive whose count is above the charm's maximum.
type TooManyStorageInstances struct {
	IsReason
	Storage ApplicationStorage
	Max     int
	Stated  uint64
}

// TooFewStorageInstances is a directive whose count is below the charm's minimum.
type TooFewStorageInstances struct {
	IsReason
	Storage ApplicationStorage
	Min     int
	Stated  uint64
}

// StorageTooSmall is a directive whose size is below the charm's minimum.
type StorageTooSmall struct {
	IsReason
	Storage           ApplicationStorage
	MinMiB, StatedMiB uint64
}

// UnknownStoragePool is a directive whose pool, stated or default, the model does not have.
type UnknownStoragePool struct {
	IsReason
	Storage ApplicationStorage
	Pool    Unknown
}

// PoolLacksBlockDevices is block storage from a pool that has only filesystems.
type PoolLacksBlockDevices struct {
	IsReason
	Storage ApplicationStorage
	Pool    string
}

// PoolUnusableInContainer is storage for a unit in a container, from a pool that Juju cannot attach there.
type PoolUnusableInContainer struct {
	IsReason
	Storage ApplicationStorage
	Pool    string
	// ByDefault says that nothing names the pool, and Block that the storage is no filesystem.
	ByDefault, Block bool
}

// MAASStorageForPlacedUnit is storage from a MAAS pool for a unit that is told where to go.
type MAASStorageForPlacedUnit struct {
	IsReason
	Storage ApplicationStorage
	Pool    string
}

// NewUnitGetsOldStorage is a new unit of an application whose directive cannot be changed in time for it.
type NewUnitGetsOldStorage struct {
	IsReason
	Storage      ApplicationStorage
	Live, Wanted string
	// Ordered says that a refresh would change the directive, but that --order puts it after the units.
	Ordered    bool
	Kubernetes bool
}

// VolumesStay is a directive that a refresh changes, which it does only for new units.
type VolumesStay struct {
	IsReason
	Storage ApplicationStorage
}

// DirectiveTakenForNone is a directive that is just what Juju exports for the live one,
// which is for no instances, of an application that is to get new units.
type DirectiveTakenForNone struct {
	IsReason
	Storage        ApplicationStorage
	Stated, ForOne string
}

// NoWorkloadStorage is storage with no pool, in a Kubernetes model that has no storage class for that.
type NoWorkloadStorage struct {
	IsReason
	Storage ApplicationStorage
}

// MountsOverlap is a new unit's filesystem, and one of another unit on its machine, of
// which one would be mounted at or inside the other.
type MountsOverlap struct {
	IsReason
	Storage [2]ApplicationStorage
	Paths   [2]string
}

// MountInJujuDirectory is a filesystem whose charm puts it where Juju keeps its own.
type MountInJujuDirectory struct {
	IsReason
	Storage   ApplicationStorage
	Directory string
}
