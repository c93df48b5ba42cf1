package diag

var storageReasons = []Reason{
	SharedStorageUnstated{}, TooManyStorageInstances{}, TooFewStorageInstances{}, StorageTooSmall{},
	UnknownStoragePool{}, PoolLacksBlockDevices{}, PoolUnusableInContainer{}, MAASStorageForPlacedUnit{},
}

// ApplicationStorage is a storage that an application's charm declares.
type ApplicationStorage struct{ Application, Name string }

// SharedStorageUnstated is a new application with no directive for a storage that its units share.
type SharedStorageUnstated struct {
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
}

// MAASStorageForPlacedUnit is storage from a MAAS pool for a unit that is told where to go.
type MAASStorageForPlacedUnit struct {
	IsReason
	Storage ApplicationStorage
	Pool    string
}
