package agents

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// Instance is what a cloud would report of a machine. Whatever is left zero is
// made up, except a disk, as MAAS and manual machines report none. Cores and Mem
// may point to zero, which LXD reports for a machine with no limits.
type Instance struct {
	state.Instance
	// Spaces lists those in which it has an address, or will once they are added.
	Spaces []string
}

func (r *round) tendMachines() {
	for _, machine := range r.state.Machines {
		if _, err := r.state.Machine(machine.ID); err != nil {
			continue // It went with its host, earlier in this loop.
		}
		switch {
		case machine.Life != state.Alive:
			r.tendDying(machine)
		case machine.Agent.Value == state.Pending:
			r.tendPending(machine)
		}
	}
}

func (r *round) tendPending(machine *state.Machine) {
	if message, ok := r.takeFailure(machine.ID); ok {
		failMachine(machine, message)
		r.changed = true
		return
	}
	if machine.Host != nil && !machine.Host.Started() || !r.due(startMachine, machine.ID) {
		return
	}
	r.changed = true
	inst := satisfying(machine)
	inst.Spaces = spacesFor(r.state, machine)
	if r.state.Cloud == state.MAAS && machine.Host == nil {
		inst.RootDisk = nil // MAAS reports none, whatever was asked for. Read in Juju's source.
	}
	switch err := checkBridges(machine, inst.Spaces); {
	case err != nil:
		failMachine(machine, err.Error())
	case r.state.Cloud == state.Manual && machine.Host == nil:
		failMachine(machine, "manual provider cannot start instances")
	case inst.Hostname != "" && hasHost(r.state, inst.Hostname):
		failMachine(machine, "no available machine matches the name "+inst.Hostname)
	case inst.ID != "" && hasInstance(r.state, inst.ID):
		failMachine(machine, "no available machine matches the system ID "+inst.ID)
	default:
		r.startMachine(r.state, machine, inst)
	}
}

func hasHost(s *state.State, name string) bool {
	return slices.ContainsFunc(s.Machines, func(m *state.Machine) bool { return m.Started() && m.Instance.Hostname == name })
}

func hasInstance(s *state.State, id string) bool {
	return slices.ContainsFunc(s.Machines, func(m *state.Machine) bool { return m.Started() && m.Instance.ID == id })
}

func (m *Model) startMachine(s *state.State, machine *state.Machine, inst Instance) {
	machine.Instance = m.invent(machine, inst.Instance)
	m.addHost(&host{id: machine.ID, hostname: machine.Instance.Hostname, machine: machine})
	m.spaces[machine] = inst.Spaces
	for i := range s.Spaces {
		m.connect(machine, s.Spaces, i)
	}
	machine.Provisioning, machine.Agent = state.NewStatus(state.Running, "Running"), state.NewStatus(state.Started, "")
}

func failMachine(machine *state.Machine, message string) {
	machine.Provisioning, machine.Agent = state.NewStatus(state.ProvisioningError, message), state.NewStatus(state.Error, message)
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

// satisfying returns the least that an instance must be to meet a machine's
// constraints and its placement, which is a zone, a system ID or the name of a host.
func satisfying(machine *state.Machine) (inst Instance) {
	cons := machine.Constraints
	inst.Hardware = state.Hardware{
		Arch: cons.Architecture(), Cores: unlessZero(cons.Cores), Mem: unlessZero(cons.Mem), RootDisk: unlessZero(cons.RootDisk),
		Tags: included(cons.Tags),
	}
	if zones := included(cons.Zones); len(zones) > 0 {
		inst.Zone = zones[0]
	}
	switch key, name, _ := strings.Cut(machine.Placement, "="); {
	case key == "zone" && name != "":
		inst.Zone = name
	case key == "system-id" && name != "":
		inst.ID = name
	case key == machine.Placement:
		inst.Hostname, inst.DisplayName = machine.Placement, machine.Placement
	}
	return inst
}

// included returns the items of a constraint that are not excluded with "^". It
// is never nil.
func included(list *[]string) []string {
	items := []string{}
	if list != nil {
		items = append(items, *list...)
	}
	return slices.DeleteFunc(items, func(item string) bool { return strings.HasPrefix(item, "^") })
}

func unlessZero(n *uint64) *uint64 {
	if n == nil || *n == 0 {
		return nil
	}
	return n
}

// invent fills in what inst leaves unsaid about a machine.
func (m *Model) invent(machine *state.Machine, inst state.Instance) *state.Instance {
	if host := machine.Host; host != nil {
		name := "juju-" + strings.ReplaceAll(machine.ID, "/", "-")
		inst.Arch, inst.Zone, inst.Tags = host.Instance.Arch, host.Instance.Zone, nil
		return &state.Instance{Hostname: name, ID: name, Address: m.newAddress(), Hardware: inst.Hardware}
	}
	number, _ := strconv.Atoi(machine.ID) // A top-level ID is a number.
	inst.Hostname = cmp.Or(inst.Hostname, "node-"+machine.ID)
	inst.Address = cmp.Or(inst.Address, address("192.0.2", 0, number+10))
	if m.model.Cloud == state.Manual {
		inst.ID = cmp.Or(inst.ID, "manual:"+inst.Address)
	} else {
		inst.Zone = cmp.Or(inst.Zone, fmt.Sprintf("zone%d", number%3+1))
	}
	if m.model.Cloud == state.MAAS {
		describeMAASNode(&inst, number)
	}
	inst.ID = cmp.Or(inst.ID, "i-"+machine.ID)
	inst.Arch = cmp.Or(inst.Arch, value.DefaultArchitecture)
	inst.Cores = cmp.Or(inst.Cores, new(uint64(4)))
	inst.Mem = cmp.Or(inst.Mem, new(uint64(8<<10)))
	return &inst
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
