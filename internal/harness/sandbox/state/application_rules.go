package state

// ApplicationRules is the part of Rules that is about applications, charms and storage.
type ApplicationRules struct {
	// Storage.
	CloudDefaultPools bool // A store takes the cloud's own pool, with a directive or without.
	StoresChecked     bool // Deploy refuses some locations, and skips shared stores.
	HostsUnchecked    bool // No call asks whether a machine can take a unit's storage.
	PlainStorageIDs   bool // No volume or filesystem has its host in its ID.
	MachinesOwnDisks  bool // What a machine made outlives its unit, until the machine goes.
	PoolsKnownEarly   bool // Storage has its pool before it is provisioned.
	RevisedProviders  bool // The clouds' providers of storage are those of Juju 4.
}

func juju4ApplicationRules() ApplicationRules {
	return ApplicationRules{
		CloudDefaultPools: true, StoresChecked: true, HostsUnchecked: true, PlainStorageIDs: true, MachinesOwnDisks: true,
		PoolsKnownEarly: true, RevisedProviders: true,
	}
}
