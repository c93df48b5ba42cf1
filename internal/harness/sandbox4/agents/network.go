package agents

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"

	"github.com/juju/juju/cmd/sandbox4/controller"
	"github.com/juju/juju/core/machine"
	"github.com/juju/juju/core/network"
	domainnetwork "github.com/juju/juju/domain/network"
	networkerrors "github.com/juju/juju/domain/network/errors"
	"github.com/juju/juju/internal/uuid"
)

// A dualStack is the prefixes of a /24 and a /64 that are reserved for documentation.
type dualStack struct{ v4, v6 string }

var (
	hostNetwork      = dualStack{"192.0.2.", "2001:db8:0::"}
	containerNetwork = dualStack{"198.51.100.", "2001:db8:1::"}
)

// address returns host n of the /24 or, when that is full, of the /64.
func (d dualStack) address(n int) string {
	if n < 255 {
		return fmt.Sprintf("%s%d", d.v4, n)
	}
	return fmt.Sprintf("%s%x", d.v6, n)
}

// addSubnets puts both networks in the default space.
func (m *Model) addSubnets(ctx context.Context) error {
	var errs []error
	for _, d := range []dualStack{hostNetwork, containerNetwork} {
		errs = append(errs, m.addSubnet(ctx, d.v4+"0/24", network.AlphaSpaceId), m.addSubnet(ctx, d.v6+"/64", network.AlphaSpaceId))
	}
	return errors.Join(errs...)
}

func (m *Model) addSubnet(ctx context.Context, cidr string, space network.SpaceUUID) error {
	prefix, err := netip.ParsePrefix(cidr)
	if err != nil {
		return err
	}
	_, err = m.juju.Network().AddSubnet(ctx, network.SubnetInfo{CIDR: prefix.String(), SpaceID: space})
	return err
}

// addZone is needed because Juju refuses hardware in a zone that it has not heard of.
func (m *Model) addZone(ctx context.Context, zone string) error {
	_, err := m.db.ExecContext(ctx, `INSERT OR IGNORE INTO availability_zone (uuid, name) VALUES (?, ?)`, uuid.MustNewUUID().String(), zone)
	return err
}

// subnet is a space's only subnet, an IPv6 /64.
type subnet struct{ space, prefix string }

// AddSpace adds a space with one subnet, unless it exists, and connects the machines that are in it.
func (m *Model) AddSpace(ctx context.Context, name string) (existed bool, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	space, err := m.juju.Network().AddSpace(ctx, domainnetwork.AddSpaceArgs{Name: network.SpaceName(name)})
	if errors.Is(err, networkerrors.SpaceAlreadyExists) {
		return true, nil
	}
	if err != nil {
		return false, err
	}
	prefix := fmt.Sprintf("2001:db8:%x::", 0x100+len(m.subnets))
	if err := m.addSubnet(ctx, prefix+"/64", space); err != nil {
		return false, err
	}
	m.subnets = append(m.subnets, subnet{name, prefix})
	return false, m.each(ctx, `SELECT uuid, name FROM machine WHERE life_id = 0`, func(uuid, id string) error {
		if !m.started(id) {
			return nil
		}
		return m.connect(ctx, machine.UUID(uuid), m.machines[id])
	})
}

// connect reports a machine's interfaces: its own address, and one in each of its spaces.
func (m *Model) connect(ctx context.Context, uuid machine.UUID, inst Instance) error {
	interfaces := []domainnetwork.NetInterface{controller.Ethernet(0, inst.Address, network.ScopePublic)}
	for i, s := range m.subnets {
		if inst.Spaces == nil || slices.Contains(inst.Spaces, s.space) {
			interfaces = append(interfaces, controller.Ethernet(i+1, fmt.Sprintf("%s%x", s.prefix, inst.serial), network.ScopeCloudLocal))
		}
	}
	return m.juju.Network().SetMachineNetConfig(ctx, uuid, interfaces)
}
