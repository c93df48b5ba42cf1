package facades

// applicationTraits is the part of a Release that says how its calls about applications,
// charms and storage depart from those of Juju 3.6. A difference is in the schemas, unless
// a comment says how else it is known.
type applicationTraits struct {
	noPodSpecMeta     bool // CharmInfo gives neither series nor deployment.
	storageDirectives bool // SetCharm reads storage-directives, and not storage-constraints.

	// Read in Juju's source.
	fixedDirectives bool // UpdateApplicationStorage is there only to refuse.
	neverPersistent bool // ListStorageDetails calls no storage persistent.

	// Read in Juju's reference.
	fixedPools bool // UpdatePool and RemovePool are there only to refuse.
}

func juju4ApplicationTraits() applicationTraits {
	return applicationTraits{
		noPodSpecMeta:     true,
		storageDirectives: true,
		fixedDirectives:   true,
		neverPersistent:   true,
		fixedPools:        true,
	}
}
