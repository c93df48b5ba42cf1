package agents

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/juju/juju/core/arch"
	"github.com/juju/juju/core/constraints"
	"github.com/juju/juju/core/instance"
	"github.com/juju/juju/core/machine"
	"github.com/juju/juju/core/status"
	removalerrors "github.com/juju/juju/domain/removal/errors"
)

// nextMachine stands for whichever machine or container is provisioned next.
const nextMachine = "next"

// Instance is what a cloud would report of a machine. Whatever is left zero is made up.
type Instance struct {
	Hostname    string
	DisplayName string
	ID          string
	Address     string
	Arch        string
	// Mem and RootDisk are in MiB. No disk is made up.
	Cores, Mem, RootDisk *uint64
	Tags                 []string
	Zone                 string
	// Spaces lists those in which it has an address. Nil means all, present and future.
	Spaces []string

	// serial tells the machine's addresses in spaces from those of others.
	serial int
}

func (m *Model) tendMachines(ctx context.Context) error {
	removal := m.juju.Removal()
	return errors.Join(
		m.each(ctx, `SELECT uuid, name FROM machine WHERE life_id = 0 ORDER BY rowid`, func(uuid, id string) error {
			return m.provision(ctx, machine.UUID(uuid), id)
		}),
		m.each(ctx, `SELECT uuid, name FROM machine WHERE life_id = 1`, func(uuid, _ string) error {
			return unlessOccupied(removal.MarkMachineAsDead(ctx, machine.UUID(uuid)))
		}),
		m.each(ctx, `
			SELECT m.uuid, m.name FROM machine m JOIN machine_cloud_instance i ON i.machine_uuid = m.uuid
			WHERE m.life_id = 2 AND i.life_id = 1`, func(uuid, _ string) error {
			return unlessOccupied(removal.MarkInstanceAsDead(ctx, machine.UUID(uuid)))
		}),
	)
}

// unlessOccupied ignores the refusal to let a machine die before all that is on it has gone.
func unlessOccupied(err error) error {
	for _, occupied := range []error{removalerrors.MachineHasUnits, removalerrors.MachineHasContainers, removalerrors.MachineHasStorage} {
		if errors.Is(err, occupied) {
			return nil
		}
	}
	return err
}

// provision starts a machine that is new, or a container whose host has started.
func (m *Model) provision(ctx context.Context, uuid machine.UUID, id string) error {
	if m.started(id) || m.failed[id] {
		return nil
	}
	for _, key := range []string{id, nextMachine} {
		if message, ok := m.failures[key]; ok {
			delete(m.failures, key)
			return m.fail(ctx, id, message)
		}
	}
	host := hostOf(id)
	if (host != id && !m.started(host)) || !m.due(id) {
		return nil
	}
	if host == id && m.manual {
		return m.fail(ctx, id, "manual provider cannot start instances")
	}
	asked, err := m.juju.Machine().GetMachineProvisioningInfo(ctx, machine.Name(id))
	if err != nil {
		return err
	}
	inst := satisfying(asked.Constraints)
	if host != id {
		// A container is given only the spaces that its constraints name.
		inst.Spaces = append([]string{}, asked.Constraints.IncludeSpaces()...)
	}
	return m.start(ctx, uuid, id, inst)
}

func (m *Model) started(id string) bool {
	_, ok := m.machines[id]
	return ok
}

func hostOf(id string) string {
	host, _, _ := strings.Cut(id, "/")
	return host
}

func (m *Model) start(ctx context.Context, uuid machine.UUID, id string, inst Instance) error {
	inst = m.complete(id, inst)
	if err := m.addZone(ctx, inst.Zone); err != nil {
		return err
	}
	machines, statuses, name := m.juju.Machine(), m.juju.Status(), machine.Name(id)
	m.machines[id] = inst
	return errors.Join(
		machines.SetMachineCloudInstance(ctx, uuid, instance.Id(inst.ID), inst.DisplayName, "sandbox", inst.hardware()),
		machines.SetMachineHostname(ctx, uuid, inst.Hostname),
		m.connect(ctx, uuid, inst),
		statuses.SetInstanceStatus(ctx, name, now(status.Running, "Running")),
		statuses.SetMachinePresence(ctx, name),
		statuses.SetMachineStatus(ctx, name, now(status.Started, "")),
	)
}

func (m *Model) fail(ctx context.Context, id, message string) error {
	m.failed[id] = true
	delete(m.machines, id)
	return errors.Join(
		m.juju.Status().SetInstanceStatus(ctx, machine.Name(id), now(status.ProvisioningError, message)),
		m.juju.Status().SetMachineStatus(ctx, machine.Name(id), now(status.Error, message)),
	)
}

func now(value status.Status, message string) status.StatusInfo {
	return status.StatusInfo{Status: value, Message: message, Since: new(time.Now())}
}

// satisfying returns the least that an instance must be to meet constraints.
func satisfying(cons constraints.Value) Instance {
	inst := Instance{Arch: valueOf(cons.Arch), Cores: cons.CpuCores, Mem: cons.Mem, RootDisk: cons.RootDisk}
	inst.Tags = slices.DeleteFunc(valueOf(cons.Tags), func(tag string) bool { return strings.HasPrefix(tag, "^") })
	if cons.HasZones() {
		inst.Zone = (*cons.Zones)[0]
	}
	return inst
}

// complete fills in what inst leaves unsaid, as the Juju 3.6 sandbox would.
func (m *Model) complete(id string, inst Instance) Instance {
	m.addresses++
	inst.serial = m.addresses
	if hostID := hostOf(id); hostID != id {
		host, name := m.machines[hostID], "juju-"+strings.ReplaceAll(id, "/", "-")
		inst.Hostname, inst.ID, inst.Address = name, name, containerNetwork.address(inst.serial)
		inst.Arch, inst.Zone, inst.Tags = host.Arch, host.Zone, nil
		return inst
	}
	number, _ := strconv.Atoi(id) // A top-level ID is a number.
	inst.Hostname = cmp.Or(inst.Hostname, "node-"+id)
	inst.Address = cmp.Or(inst.Address, hostNetwork.address(number+10))
	if m.manual {
		inst.ID = cmp.Or(inst.ID, "manual:"+inst.Address)
	} else {
		inst.Zone = cmp.Or(inst.Zone, fmt.Sprintf("zone%d", number%3+1))
	}
	inst.ID = cmp.Or(inst.ID, "i-"+id)
	inst.Arch = cmp.Or(inst.Arch, arch.AMD64)
	inst.Cores = cmp.Or(inst.Cores, new(uint64(4)))
	inst.Mem = cmp.Or(inst.Mem, new(uint64(8<<10)))
	return inst
}

func (inst Instance) hardware() *instance.HardwareCharacteristics {
	hardware := &instance.HardwareCharacteristics{Arch: &inst.Arch, CpuCores: inst.Cores, Mem: inst.Mem, RootDisk: inst.RootDisk}
	if inst.Zone != "" {
		hardware.AvailabilityZone = &inst.Zone
	}
	if len(inst.Tags) > 0 {
		hardware.Tags = &inst.Tags
	}
	return hardware
}

func valueOf[T any](p *T) (value T) {
	if p != nil {
		value = *p
	}
	return value
}
