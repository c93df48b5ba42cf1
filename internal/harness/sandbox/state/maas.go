package state

import (
	"fmt"
	"slices"
	"strings"
)

// checkMAASPlacement takes the name of a host, a zone or a system ID. Only a zone
// must exist, so a wrong host shows when its machine fails to start. Read in
// Juju's source.
func (s *State) checkMAASPlacement(placement string) error {
	key, name, keyed := strings.Cut(placement, "=")
	switch {
	case !keyed || key == "system-id":
		return nil
	case key != "zone":
		return fmt.Errorf("unknown placement directive: %s", placement)
	case !s.hasZone(name):
		return NotValid.Errorf("availability zone %q not valid", name)
	}
	return nil
}

func (s *State) hasZone(name string) bool {
	zones, _ := s.Zones() // A cloud that refuses has none.
	return slices.Contains(zones, name)
}
