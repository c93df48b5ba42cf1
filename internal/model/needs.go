package model

// Needs says which of the more expensive parts of a model to read.
type Needs struct {
	// Brief leaves out the model's own config, constraints and blocks.
	Brief bool
	// Settings maps the applications whose settings are wanted to what else is.
	Settings           map[string]SettingsNeeds
	MachineAnnotations bool
	Spaces, Zones      bool
	Pools              bool
	// Deploys also asks for what turns out to bear on a deploy: the offer of each saas that
	// the model lacks, the version of Kubernetes if an application may get a charm, the pools
	// if one has storage or may get the default's, and the offers if status does not say which endpoints its consumers use.
	Deploys bool
	Storage bool
	// Offers asks for this model's, with their users.
	Offers bool
	// Consumers, if not nil, is shown the snapshot once it has the offers. It returns
	// the live applications of which every consumer must be found.
	Consumers func(*Snapshot) []string
	// Saas holds the URL that the bundle gives each.
	Saas  map[string]string
	Users []string
	// Secrets asks for the model's. They are also read if the record lists any
	// under the name Deployment.
	Secrets    bool
	Deployment string
	// PinnedDefaults counts an option as set if it was set to its default, where the controller tells that.
	PinnedDefaults bool
	// Checksums names the secrets of which the content is to be compared.
	Checksums []string

	// OnStatus, if not nil, is shown the snapshot as soon as it has the status, so that
	// other work can overlap the remaining reads. It must not block, or keep the snapshot.
	OnStatus func(*Snapshot)
}

// SettingsNeeds says what to read of an application beyond its options,
// constraints and resources.
type SettingsNeeds struct {
	Annotations, Storage bool
	// NoOptions leaves out its options and constraints, and NoResources its resources.
	NoOptions, NoResources bool
	// Units is how many it is to have. If it has fewer, its storage is read, as new units get that.
	Units int
	// MayRefresh reports whether the application could leave the charm that it runs.
	// If so, its storage is read, as the next charm has to suit that. It may be nil.
	MayRefresh func(running CharmRef) bool
}
