package state

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// Machine is a machine or a container.
type Machine struct {
	ID          string
	Life        Life
	Base        value.Base
	Constraints value.Constraints
	// Placement is a directive for the cloud, such as a zone.
	Placement   string
	Annotations Annotations

	Host       *Machine // Nil unless this is a container.
	Containers []*Machine
	Units      []*Unit // Its principals.

	// Instance is nil until the machine is provisioned.
	Instance                          *Instance
	Agent, Provisioning, Modification Status

	// Removal says how it is to go, once it is not alive.
	Removal Removal
	// used says that it has had a unit, and so is never picked for another.
	used bool
}

// Instance is what a cloud and an agent report of a machine.
type Instance struct {
	ID, DisplayName   string
	Hostname, Address string
	Hardware
	Interfaces []Interface
}

// Hardware describes an instance. A number is nil if the cloud does not report it.
type Hardware struct {
	Arch  string
	Cores *uint64
	// Mem and RootDisk are in MiB.
	Mem, RootDisk *uint64
	Tags          []string
	Zone          string
}

// Interface is a machine's address in a space.
type Interface struct{ Name, Space, Address string }

// MachineTemplate asks for a machine.
type MachineTemplate struct {
	Base        value.Base // Zero for the model's default.
	Constraints value.Constraints
	Placement   string
	// ContainerType asks for a container, on the machine Host or else on a new one.
	ContainerType string
	Host          string
}

const machineSequence = "machine"

// IsContainerType reports whether Juju 3.6 can make containers of a type.
func IsContainerType(name string) bool { return name == "lxd" || name == "kvm" }

// ContainerType returns "" for a machine that is not a container.
func (m *Machine) ContainerType() string {
	if m.Host == nil {
		return ""
	}
	kind, _, _ := strings.Cut(strings.TrimPrefix(m.ID, m.Host.ID+"/"), "/")
	return kind
}

// Started reports whether the machine's agent is running.
func (m *Machine) Started() bool { return m.Agent.Value == Started }

// InSpace reports whether the machine has an address in a space.
func (m *Machine) InSpace(space string) bool {
	return m.Instance != nil && slices.ContainsFunc(m.Instance.Interfaces, func(i Interface) bool { return i.Space == space })
}

// Machine finds a machine or a container.
func (s *State) Machine(id string) (*Machine, error) {
	if m := s.machines[id]; m != nil {
		return m, nil
	}
	return nil, NotFound.Errorf("machine %s not found", id)
}

// AddMachine adds a pending machine. It takes the model's constraints where it
// has none, and a new host takes those of its container. Assumed.
func (s *State) AddMachine(t MachineTemplate) (*Machine, error) {
	if err := s.checkTemplate(t); err != nil {
		return nil, err
	}
	if t.Base.IsZero() {
		t.Base = s.defaultBase()
	}
	if err := s.checkOS(t.Base); err != nil {
		return nil, err
	}
	t.Constraints = t.Constraints.WithFallback(s.Constraints)
	t.Constraints.Container = nil
	host, err := s.hostFor(t)
	if err != nil || t.ContainerType == "" {
		return host, err
	}
	prefix := host.ID + "/" + t.ContainerType + "/"
	container := s.insertMachine(prefix+strconv.Itoa(s.next(prefix)), t)
	container.Host, host.Containers = host, append(host.Containers, container)
	return container, nil
}

// hasContainerType reports whether the release can make containers of a type. Juju 4
// has no KVM. Seen on Juju.
func (s *State) hasContainerType(name string) bool {
	return name == "lxd" || IsContainerType(name) && !s.Rules.LXDOnly
}

// checkOS refuses CentOS on Juju 4. Seen on Juju, and the words are from its reference.
func (s *State) checkOS(base value.Base) error {
	if s.Rules.UbuntuOnly && base.OS != "ubuntu" {
		return fmt.Errorf("invalid placement: unknown os type %q, expected ubuntu", base.OS)
	}
	return nil
}

// checkSpacesOf refuses on Juju 4 a space that the model lacks. Read in Juju's reference.
// That it does so for one that is excluded too is assumed.
func (s *State) checkSpacesOf(cons value.Constraints) error {
	for _, space := range valueOf(cons.Spaces) {
		if name := strings.TrimPrefix(space, "^"); s.Rules.KnownSpaces && s.checkSpace(name) != nil {
			return fmt.Errorf("cannot set constraints, space %q does not exist", name)
		}
	}
	return nil
}

func (s *State) checkTemplate(t MachineTemplate) error {
	switch {
	case t.ContainerType != "" && !s.hasContainerType(t.ContainerType):
		return fmt.Errorf("invalid container type %q", t.ContainerType)
	case t.ContainerType == "" && t.Host != "":
		return errors.New("parent machine specified without container type")
	case t.ContainerType != "" && t.Placement != "":
		return errors.New("container type and placement are mutually exclusive")
	}
	return cmp.Or(s.Cloud.checkConstraints(t.Constraints), s.checkSpacesOf(t.Constraints))
}

// hostFor finds or adds the machine that a template is for, or is to go on.
func (s *State) hostFor(t MachineTemplate) (*Machine, error) {
	if t.Host == "" {
		if err := s.precheck(t.Constraints, t.Placement); err != nil {
			return nil, err
		}
		return s.insertMachine(strconv.Itoa(s.next(machineSequence)), t), nil
	}
	host, err := s.Machine(t.Host)
	switch {
	case err != nil:
		// Juju 4's words are from its reference.
		return nil, s.Rules.Wording(err, fmt.Errorf("machine %q not found", t.Host))
	case host.Life != Alive:
		return nil, fmt.Errorf("machine %s is not alive", host.ID) // Assumed.
	}
	return host, nil
}

func (s *State) insertMachine(id string, t MachineTemplate) *Machine {
	m := &Machine{
		ID: id, Life: Alive, Base: t.Base, Constraints: t.Constraints, Placement: t.Placement, Annotations: Annotations{},
		Agent: NewStatus(Pending, ""), Provisioning: NewStatus(Pending, ""), Modification: NewStatus(Idle, ""),
	}
	s.Machines, s.machines[id] = append(s.Machines, m), m
	return m
}

// skipMachine uses up the number that a template's machine would have had.
func (s *State) skipMachine(t MachineTemplate) {
	if t.Host == "" {
		s.next(machineSequence)
	} else {
		s.next(t.Host + "/" + t.ContainerType + "/")
	}
}

// SkipMachinesTo uses up numbers, so that the next machine has the given one.
func (s *State) SkipMachinesTo(id int) error {
	if next := s.sequences[machineSequence]; id < next {
		return fmt.Errorf("cannot add machine %d: IDs below %d are used up", id, next)
	}
	s.sequences[machineSequence] = id
	return nil
}
