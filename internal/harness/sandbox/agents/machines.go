package agents

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/juju/juju/core/arch"
	"github.com/juju/juju/core/constraints"
	"github.com/juju/juju/core/container"
	"github.com/juju/juju/core/instance"
	"github.com/juju/juju/core/network"
	"github.com/juju/juju/core/status"
	"github.com/juju/juju/state"
	jujuversion "github.com/juju/juju/version"
	"github.com/juju/version/v2"
)

// Instance is what a cloud would report of a machine. Whatever is left zero
// is made up.
type Instance struct {
	Hostname    string
	DisplayName string
	ID          string
	Address     string
	Arch        string
	// Cores and Mem may point to zero, which LXD reports for a machine with no limits.
	Cores *uint64
	// Mem and RootDisk are in MiB. No disk is made up, as MAAS and manual machines report none.
	Mem, RootDisk *uint64
	Tags          []string
	Zone          string
	// Spaces lists those in which it has an address. Nil means all, present and future.
	Spaces []string
}

// A machineMemory that is not started is of a machine that has failed.
type machineMemory struct {
	instance Instance
	started  bool
}

// tendMachines relies on AllMachines listing hosts before their containers.
func (r *round) tendMachines() {
	machines, err := r.st.AllMachines()
	if !r.ok(err) {
		return
	}
	for _, machine := range machines {
		if machine.Life() != state.Alive {
			r.removeMachine(machine)
			continue
		}
		if r.machines[machine.Id()] != nil {
			continue
		}
		parent, contained := machine.ParentId()
		if message, ok := r.takeFailure(machine.Id()); ok {
			r.did(r.failMachine(machine, message))
		} else if (!contained || r.started(parent)) && r.due(startMachine, machine.Id()) {
			r.did(r.provision(machine))
		}
	}
}

func (m *Model) started(machineID string) bool {
	memory := m.machines[machineID]
	return memory != nil && memory.started
}

func (r *round) removeMachine(machine *state.Machine) {
	// This is refused until the containers, units and storage have gone, and
	// each of those departures brings another round.
	if machine.EnsureDead() == nil && r.did(machine.Remove()) {
		delete(r.machines, machine.Id())
	}
}

func (m *Model) provision(machine *state.Machine) error {
	cons, err := machine.Constraints()
	if err != nil {
		return err
	}
	inst := satisfying(cons, machine.Placement())
	if m.manual && !machine.IsContainer() {
		return m.failMachine(machine, "manual provider cannot start instances")
	}
	if m.hasHost(inst.Hostname) {
		return m.failMachine(machine, "no available machine matches the name "+inst.Hostname)
	}
	if machine.IsContainer() {
		// A container is given only the spaces that its constraints name.
		inst.Spaces = append([]string{}, cons.IncludeSpaces()...)
	}
	inst = m.invent(machine.Id(), inst)
	// An earlier attempt may have got this far.
	if _, err := machine.InstanceId(); err != nil {
		hardware := inst.hardware()
		if err := machine.SetProvisioned(instance.Id(inst.ID), inst.DisplayName, m.nonce(), &hardware); err != nil {
			return err
		}
	}
	return m.startMachine(machine, inst)
}

func (m *Model) hasHost(name string) bool {
	for _, memory := range m.machines {
		if memory.started && memory.instance.Hostname == name {
			return true
		}
	}
	return false
}

func (m *Model) startMachine(machine *state.Machine, inst Instance) error {
	err := errors.Join(
		machine.SetProviderAddresses(network.NewSpaceAddress(inst.Address, network.WithScope(network.ScopePublic))),
		machine.RecordAgentStartInformation(inst.Hostname),
		machine.SetAgentVersion(agentVersion(inst.Arch)),
		m.connect(machine, inst, m.subnets),
		machine.SetInstanceStatus(status.StatusInfo{Status: status.Running, Message: "Running"}),
		machine.SetStatus(status.StatusInfo{Status: status.Started}),
	)
	if err != nil {
		return fmt.Errorf("cannot start machine %s: %w", machine.Id(), err)
	}
	m.machines[machine.Id()] = &machineMemory{instance: inst, started: true}
	return nil
}

