package controller

import (
	"cmp"
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/juju/api"
	"github.com/juju-bundler/juju-bundler/internal/juju/version"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// This file holds how Juju's versions differ in what they can do. How they differ
// on the wire is in package api.

// Spoken names the releases of Juju that the calls are written for.
const Spoken = "3.1 to 3.6, and 4.0"

// newestTested is the latest series of Juju that the end-to-end tests run on.
var newestTested = version.Number{Major: 3, Minor: 6}

// The first releases of Juju to have something that no facade's version reflects.
var (
	firstWithImageID      = version.Number{Major: 3, Minor: 2}
	firstWithSecretGrants = version.Number{Major: 3, Minor: 3, Patch: 1}
	firstWithChecksums    = version.Number{Major: 3, Minor: 6}
	// Earlier ones may store a new directive, and never pass it on to Kubernetes.
	firstWithPodStorageUpdates = version.Number{Major: 3, Minor: 6, Patch: 23}
)

// capabilitiesOf also takes whether JAAS stands before the controller, as that keeps its offers.
func capabilitiesOf(s api.Server, jaas bool) model.Capabilities {
	const machineManagerOfJuju4 = 11
	newMachines, juju4 := s.FacadeVersion("MachineManager") >= machineManagerOfJuju4, s.IsJuju4()
	return model.Capabilities{
		NoKVM:                   newMachines,
		UbuntuOnly:              newMachines,
		NoDirectives:            newMachines,
		NoMixedBases:            juju4,
		NoMachineReuse:          juju4,
		NoLXDProfiles:           juju4,
		NoOfferChanges:          juju4 || jaas,
		NoRedundantGrants:       jaas,
		NoNewResources:          juju4,
		StrictRefresh:           juju4,
		NoDeviceCheck:           juju4,
		NoPendingResources:      juju4,
		NoKubernetesSettings:    juju4,
		NeedsManifest:           juju4,
		HidesTagsSpacesAndZones: juju4,
		NoStorageUpdates:        !s.UpdatesStorageDirectives(),
		NoPodStorageUpdates:     !s.UpdatesStorageDirectives() || s.Version.Compare(firstWithPodStorageUpdates) < 0,
		NoSecrets:               s.FacadeVersion("Secrets") == 0,
		NoImageID:               s.Version.Compare(firstWithImageID) < 0,
		HidesSecretGrants:       s.Version.Compare(firstWithSecretGrants) < 0,
	}
}

// checkVersion refuses a controller that cannot be used, and warns of one that is untested.
func (c *connection) checkVersion() error {
	if err := checkFacades(c.server(), c.Kubernetes); err != nil {
		return fmt.Errorf("cannot use controller %s: %w", c.Controller, err)
	}
	if number := c.server().Version; isUntested(number) {
		logger.Warningf("controller %s runs Juju %s, and this release of Bundler was tested only up to Juju %d.%d",
			c.Controller, number, newestTested.Major, newestTested.Minor)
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

// isUntested reports whether a controller is of a later series than any that was tested.
func isUntested(number version.Number) bool {
	return cmp.Or(cmp.Compare(number.Major, newestTested.Major), cmp.Compare(number.Minor, newestTested.Minor)) > 0
}

// cloudsByType goes by the model's config, in which Juju 4 has renamed the manual cloud.
var cloudsByType = map[string]model.Cloud{"maas": model.MAAS, "manual": model.Manual, "unmanaged": model.Manual}
