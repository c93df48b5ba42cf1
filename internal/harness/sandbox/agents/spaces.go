package agents

import (
	"fmt"
	"slices"

	"github.com/juju/juju/core/network"
	"github.com/juju/juju/state"
	"github.com/juju/mgo/v3/txn"
)

// subnet is a space's only subnet, an IPv6 /64.
type subnet struct{ space, prefix, device string }

// AddSpace adds a space with one subnet, and connects the machines that are in it.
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
	added := subnet{name, prefix, fmt.Sprintf("eth%d", len(m.subnets)+1)}
	m.subnets = append(m.subnets, added)
	machines, err := m.st.AllMachines()
	if err != nil {
		return err
	}
	for _, machine := range machines {
		if m.started(machine.Id()) && machine.Life() == state.Alive {
			if err := m.connect(machine, m.machines[machine.Id()].instance, []subnet{added}); err != nil {
				return err
			}
		}
	}
	return nil
}

// connect gives a machine an interface on each of the subnets whose space it is in.
func (m *Model) connect(machine *state.Machine, inst Instance, subnets []subnet) error {
	for _, subnet := range subnets {
		if inst.Spaces != nil && !slices.Contains(inst.Spaces, subnet.space) {
			continue
		}
		m.interfaces++
		device := state.LinkLayerDeviceArgs{Name: subnet.device, Type: network.EthernetDevice, IsUp: true, IsAutoStart: true}
		ops, err := machine.AddLinkLayerDeviceOps(device, state.LinkLayerDeviceAddress{
			DeviceName:   device.Name,
			ConfigMethod: network.ConfigStatic,
			CIDRAddress:  fmt.Sprintf("%s%x/64", subnet.prefix, m.interfaces),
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
