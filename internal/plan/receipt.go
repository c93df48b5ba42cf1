package plan

import (
	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// Receipt is a change that the controller has accepted.
type Receipt struct {
	// Action is as it was sent, with the URLs, URIs and IDs of what earlier changes made.
	Action Action
	// Resources holds those that a Deploy or a Refresh was to take up.
	Resources []charms.Resource
	// Machines and Units hold those that the controller said it had made.
	Machines []NewMachine
	Units    []NewUnit
}

// NewMachine is a machine or container, beside what was asked for.
type NewMachine struct {
	ID    string
	Asked layout.Destination
	// Host is the one that a container was asked for on.
	Host string
}

// HasConstraints reports whether the live machine has those that were asked for, as
// far as the controller tells.
func (m NewMachine) HasConstraints(live *model.Machine, can model.Capabilities) bool {
	asked := m.Asked.Constraints
	lacksArch := asked.HasArch() && !live.Constraints.HasArch()
	return !lacksArch && showsConstraints(live.Constraints, can.Reported(asked))
}

// NewUnit is a unit, beside the machine that it was asked for on. That is empty
// if the choice was Juju's.
type NewUnit struct{ Name, Machine string }
