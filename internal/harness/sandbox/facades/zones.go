package facades

import (
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

type zoneResult struct {
	Name      string `json:"name"`
	Available bool   `json:"available"`
}

// allZones fails as a whole on a cloud that has no zones, except on Juju 4. Read in
// Juju's source.
func (c *caller) allZones(none) (results[zoneResult], error) {
	names, err := state.Get(c.model, (*state.State).Zones)
	if err != nil && !c.release.zonesOptional {
		return results[zoneResult]{}, fmt.Errorf("cannot update known zones: %w", err)
	}
	return results[zoneResult]{each(names, func(name string) zoneResult { return zoneResult{name, true} })}, nil
}
