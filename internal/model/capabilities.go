package model

import (
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/juju/permission"
)

// Capabilities lists the ways in which a controller does less than Juju 3.6, so
// that nothing else need know its version. The zero value is Juju 3.6.
type Capabilities struct {
	// NoKVM means that every container is LXD.
	NoKVM bool
	// UbuntuOnly means that no machine or application can have another base.
	UbuntuOnly bool
	// NoDirectives means that a new machine cannot be asked for with a directive
	// to its cloud, such as zone=a or a MAAS node's name.
	NoDirectives bool
	// NoMixedBases means that a subordinate application must have the very base of
	// its principal, and not just a charm that supports it.
	NoMixedBases bool
	// NoMachineReuse means that a unit with no placement gets a new machine, even
	// when the model has empty ones.
	NoMachineReuse bool
	// NoLXDProfiles means that a charm's lxd-profile.yaml is ignored.
	NoLXDProfiles bool
	// NoOfferChanges means that an offer keeps the endpoints that it was made with.
	NoOfferChanges bool
	// NoRedundantGrants means that a user is not granted what everyone has already.
	NoRedundantGrants bool
	// NoNewResources means that a refresh cannot bring a resource that the running charm lacks.
	NoNewResources bool
	// StrictRefresh means that a refresh cannot drop any storage or peer endpoint, nor
	// raise the least size or count of storage, and cannot be forced past a relation limit.
	StrictRefresh bool
	// ResetsFloats means that a refresh sets every float option back to its default.
	ResetsFloats bool
	// NoDeviceCheck means that a refresh on Kubernetes is not checked for other devices.
	NoDeviceCheck bool
	// NoPendingResources means that a live application takes up a resource as soon
	// as it is added, and not at the refresh that follows.
	NoPendingResources bool
	// ConfusesResources means that the upload of a file may fail if its charm has an image too.
	ConfusesResources bool
	// NoKubernetesSettings means that an application has no settings for its
	// service or ingress, such as kubernetes-service-type.
	NoKubernetesSettings bool
	// NoStorageUpdates means that only a refresh can change a live application's storage directives.
	NoStorageUpdates bool
	// NoPodStorageUpdates means that nothing can on Kubernetes.
	NoPodStorageUpdates bool
	// NoRootfsFallback means that storage with no directive comes from the default pool, as
	// if it had one with no pool, and not from its machine's own disk.
	NoRootfsFallback bool
	// NoMAASStorage means that no new directive can name a pool of MAAS's disks.
	NoMAASStorage bool
	// ProhibitedLocations lists what the location of a new application's filesystem may not begin with.
	ProhibitedLocations []string
	// NoPodSpec means that every Kubernetes charm must be a sidecar one.
	NoPodSpec bool
	// CopiesModelConstraints means that a new application gets the model's as its own.
	CopiesModelConstraints bool
	// ChecksAlpha means that a machine needs an address in that space, as in any other, to be bound to it.
	ChecksAlpha bool
	// NoPoolUpdates means that a storage pool keeps the attributes that it was made with.
	NoPoolUpdates bool
	// FixedContainerNetworking means that a model keeps its container-networking-method.
	FixedContainerNetworking bool
	// NoSecrets means that only charms have secrets.
	NoSecrets bool
	// NoImageID means that the constraint image-id is ignored.
	NoImageID bool
	// NeedsManifest means that a charm must have a manifest.yaml.
	NeedsManifest bool
	// HidesTagsSpacesAndZones means that Machine.Constraints never has those
	// three, whatever the machine was asked for with.
	HidesTagsSpacesAndZones bool
	// HidesSecretGrants means that Secret.Granted is always empty.
	HidesSecretGrants bool
}

// Reported returns what Machine.Constraints would hold for a machine that was
// asked for with the given constraints. Compare the two only through this.
func (c Capabilities) Reported(asked constraints.Value) constraints.Value {
	if c.HidesTagsSpacesAndZones {
		asked.Tags, asked.Spaces, asked.Zones = nil, nil, nil
	}
	return asked
}

// Implies reports whether a user whom an offer does not list has a level of access
// all the same, so that granting it would change nothing.
func (c Capabilities) Implies(offer *Offer, user, level string) bool {
	common := permission.Access(offer.Access[permission.Everyone])
	return c.NoRedundantGrants && offer.Access[user] == "" && !permission.Access(level).GreaterOfferAccessThan(common)
}
