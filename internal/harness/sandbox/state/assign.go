package state

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// Placement says where a unit is to go. The zero value leaves that to Juju.
type Placement struct {
	// Scope is MachineScope, a type of container, or the model's UUID. Juju 4 takes
	// ModelScope in place of that.
	Scope     string
	Directive string
}

// MachineScope is the scope of a placement on a machine that exists.
const MachineScope = "#"

// ModelScope stands for the UUID of whichever model is called.
const ModelScope = "model-uuid"

// parsePlacements puts the model's UUID for ModelScope on Juju 4. That takes any other
// scope for a type of container, and so refuses the real UUID. Seen on Juju, and reported
// of 4.0.6. Juju's pull request 22878 mended it after 4.0.12.
func (s *State) parsePlacements(given []Placement) ([]Placement, error) {
	if !s.Rules.LiteralModelScope {
		return given, nil
	}
	parsed := slices.Clone(given)
	for i, p := range given {
		switch {
		case p.Scope == ModelScope:
			parsed[i].Scope = s.UUID
		case p != Placement{} && p.Scope != MachineScope && !s.hasContainerType(p.Scope):
			return nil, ScopeAsContainer(p.Scope)
		}
	}
	return parsed, nil
}

// ScopeAsContainer is Juju 4's refusal of a scope that it does not know.
func ScopeAsContainer(scope string) error {
	return fmt.Errorf("invalid placement: invalid container type %q", scope)
}

func (p Placement) scopeError() error {
	return fmt.Errorf("placement scope: invalid model UUID %q", p.Scope)
}

func placementOf(i int, placements []Placement) Placement {
	if i < len(placements) {
		return placements[i]
	}
	return Placement{}
}

func (s *State) assign(unit *Unit, p Placement) error {
	if _, err := s.Unit(unit.Name); err != nil {
		return err
	}
	for _, storage := range unit.Storage {
		if err := checkLocation(storage.Store); err != nil {
			return fmt.Errorf("cannot assign unit %q to machine: %w", unit.Name, err)
		}
	}
	before := len(s.Machines)
	machine, err := s.machineFor(unit, p)
	if err != nil {
		return err
	}
	err = s.checkAssignment(unit, machine)
	// A machine that is made for the unit comes with its storage, but a container does not.
	if madeForIt := len(s.Machines) > before && machine.Host == nil; err == nil && !madeForIt {
		err = s.checkAttachments(unit, machine)
	}
	if err != nil {
		return fmt.Errorf("cannot assign unit %q to machine %s: %w", unit.Name, machine.ID, err)
	}
	unit.Machine, machine.Units, machine.used = machine, append(machine.Units, unit), true
	s.placeStorage(unit)
	return nil
}

// checkAssignment does not look at the base on Juju 4. Seen on Juju.
func (s *State) checkAssignment(unit *Unit, machine *Machine) error {
	if unit.Life != Alive {
		return errors.New("unit is not found or not alive")
	}
	if s.Rules.AnyBaseHosts {
		return machine.checkHosts(machine.Base)
	}
	return machine.checkHosts(unit.Application.Origin.Base)
}

// checkHosts looks at neither architecture, constraints nor spaces. Seen on Juju.
func (m *Machine) checkHosts(base value.Base) error {
	switch {
	case m.Life != Alive:
		return errors.New("machine is not found or not alive")
	case !base.Compatible(m.Base):
		return fmt.Errorf("base does not match: unit has %q, machine has %q", base, m.Base)
	}
	return nil
}

// checkAttachments refuses a machine that cannot be given a unit's storage.
func (s *State) checkAttachments(unit *Unit, machine *Machine) error {
	for _, storage := range unit.Storage {
		if err := cmp.Or(s.checkPoolFor(machine, storage.Pool), s.checkMountPoint(machine, storage)); err != nil {
			return err
		}
	}
	return nil
}

// machineFor finds or adds the machine that a placement means.
func (s *State) machineFor(unit *Unit, p Placement) (*Machine, error) {
	app := unit.Application
	t := MachineTemplate{Base: app.Origin.Base, Constraints: s.unitConstraints(app)}
	switch {
	case p == Placement{} && s.Rules.AlwaysNewMachine:
		// Seen on Juju. That a container constraint makes no container was read in its source.
		return s.AddMachine(t)
	case p == Placement{}:
		return s.pickMachine(unit, t)
	case p.Scope == MachineScope && p.Directive == "":
		// Juju's server panics here, and recovers. Seen on Juju.
		return nil, errors.New("runtime error: invalid memory address or nil pointer dereference")
	case p.Scope == MachineScope:
		return s.Machine(p.Directive)
	case IsContainerType(p.Scope):
		t.ContainerType, t.Host = p.Scope, p.Directive
	case p.Scope == s.UUID:
		t.Placement = p.Directive
	default:
		return nil, p.scopeError()
	}
	t.Constraints = withBoundSpaces(t.Constraints, app)
	return s.AddMachine(t)
}

// unitConstraints falls back to the charm's architecture. Assumed.
func (s *State) unitConstraints(app *Application) value.Constraints {
	cons := app.Constraints.WithFallback(s.Constraints)
	if cons.Architecture() == "" && app.Origin.Architecture != "" {
		cons.Arch = new(app.Origin.Architecture)
	}
	return cons
}

// withBoundSpaces adds every space but alpha that an application is bound to.
// Read in Juju's source.
func withBoundSpaces(cons value.Constraints, app *Application) value.Constraints {
	spaces := slices.Clone(valueOf(cons.Spaces))
	for _, space := range app.Bindings {
		if space != AlphaSpace {
			spaces = append(spaces, space)
		}
	}
	if len(spaces) > 0 {
		slices.Sort(spaces)
		cons.Spaces = new(slices.Compact(spaces))
	}
	return cons
}

// pickMachine gives an unplaced unit any machine or container that is unused,
// empty and provisioned, and that fits. It passes over one that is pending.
// Seen on Juju.
func (s *State) pickMachine(unit *Unit, t MachineTemplate) (*Machine, error) {
	container := valueOf(t.Constraints.Container)
	for _, m := range s.Machines {
		empty := !m.used && !m.Removal.Force && len(m.Containers) == 0
		rightType := container == "" || m.ContainerType() == strings.TrimPrefix(container, "none")
		if empty && rightType && m.Instance != nil && m.Instance.meets(t.Constraints) &&
			s.checkAssignment(unit, m) == nil && s.checkAttachments(unit, m) == nil {
			return m, nil
		}
	}
	if IsContainerType(container) {
		t.ContainerType = container
	}
	return s.AddMachine(t)
}

// meets fails for what the cloud does not report. Assumed.
func (h Hardware) meets(cons value.Constraints) bool {
	for _, tag := range valueOf(cons.Tags) {
		if !slices.Contains(h.Tags, tag) {
			return false
		}
	}
	zones := valueOf(cons.Zones)
	return (cons.Architecture() == "" || cons.Architecture() == h.Arch) &&
		valueOf(h.Cores) >= valueOf(cons.Cores) &&
		valueOf(h.Mem) >= valueOf(cons.Mem) &&
		valueOf(h.RootDisk) >= valueOf(cons.RootDisk) &&
		valueOf(cons.CPUPower) == 0 &&
		(len(zones) == 0 || slices.Contains(zones, h.Zone))
}
