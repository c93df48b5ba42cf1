package agents

import (
	"fmt"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

// AddSpace adds a space with one subnet, an IPv6 /64, and connects the machines
// that are in it.
func (m *Model) AddSpace(name string) error {
	return m.stage(func(s *state.State) error {
		i := len(s.Spaces)
		if err := s.AddSpace(name, fmt.Sprintf("2001:db8:%x::/64", 0xff+i)); err != nil {
			return fmt.Errorf("cannot add space %q: %w", name, err)
		}
		for _, machine := range s.Machines {
			if machine.Started() && machine.Life == state.Alive {
				m.connect(machine, s.Spaces, i)
			}
		}
		return nil
	})
}

// connect gives a machine an interface in the ith space, if it is to have one.
func (m *Model) connect(machine *state.Machine, spaces []*state.Space, i int) {
	space := spaces[i]
	if only, confined := m.confined[machine]; space.CIDR == "" || confined && !slices.Contains(only, space.Name) {
		return
	}
	m.interfaces++
	machine.Instance.Interfaces = append(machine.Instance.Interfaces, state.Interface{
		Name:    fmt.Sprintf("eth%d", i),
		Space:   space.Name,
		Address: fmt.Sprintf("%s%x", strings.TrimSuffix(space.CIDR, "/64"), m.interfaces),
	})
}
