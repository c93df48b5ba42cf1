package agents

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

// AddSpace adds a space with one subnet, an IPv6 /64, and connects the machines
// that are in it. If everywhere is set, those are all but the containers.
func (m *Model) AddSpace(name string, everywhere bool) error {
	return m.stage(func(s *state.State) error {
		i := len(s.Spaces)
		if err := s.AddSpace(name, fmt.Sprintf("2001:db8:%x::/64", 0xff+i)); err != nil {
			return fmt.Errorf("cannot add space %q: %w", name, err)
		}
		m.everywhere[name] = everywhere
		for _, machine := range s.Machines {
			if machine.Started() && machine.Life == state.Alive {
				m.connect(machine, s.Spaces, i)
			}
		}
		return nil
	})
}

// spacesFor lists the spaces that a machine is given when it is provisioned.
//
// The provisioner asks a cloud for those of the machine's constraints and of its
// units' bindings. Read in Juju's source. The cloud adds the model's default
// space and no other. A container has only the spaces of its constraints, or else
// the first of its host's. Assumed.
func spacesFor(s *state.State, machine *state.Machine) []string {
	spaces := included(machine.Constraints.Spaces)
	if host := machine.Host; host != nil {
		if len(spaces) == 0 && len(host.Instance.Interfaces) > 0 {
			return []string{host.Instance.Interfaces[0].Space}
		}
		return spaces
	}
	for _, unit := range machine.Units {
		spaces = slices.AppendSeq(spaces, maps.Values(unit.Application.Bindings))
	}
	return append(spaces, cmp.Or(s.Setting("default-space"), state.AlphaSpace))
}

// checkBridges refuses a container the spaces that its host is not in. Read in
// Juju's source.
func checkBridges(machine *state.Machine, spaces []string) error {
	if machine.Host == nil {
		return nil
	}
	var missing []string
	for _, space := range slices.Sorted(slices.Values(spaces)) {
		if !machine.Host.InSpace(space) {
			missing = append(missing, strconv.Quote(space))
		}
	}
	if len(missing) == 0 {
		return nil
	}
	return fmt.Errorf("host machine %q has no available device in space(s) %s", machine.Host.ID, strings.Join(missing, ", "))
}

// connect gives a machine an interface in the ith space, if it is to have one.
func (m *Model) connect(machine *state.Machine, spaces []*state.Space, i int) {
	space := spaces[i]
	if wired := machine.Host == nil && m.everywhere[space.Name]; !wired && !slices.Contains(m.spaces[machine], space.Name) {
		return
	}
	device := state.Interface{Name: fmt.Sprintf("eth%d", i), Space: space.Name, Address: machine.Instance.Address}
	if space.CIDR != "" {
		m.interfaces++
		device.Address = fmt.Sprintf("%s%x", strings.TrimSuffix(space.CIDR, "/64"), m.interfaces)
	}
	machine.Instance.Interfaces = append(machine.Instance.Interfaces, device)
}
