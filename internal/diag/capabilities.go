package diag

import "github.com/juju-bundler/juju-bundler/internal/object"

var capabilityReasons = []Reason{
	UnsupportedKVM{}, UnsupportedDirective{}, UnsupportedOS{}, UnsupportedImageID{}, ManifestRequired{},
	LXDProfileIgnored{}, UnsupportedRefresh{}, UnsupportedMixedBases{}, UnsupportedKubernetesSetting{},
	UnsupportedOfferChange{}, ManifestListsOtherOS{}, UnsupportedPodSpec{}, UnsupportedMAASStorage{}, ProhibitedLocation{},
	SecretFloatLost{}, MixedResources{}, NotAMAASDisk{},
}

// Requester is the bundle machine or the application that asks for something. At
// most one field is set, and neither for a machine that cannot be traced to the bundle.
type Requester struct{ BundleMachine, Application string }

// UnsupportedKVM is a new kvm container, on a controller that cannot make one.
type UnsupportedKVM struct {
	IsReason
	For Requester
}

// UnsupportedDirective is a placement such as zone=a, on a controller that cannot pass it to the cloud.
type UnsupportedDirective struct {
	IsReason
	For       Requester
	Directive string
}

// UnsupportedOS is a base other than Ubuntu, on a controller that runs only that.
type UnsupportedOS struct {
	IsReason
	For  Requester
	Base string
}

// UnsupportedImageID is the constraint image-id, on a controller that would ignore it.
type UnsupportedImageID struct {
	IsReason
	For Requester
}

// ManifestRequired is a local charm with no manifest.yaml that lists a base, on a controller that needs one.
type ManifestRequired struct {
	IsReason
	Application, Charm string
}

// ManifestListsOtherOS is a charm that is also built for a base other than Ubuntu, on a controller that refuses it for that.
type ManifestListsOtherOS struct {
	IsReason
	Application, Charm, Base string
}

// UnsupportedPodSpec is the older kind of Kubernetes charm, on a controller that cannot run one.
type UnsupportedPodSpec struct {
	IsReason
	Application, Charm string
}

// UnsupportedMAASStorage is storage from a MAAS pool, on a controller that cannot ask for any.
type UnsupportedMAASStorage struct {
	IsReason
	Storage ApplicationStorage
	Pool    string
}

// NotAMAASDisk is a directive with no pool, which would be for MAAS's disks if the controller could ask for any.
type NotAMAASDisk struct {
	IsReason
	Storage ApplicationStorage
	Pool    string
}

// ProhibitedLocation is a filesystem whose charm mounts it where the controller allows none.
type ProhibitedLocation struct {
	IsReason
	Storage          ApplicationStorage
	Location, Prefix string
}

// LXDProfileIgnored is a charm with an LXD profile, on a controller that applies none.
type LXDProfileIgnored struct {
	IsReason
	Application, Charm string
}

// UnsupportedRefresh is a refresh that Juju 3.6 allows, and this controller refuses.
type UnsupportedRefresh struct {
	IsReason
	Application string
	Limit       RefreshLimit
	// Name is that of the resource, endpoint or storage.
	Name string
}

// RefreshLimit is what some controllers do not let a refresh do.
type RefreshLimit string

// The limits.
const (
	NoNewResource    RefreshLimit = "new-resource"
	NoChangedPeer    RefreshLimit = "changed-peer"
	NoDroppedStorage RefreshLimit = "dropped-storage"
	NoLargerStorage  RefreshLimit = "larger-storage"
)

// UnsupportedMixedBases is a subordinate on another base than its principal, on a controller that refuses that.
type UnsupportedMixedBases struct {
	IsReason
	Ends  [2]object.Endpoint
	Bases [2]string
}

// UnsupportedKubernetesSetting is one of Juju's own options for Kubernetes, on a controller that lacks them.
type UnsupportedKubernetesSetting struct {
	IsReason
	Application, Option string
}

// UnsupportedOfferChange is a live offer with other endpoints, on a controller that cannot change them.
type UnsupportedOfferChange struct {
	IsReason
	Model, Offer string
}

// SecretFloatLost is a float that a refresh has reset, and whose value neither the record nor the bundle has.
type SecretFloatLost struct {
	IsReason
	Application, Option string
}

// MixedResources is a file to upload for a charm that has an image too, on a controller that may confuse them.
type MixedResources struct {
	IsReason
	Application, Resource string
}
