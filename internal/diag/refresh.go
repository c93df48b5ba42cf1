package diag

var refreshReasons = []Reason{
	RefreshRefused{}, RefreshAltersStorage{}, RefreshChangesStorageType{}, RefreshMovesStorage{},
	RefreshNeedsLargerStorage{}, RefreshNeedsMoreInstances{}, RefreshBreaksOffer{},
}

// RefreshRefused is a refresh between two charms that differ in a way that Juju does not allow.
type RefreshRefused struct {
	IsReason
	Application string
	Change      CharmChange
}

// CharmChange is how a new charm differs from the running one.
type CharmChange string

// The changes. Juju refuses all but the first three only on Kubernetes.
const (
	ChangesSubordinate CharmChange = "subordinate"
	DropsManifest      CharmChange = "manifest"
	ChangesDeployment  CharmChange = "deployment"
	ChangesStorage     CharmChange = "storage"
	ChangesDevices     CharmChange = "devices"
	BecomesSidecar     CharmChange = "sidecar"
)

// RefreshAltersStorage is a refresh on machines that alters one storage in a way that Juju does not allow.
type RefreshAltersStorage struct {
	IsReason
	Storage ApplicationStorage
	Change  StorageChange
}

// StorageChange is what a new charm does to a storage of the running one.
type StorageChange string

// The changes.
const (
	DropsRequiredStorage    StorageChange = "drops-required"
	DropsUsedStorage        StorageChange = "drops-used"
	ChangesShared           StorageChange = "shared"
	ChangesReadOnly         StorageChange = "read-only"
	AllowsFewerInstances    StorageChange = "fewer"
	AllowsSeveralAtLocation StorageChange = "several-at-location"
)

// RefreshChangesStorageType is a refresh that turns block storage into a filesystem, or the reverse.
type RefreshChangesStorageType struct {
	IsReason
	Storage  ApplicationStorage
	From, To string
}

// RefreshMovesStorage is a refresh that mounts a storage at another location.
type RefreshMovesStorage struct {
	IsReason
	Storage  ApplicationStorage
	From, To string
}

// RefreshNeedsLargerStorage is a refresh to a charm whose minimum size is above the live directive's.
type RefreshNeedsLargerStorage struct {
	IsReason
	Storage          ApplicationStorage
	NeedsMiB, HasMiB uint64
}

// RefreshNeedsMoreInstances is a refresh to a charm whose minimum count is above the live directive's.
type RefreshNeedsMoreInstances struct {
	IsReason
	Storage ApplicationStorage
	Needs   int
	Has     uint64
}

// RefreshBreaksOffer is a refresh to a charm that drops an offered endpoint, or redefines one that has consumers.
type RefreshBreaksOffer struct {
	IsReason
	Application, Offer, Endpoint string
}
