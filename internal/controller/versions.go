package controller

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/juju/juju/api"
	"github.com/juju/juju/rpc/params"
	"github.com/juju-bundler/juju-bundler/internal/juju/version"

	"github.com/juju-bundler/juju-bundler/internal/model"
)

// This file holds what differs between Juju's versions. The client library is
// that of Juju 3.6, and Juju 4 serves versions that it knows of every facade
// but one.

// newestTested is the latest series of Juju that the end-to-end tests run on.
var newestTested = version.Number{Major: 4, Minor: 1}

const (
	// machineManager4 is Juju 4's only version of MachineManager. On the wire, it is version 10.
	machineManager4 = 11
	// applicationWithStorage is the first version of Application to tell an
	// application's storage directives.
	applicationWithStorage = 22
)

func init() {
	// This map is the library's own, from which it picks the version to call.
	spoken := api.SupportedFacadeVersions()
	spoken["MachineManager"] = append(spoken["MachineManager"], machineManager4)
}

// server is what a controller says of itself at login.
type server interface {
	BestFacadeVersion(facade string) int
	ServerVersion() (version.Number, bool)
}

// isJuju4 decides the differences that no facade's version reflects.
func isJuju4(s server) bool {
	number, _ := s.ServerVersion()
	return number.Major >= 4
}

func capabilitiesOf(s server) model.Capabilities {
	newMachines, juju4 := s.BestFacadeVersion("MachineManager") >= machineManager4, isJuju4(s)
	return model.Capabilities{
		NoKVM:                   newMachines,
		UbuntuOnly:              newMachines,
		NoDirectives:            newMachines,
		NoMixedBases:            juju4,
		NoMachineReuse:          juju4,
		NoLXDProfiles:           juju4,
		NoOfferChanges:          juju4,
		NoNewResources:          juju4,
		StrictRefresh:           juju4,
		NoDeviceCheck:           juju4,
		NoPendingResources:      juju4,
		NoKubernetesSettings:    juju4,
		NeedsManifest:           juju4,
		HidesTagsSpacesAndZones: juju4,
	}
}

// checkFacades refuses a controller that lacks a facade that a run might first
// need after it has begun to write. The lack of any other stops it while it reads.
func checkFacades(s server, kubernetes bool) error {
	needed := []string{"Annotations", "Application", "Charms", "Client", "ModelConfig", "Resources"}
	if !kubernetes {
		needed = append(needed, "MachineManager")
	}
	var missing []string
	for _, facade := range needed {
		if s.BestFacadeVersion(facade) == 0 {
			missing = append(missing, facade)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	return missingFacades(s, missing...)
}

func missingFacades(s server, facades ...string) error {
	number, _ := s.ServerVersion()
	return fmt.Errorf("the controller runs Juju %s, and offers no version of the %s API that this release of Bundler speaks",
		number, strings.Join(facades, " or "))
}

// isUntested reports whether a controller is of a later series than any that was tested.
func isUntested(number version.Number) bool {
	return cmp.Or(cmp.Compare(number.Major, newestTested.Major), cmp.Compare(number.Minor, newestTested.Minor)) > 0
}

// forEveryVersion returns a call's arguments in a form that both Juju 3.6 and
// Juju 4 understand. Each ignores the fields that it does not know.
func forEveryVersion(args any) any {
	setCharm, ok := args.(params.ApplicationSetCharm)
	if !ok {
		return args
	}
	// Juju 4 has renamed this field, without a new version of the facade.
	return struct {
		params.ApplicationSetCharm
		StorageDirectives map[string]params.StorageConstraints `json:"storage-directives,omitempty"`
	}{setCharm, setCharm.StorageConstraints}
}

// isManualCloud knows the cloud that cannot create machines by both its names.
func isManualCloud(cloudType string) bool {
	return cloudType == "manual" || cloudType == "unmanaged"
}
