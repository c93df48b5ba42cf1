package state

import "slices"

// Zones lists the cloud's availability zones, in order: those of the simulation, and
// any that a machine is in. MAAS accepts just these as a placement, and Machines any.
// A manual cloud has none, and the refusal was read in Juju's source.
func (s *State) Zones() ([]string, error) {
	if s.Cloud == Manual || s.Kubernetes() {
		return nil, NotSupported.Errorf("availability zones not supported")
	}
	zones := []string{"zone1", "zone2", "zone3"}
	if s.Cloud == Machines {
		zones = append(zones, "az1", "az2", "az3")
	}
	for _, m := range s.Machines {
		if m.Instance != nil && m.Instance.Zone != "" {
			zones = append(zones, m.Instance.Zone)
		}
	}
	slices.Sort(zones)
	return slices.Compact(zones), nil
}