func (m *Model) failMachine(machine *state.Machine, message string) error {
	m.machines[machine.Id()] = &machineMemory{}
	return errors.Join(
		machine.SetInstanceStatus(status.StatusInfo{Status: status.ProvisioningError, Message: message}),
		machine.SetStatus(status.StatusInfo{Status: status.Error, Message: message}),
	)
}

func (m *Model) takeFailure(machineID string) (string, bool) {
	for _, key := range []string{machineID, NextMachine} {
		if message, ok := m.failures[key]; ok {
			delete(m.failures, key)
			return message, true
		}
	}
	return "", false
}

// nonce is how Juju tells a manually provisioned machine from others.
func (m *Model) nonce() string {
	if m.manual {
		return "manual:sandbox"
	}
	return "sandbox"
}

// satisfying returns the least that an instance must be to meet constraints and
// a placement, which is a zone or the name of a host.
func satisfying(cons constraints.Value, placement string) Instance {
	inst := Instance{Arch: valueOf(cons.Arch), Cores: unlessZero(valueOf(cons.CpuCores)), Mem: unlessZero(valueOf(cons.Mem)), RootDisk: unlessZero(valueOf(cons.RootDisk))}
	inst.Tags = slices.DeleteFunc(slices.Clone(valueOf(cons.Tags)), func(tag string) bool { return strings.HasPrefix(tag, "^") })
	if cons.HasZones() {
		inst.Zone = (*cons.Zones)[0]
	}
	if zone, ok := strings.CutPrefix(placement, "zone="); ok {
		inst.Zone = zone
	} else {
		inst.Hostname, inst.DisplayName = placement, placement
	}
	return inst
}

// invent fills in what inst leaves unsaid about the machine with that ID.
func (m *Model) invent(id string, inst Instance) Instance {
	if host := m.machines[container.ParentId(id)]; host != nil {
		name := "juju-" + strings.ReplaceAll(id, "/", "-")
		return Instance{
			Hostname: name, ID: name, Address: m.newAddress(),
			Arch: host.instance.Arch, Zone: host.instance.Zone,
			Cores: inst.Cores, Mem: inst.Mem, RootDisk: inst.RootDisk, Spaces: inst.Spaces,
		}
	}
	number, _ := strconv.Atoi(id) // A top-level ID is a number.
	inst.Hostname = cmp.Or(inst.Hostname, "node-"+id)
	inst.Address = cmp.Or(inst.Address, address("192.0.2", 0, number+10))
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

// newAddress returns an address for a container, a pod or a service.
func (m *Model) newAddress() string {
	m.addresses++
	return address("198.51.100", 1, m.addresses)
}

// address returns host n of a /24 that is reserved for documentation or, when
// that is full, of the IPv6 subnet with the given number.
func address(prefix string, subnet, n int) string {
	if n < 255 {
		return fmt.Sprintf("%s.%d", prefix, n)
	}
	return fmt.Sprintf("2001:db8:%x::%x:%x", subnet, n>>16, n&0xffff)
}

func (inst Instance) hardware() instance.HardwareCharacteristics {
	hardware := instance.HardwareCharacteristics{
		Arch:             unlessZero(inst.Arch),
		CpuCores:         inst.Cores,
		Mem:              inst.Mem,
		RootDisk:         inst.RootDisk,
		AvailabilityZone: unlessZero(inst.Zone),
	}
	if len(inst.Tags) > 0 {
		hardware.Tags = &inst.Tags
	}
	return hardware
}

func agentVersion(architecture string) version.Binary {
	return version.Binary{Number: jujuversion.Current, Release: "ubuntu", Arch: cmp.Or(architecture, arch.AMD64)}
}

func valueOf[T any](p *T) (value T) {
	if p != nil {
		value = *p
	}
	return value
}

func unlessZero[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}
