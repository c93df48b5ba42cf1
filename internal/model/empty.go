package model

// EmptyMachines returns the machines and containers with no unit on them or in
// them, in order. It leaves out controllers, what is being removed, and the
// containers of a host that is listed itself.
func (s *Snapshot) EmptyMachines() []*Machine {
	var empty []*Machine
	for _, host := range s.Hosts() {
		candidates := []*Machine{host}
		if host.Controller || len(host.AllUnits()) > 0 {
			candidates = host.Containers
		}
		for _, m := range candidates {
			if !m.Dying && !host.Dying && len(m.AllUnits()) == 0 {
				empty = append(empty, m)
			}
		}
	}
	return empty
}

// IsConsumer reports whether the saas only stands for an application of another
// model that consumes an offer of this one. Juju names those remote-TOKEN.
func (s *Saas) IsConsumer() bool {
	return s.URL == ""
}
