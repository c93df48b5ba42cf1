package placement

import (
	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/juju/instance"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// want is where a slot's unit should be, in the model's terms. Slots with equal
// wants are interchangeable.
type want struct {
	kind wantKind
	// name is a machine's ID, a host's name or a zone.
	name      string
	container instance.ContainerType
}

// wantKind runs from the most particular kind, whose slots pick their units first.
type wantKind int

const (
	onMachine wantKind = iota
	inContainerOn
	onNamedHost
	inZone
	onAnyNew
	anywhere
	// nowhereYet is a place that does not exist, so no live unit is there.
	nowhereYet
)

// exact reports whether the want names one machine.
func (w want) exact() bool {
	return w.kind <= inContainerOn
}

// metAt reports whether a unit on the machine with this ID is where it should be.
func (w want) metAt(s *model.Snapshot, id string) bool {
	switch w.kind {
	case anywhere:
		return true
	case nowhereYet:
		return false
	case onMachine:
		return id == w.name
	}
	host := s.Machines[model.HostOf(id)]
	if host == nil || model.ContainerOf(id) != w.container {
		return false
	}
	if w.kind == inContainerOn {
		return host.ID == w.name
	}
	return couldMeet(host, s.Record.Directives[host.ID], w.directive())
}

// directive is what the cloud is told when a machine is made for the want.
func (w want) directive() string {
	switch w.kind {
	case onNamedHost:
		return w.name
	case inZone:
		return zonePrefix + w.name
	}
	return ""
}

// wantOf translates a slot's entry. match must cover the slot that it is beside.
func wantOf(s *slot, mapped map[string]*model.Machine, match unitMatch) want {
	to := s.to
	switch to.Target {
	case bundle.Unplaced:
		return want{kind: anywhere}
	case bundle.OnNew:
		return want{kind: onAnyNew, container: to.Container}
	case bundle.OnHost:
		return want{onNamedHost, to.Name, to.Container}
	case bundle.InZone:
		return want{inZone, to.Name, to.Container}
	}
	target := targetOf(s, mapped, match)
	switch {
	case target.kind != nowhereYet && to.Container != "":
		return want{inContainerOn, model.HostOf(target.name), to.Container}
	case target.kind == inContainerOn:
		// It shares the other slot's container, which is yet to be made.
		return want{kind: nowhereYet}
	}
	return target
}

// targetOf finds the bundle machine or the unit that a slot's entry names.
func targetOf(s *slot, mapped map[string]*model.Machine, match unitMatch) want {
	switch {
	case s.to.Target == bundle.OnMachine && mapped[s.to.Name] != nil:
		return want{kind: onMachine, name: mapped[s.to.Name].ID}
	case s.besideUnit != nil:
		return want{kind: onMachine, name: s.besideUnit.Machine}
	case match.unitIn[s.besideSlot] != nil:
		return want{kind: onMachine, name: match.unitIn[s.besideSlot].Machine}
	case s.besideSlot != nil && match.wants[s.besideSlot].exact():
		return match.wants[s.besideSlot]
	}
	return want{kind: nowhereYet}
}
