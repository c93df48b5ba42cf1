package diag

var bundleSectionReasons = []Reason{
	BundleWithoutApplications{}, MalformedSection{}, InvalidSectionName{}, UnknownSectionKey{}, RefusedSectionKey{}, MisspeltSectionKey{},
	OverlayRemovesUnknown{}, ServicesReadAsApplications{},
}

// BundleSection is a kind of mapping whose keys the format fixes.
type BundleSection string

// The sections of a bundle, and then those of a juju-deployer file.
const (
	TopSection         BundleSection = "bundle"
	ActionSection      BundleSection = "action"
	ActionsSection     BundleSection = "actions"
	ApplicationSection BundleSection = "application"
	ExposureSection    BundleSection = "exposure"
	MachineSection     BundleSection = "machine"
	OfferSection       BundleSection = "offer"
	PoolSection        BundleSection = "storage-pool"
	SaasSection        BundleSection = "saas"
	SecretSection      BundleSection = "secret"

	RelationSection BundleSection = "relation"
	TargetSection   BundleSection = "target"
)

// BundleWithoutApplications is a bundle that is empty once its overlays are merged.
type BundleWithoutApplications struct{ IsReason }

// MalformedSection is a section that is not a mapping.
type MalformedSection struct {
	IsReason
	Section BundleSection
	Got     YAMLShape
}

// InvalidSectionName is an application, machine, offer, saas or secret under a name that it cannot have.
type InvalidSectionName struct {
	IsReason
	Section BundleSection
	Name    string
}

// UnknownSectionKey is a key that is like none of the format's, and is ignored.
type UnknownSectionKey struct {
	IsReason
	Section BundleSection
	Key     string
}

// RefusedSectionKey is a key that is like none of the format's, where it is not safe to ignore.
type RefusedSectionKey struct {
	IsReason
	Key   string
	Known []string
}

// MisspeltSectionKey is a key that was most likely meant to be one of the format's.
type MisspeltSectionKey struct {
	IsReason
	Section       BundleSection
	Key, Intended string
	Ignored       bool
}

// OverlayRemovesUnknown is an overlay's null for an application, a saas or a secret that is not there.
type OverlayRemovesUnknown struct {
	IsReason
	Section      BundleSection
	Name         string
	Alternatives Alternatives
}

// ServicesReadAsApplications is the old name of the applications section.
type ServicesReadAsApplications struct{ IsReason }
