package state

// ApplicationRules is the part of Rules that is about applications, charms and storage.
type ApplicationRules struct {
	// Charms.
	UbuntuManifests   bool // A charm must have a manifest, with only Ubuntu in it.
	JujuInfoDeclared  bool // The endpoint juju-info is like any that a charm declares.
	LocalArchitecture bool // A local charm's URL has an architecture, and revisions count from 0.
	UnusedCharmsGo    bool // A charm goes with the last application that used it.

	// Applications.
	BoundByName       bool // An endpoint follows the default space, until it is bound by name.
	MergedConstraints bool // Deploy adds the model's constraints, and SetConstraints refuses less.
	NoClusterSettings bool // Kubernetes has no settings of an application, and no checks of its own.
	OptionsAsText     bool // Options are kept as text, and only SetConfigs reads a float from that.
	StrictRefresh     bool // SetCharm refuses more, and sets no options.
	UnitsPrechecked   bool // The cloud sees a deployment's constraints only if it has units.

	// Resources.
	LiveResources bool // Only an application that is yet to come has pending ones, and it needs them all.

	// Storage.
	CloudDefaultPools bool // A store takes the cloud's own pool, with a directive or without.
	HostsUnchecked    bool // No call asks whether a machine can take a unit's storage.
	MachinesOwnDisks  bool // What a machine made outlives its unit, until the machine goes.
	PlainStorageIDs   bool // No volume or filesystem has its host in its ID.
	PoolsKnownEarly   bool // Storage has its pool before it is provisioned.
	RevisedProviders  bool // The clouds' providers of storage are those of Juju 4.
	StoresChecked     bool // Deploy refuses some locations, and skips shared stores.
}

func juju4ApplicationRules() ApplicationRules {
	return ApplicationRules{
		UbuntuManifests: true, JujuInfoDeclared: true, LocalArchitecture: true, UnusedCharmsGo: true,

		BoundByName: true, MergedConstraints: true, NoClusterSettings: true, OptionsAsText: true,
		StrictRefresh: true, UnitsPrechecked: true,

		LiveResources: true,

		CloudDefaultPools: true, HostsUnchecked: true, MachinesOwnDisks: true, PlainStorageIDs: true,
		PoolsKnownEarly: true, RevisedProviders: true, StoresChecked: true,
	}
}
