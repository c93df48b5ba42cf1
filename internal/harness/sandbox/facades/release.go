package facades

import (
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// Release holds what is particular to a version of Juju.
type Release struct {
	Version value.Version
	// Facades holds the one version of each that is served.
	Facades map[string]int
}

// DefaultRelease names the release that the sandbox imitates unless told otherwise.
const DefaultRelease = "3.6"

// FindRelease returns the release of a name such as "3.6".
func FindRelease(name string) (Release, error) {
	if name != DefaultRelease {
		return Release{}, fmt.Errorf("cannot imitate Juju %s: the sandbox has only %s", name, DefaultRelease)
	}
	return Release{
		Version: value.Version{Major: 3, Minor: 6, Patch: 14},
		Facades: map[string]int{
			"Action": 7, "Admin": 3, "AllWatcher": 3, "Annotations": 2, "Application": 22,
			"ApplicationOffers": 5, "Block": 2, "Bundle": 6, "Charms": 7, "Client": 8,
			"Controller": 12, "MachineManager": 10, "ModelConfig": 3, "ModelManager": 10, "Pinger": 1,
			"Resources": 3, "Secrets": 2, "Spaces": 6, "Storage": 7, "UserManager": 3,
		},
	}, nil
}
