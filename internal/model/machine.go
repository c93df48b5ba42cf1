package model

import (
	"slices"
	"strconv"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/juju/instance"
	"github.com/juju-bundler/juju-bundler/internal/juju/status"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// Machine is a top-level machine or a container.
type Machine struct {
	ID          string
	Hostname    string
	DisplayName string
	InstanceID  string
	Addresses   []string
	// Spaces are those that it has an address in. None is known before its agent starts.
	Spaces      []string
	Base        base.Base
	Constraints constraints.Value
	// Hardware is empty until the machine has been provisioned.
	Hardware   instance.HardwareCharacteristics
	Dying      bool
	Controller bool
	Agent      Status
	Instance   Status
	// Modification tells how applying the charms' LXD profiles went.
	Modification Status
	// Annotations are read only when a bundle annotates machines.
	Annotations map[string]string

	// Containers and Units, the principal ones, are filled by Snapshot.Index.
	Containers []*Machine
	Units      []*Unit
}

// HostOf returns the top-level machine under a machine or container ID.
func HostOf(id string) string {
	host, _, _ := strings.Cut(id, "/")
	return host
}

// HostNumber returns the number of the top-level machine under a machine or container ID.
func HostNumber(id string) int {
	n, _ := strconv.Atoi(HostOf(id)) // Juju has checked the ID.
	return n
}

// ContainerOf returns the kind of container that an ID names, if it names one.
func ContainerOf(id string) instance.ContainerType {
	if parts := strings.Split(id, "/"); len(parts) >= 3 {
		return instance.ContainerType(parts[len(parts)-2])
	}
	return ""
}

// Name returns what an operator calls the machine, if anything but its ID.
func (m *Machine) Name() string {
	if m.Hostname != "" {
		return m.Hostname
	}
	return m.DisplayName
}

// String returns "4 (node-4)", or the ID alone.
func (m *Machine) String() string {
	return m.Ref().String()
}

// Ref returns the machine's ID and name. The machine may be nil.
func (m *Machine) Ref() object.MachineRef {
	if m == nil {
		return object.MachineRef{}
	}
	return object.MachineRef{ID: m.ID, Name: m.Name()}
}

// Arch returns the machine's architecture, or the one that it was asked to
// have, or nothing.
func (m *Machine) Arch() string {
	if m.Hardware.Arch != nil {
		return *m.Hardware.Arch
	}
	if m.Constraints.HasArch() {
		return *m.Constraints.Arch
	}
	return ""
}

// Zone returns the machine's availability zone, if it has one.
func (m *Machine) Zone() string {
	if m.Hardware.AvailabilityZone == nil {
		return ""
	}
	return *m.Hardware.AvailabilityZone
}

// Tags returns the machine's hardware tags.
func (m *Machine) Tags() []string {
	if m.Hardware.Tags == nil {
		return nil
	}
	return *m.Hardware.Tags
}

// Empty reports whether the machine holds neither units nor containers.
func (m *Machine) Empty() bool {
	return len(m.Units) == 0 && len(m.Containers) == 0
}

// AllUnits returns the principal units on the machine and in its containers.
func (m *Machine) AllUnits() []*Unit {
	units := slices.Clip(m.Units)
	for _, c := range m.Containers {
		units = append(units, c.Units...)
	}
	return units
}

// Failure returns the status that says why the machine is in error, if it is.
func (m *Machine) Failure() (Status, bool) {
	if m.Instance.Value == status.ProvisioningError {
		return m.Instance, true
	}
	return m.Agent, m.Agent.Value == status.Error
}

// Answers reports whether name is the machine's hostname (short or full),
// display name, instance ID or address.
func (m *Machine) Answers(name string) bool {
	for _, known := range m.Addresses {
		if strings.EqualFold(name, known) {
			return true
		}
	}
	return sameHost(name, m.Hostname) || sameHost(name, m.DisplayName) || (name != "" && name == m.InstanceID)
}

// sameHost lets either name lack the domain, but not differ in it.
func sameHost(a, b string) bool {
	a, b = strings.ToLower(a), strings.ToLower(b)
	shortA, _, _ := strings.Cut(a, ".")
	shortB, _, _ := strings.Cut(b, ".")
	return a != "" && b != "" && (a == b || a == shortB || shortA == b)
}

// GoesWith reports whether Juju may destroy the machine when the chosen units
// go. It does that when the last unit leaves a machine with no container, so a
// host counts if all its containers may go first.
func (m *Machine) GoesWith(going func(*Unit) bool) bool {
	if m.Controller || len(m.Units) == 0 {
		return false
	}
	stays := func(u *Unit) bool { return !u.Dying && !going(u) }
	remains := func(c *Machine) bool { return !c.Dying && !c.GoesWith(going) }
	return !slices.ContainsFunc(m.Units, stays) && !slices.ContainsFunc(m.Containers, remains)
}

// Down reports whether the machine's agent had started, and no longer answers.
func (m *Machine) Down() bool { return m.Agent.Value == status.Down }

// Silent reports whether the machine is down, and no container shows that it still runs.
func (m *Machine) Silent() bool {
	return m.Down() && !slices.ContainsFunc(m.Containers, func(c *Machine) bool { return c.Agent.Value == status.Started })
}

// IsLost reports whether a unit's agent no longer answers. One that was in error goes on
// showing that, so its machine is asked too.
func (s *Snapshot) IsLost(u *Unit) bool {
	m := s.Machines[u.Machine]
	return u.Agent.Value == status.Lost || (m != nil && m.Down())
}

// Pending reports whether the machine's agent has yet to start.
func (m *Machine) Pending() bool { return m.Agent.Value == status.Pending }
