package diag

var loadReasons = []Reason{
	EmptyBundleFile{}, BundleNotMapping{}, DeployerFileAsOverlay{}, TargetFlagWithBundle{}, MalformedVarFlag{},
}

// EmptyBundleFile is a bundle with no document.
type EmptyBundleFile struct{ IsReason }

// BundleNotMapping is a document of a bundle or an overlay that is not a mapping.
type BundleNotMapping struct {
	IsReason
	Got YAMLShape
}

// DeployerFileAsOverlay is a document of juju-deployer targets that comes after a bundle.
type DeployerFileAsOverlay struct{ IsReason }

// TargetFlagWithBundle is a --target for a file in the bundle format.
type TargetFlagWithBundle struct {
	IsReason
	File string
}

// MalformedVarFlag is a --var with no name. It does not hold the argument, which may be a secret.
type MalformedVarFlag struct{ IsReason }
