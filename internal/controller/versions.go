package controller

import (
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/juju/api"
	"github.com/juju-bundler/juju-bundler/internal/juju/version"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// This file holds how Juju's versions differ in what they can do. How they differ
// on the wire is in package api.

// Spoken names the releases of Juju that the calls are written for.
const Spoken = "3.1 to 3.6, and 4.0"

// newestChecked is the latest release of Juju against whose schema the calls are checked.
var newestChecked = version.Number{Major: 4, Patch: 12}

// The first releases of Juju to have something that no facade's version reflects.
var (
	firstWithImageID      = version.Number{Major: 3, Minor: 2}
	firstWithSecretGrants = version.Number{Major: 3, Minor: 3, Patch: 1}
	firstWithChecksums    = version.Number{Major: 3, Minor: 6}
	// Earlier ones may store a new directive, and never pass it on to Kubernetes.
	firstWithPodStorageUpdates = version.Number{Major: 3, Minor: 6, Patch: 23}
)

var capabilitiesOfJuju4 = model.Capabilities{
	// Machines.
	NoKVM: true, UbuntuOnly: true, NoDirectives: true, NoMachineReuse: true, HidesTagsSpacesAndZones: true,
	// Charms.
	NeedsManifest: true, NoLXDProfiles: true, NoPodSpec: true, ConfusesResources: true,
	// Applications.
	NoMixedBases: true, NoOfferChanges: true, NoKubernetesSettings: true, CopiesModelConstraints: true, ChecksAlpha: true,
	// Refreshes.
	StrictRefresh: true, ResetsFloats: true, NoNewResources: true, NoPendingResources: true, NoDeviceCheck: true,
	// Storage.
	NoRootfsFallback: true, NoMAASStorage: true, ProhibitedLocations: []string{"/charm", "/var/lib/juju/storage"},
	// The model's own settings.
	NoPoolUpdates: true, FixedContainerNetworking: true,
}

// capabilitiesOf also takes whether JAAS stands before the controller, as that keeps its offers.
func capabilitiesOf(s api.Server, jaas bool) model.Capabilities {
	var can model.Capabilities
	if s.IsJuju4() {
		can = capabilitiesOfJuju4
	}
	can.NoOfferChanges, can.NoRedundantGrants = can.NoOfferChanges || jaas, jaas
	can.NoStorageUpdates = !s.UpdatesStorageDirectives()
	can.NoPodStorageUpdates = can.NoStorageUpdates || s.Version.Compare(firstWithPodStorageUpdates) < 0
	can.NoSecrets = s.FacadeVersion("Secrets") == 0
	can.NoImageID = s.Version.Compare(firstWithImageID) < 0
	can.HidesSecretGrants = s.Version.Compare(firstWithSecretGrants) < 0
	return can
}

// checkVersion refuses a controller that cannot be used, and warns of one that is newer than any checked.
func (c *connection) checkVersion() error {
	if err := checkFacades(c.server(), c.Kubernetes); err != nil {
		return fmt.Errorf("cannot use controller %s: %w", c.Controller, err)
	}
	if number := c.server().Version; isUnchecked(number) {
		logger.Warningf("controller %s runs Juju %s, and this release of Bundler was checked only up to Juju %s", c.Controller, number, newestChecked)
	}
	return nil
}

// checkFacades refuses a controller that lacks a facade that a run might first
// need after it has begun to write. The lack of any other stops it while it reads.
func checkFacades(s api.Server, kubernetes bool) error {
	needed := []string{"Annotations", "Application", "Charms", "Client", "ModelConfig", "Resources"}
	if !kubernetes {
		needed = append(needed, "MachineManager")
	}
	return s.Require(needed...)
}

// isUnchecked overlooks the number of a build, which an upgrade with local binaries adds.
func isUnchecked(number version.Number) bool {
	number.Build = 0
	return number.Compare(newestChecked) > 0
}

// cloudsByType goes by the model's config, in which Juju 4 has renamed the manual cloud.
var cloudsByType = map[string]model.Cloud{"maas": model.MAAS, "manual": model.Manual, "unmanaged": model.Manual}
