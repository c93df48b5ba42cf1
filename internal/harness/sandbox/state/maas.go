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

// hasZone knows the zones of the simulation, and any that a machine is in.
func (s *State) hasZone(name string) bool {
	return slices.Contains([]string{"zone1", "zone2", "zone3"}, name) ||
		slices.ContainsFunc(s.Machines, func(m *Machine) bool { return m.Instance != nil && m.Instance.Zone == name && name != "" })
}
