package facades

// applicationTraits is the part of a Release that says how its calls about applications,
// charms and storage depart from those of Juju 3.6.
type applicationTraits struct {
	// In the schemas.
	storageDirectives bool // SetCharm reads storage-directives, and not storage-constraints.

	// Seen on Juju.
	pinsChecked bool // A pinned revision must have been built for the architecture.

	// Read in Juju's source.
	fixedDirectives bool // UpdateApplicationStorage is there only to refuse.
	neverPersistent bool // ListStorageDetails calls no storage persistent.
	noCharmPost     bool // A charm can be uploaded only with PUT.
	noModelOwner    bool // ListSecrets cannot filter by the model as an owner.
	noSettingsYAML  bool // Only Deploy takes settings in YAML.

	// Read in Juju's reference.
	fixedPools      bool // UpdatePool and RemovePool are there only to refuse.
	secretMustExist bool // ListSecrets fails for a URI that no secret has.
}

func juju4ApplicationTraits() applicationTraits {
	return applicationTraits{
		storageDirectives: true,
		pinsChecked:       true,
		fixedDirectives:   true, neverPersistent: true, noCharmPost: true, noModelOwner: true, noSettingsYAML: true,
		fixedPools: true, secretMustExist: true,
	}
}
