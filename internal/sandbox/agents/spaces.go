package agents

import (
	"fmt"

	"github.com/juju/juju/core/network"
	"github.com/juju/juju/state"
	"github.com/juju/mgo/v3/txn"
)

// AddSpace adds a space with one subnet. Every machine, present or future, has
// an address in every space, since Juju refuses to bind to one that it lacks.
func (m *Model) AddSpace(name string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := m.addSpace(name); err != nil {
		return fmt.Errorf("cannot add space %q: %w", name, err)
	}
	return nil
}

func (m *Model) addSpace(name string) error {
	space, err := m.st.AddSpace(name, "", nil, false)
	if err != nil {
		return err
	}
	prefix := fmt.Sprintf("2001:db8:%x::", 0x100+len(m.subnets))
	if _, err := m.st.AddSubnet(network.SubnetInfo{CIDR: prefix + "/64", SpaceID: space.Id()}); err != nil {
		return err
	}
	m.subnets = append(m.subnets, prefix)
	machines, err := m.st.AllMachines()
	if err != nil {
		return err
	}
	for _, machine := range machines {
		if m.started(machine.Id()) && machine.Life() == state.Alive {
			if err := m.connect(machine, len(m.subnets)-1); err != nil {
				return err
			}
		}
	}
	return nil
}

// connect gives a machine an interface on each subnet from the first'th on.
func (m *Model) connect(machine *state.Machine, first int) error {
	for i := first; i < len(m.subnets); i++ {
		m.interfaces++
		device := state.LinkLayerDeviceArgs{Name: fmt.Sprintf("eth%d", i+1), Type: network.EthernetDevice, IsUp: true, IsAutoStart: true}
		ops, err := machine.AddLinkLayerDeviceOps(device, state.LinkLayerDeviceAddress{
			DeviceName:   device.Name,
			ConfigMethod: network.ConfigStatic,
			CIDRAddress:  fmt.Sprintf("%s%x/64", m.subnets[i], m.interfaces),
			Origin:       network.OriginMachine,
		})
		if err != nil {
			return err
		}
		if err := m.st.ApplyOperation(transaction(ops)); err != nil {
			return err
		}
	}
	return nil
}

// A transaction is a state.ModelOperation whose steps are already known.
type transaction []txn.Op

// Build implements state.ModelOperation.
func (t transaction) Build(int) ([]txn.Op, error) { return t, nil }

// Done implements state.ModelOperation.
func (transaction) Done(err error) error { return err }
