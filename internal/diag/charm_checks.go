package diag

import "github.com/juju-bundler/juju-bundler/internal/juju/version"

var charmCheckReasons = []Reason{
	UndeclaredByCharm{}, SubordinateWithUnits{}, SubordinateWithConstraints{}, ControllerCharm{},
	CharmNeedsNewerJuju{}, CharmNeedsDevices{}, CharmRequirementUnmet{},
}

// UndeclaredByCharm is a name in an application's settings that its charm does not declare.
type UndeclaredByCharm struct {
	IsReason
	Application, Charm string
	Part               CharmPart
	Unknown            Unknown
}

// CharmPart is a kind of thing that a charm declares by name.
type CharmPart string

// The parts.
const (
	CharmOption   CharmPart = "option"
	CharmEndpoint CharmPart = "endpoint"
	CharmStorage  CharmPart = "storage"
	CharmDevice   CharmPart = "device"
)

// SubordinateWithUnits is an application with a subordinate charm that asks for units.
type SubordinateWithUnits struct {
	IsReason
	Application, Charm string
}

// SubordinateWithConstraints is an application with a subordinate charm that states constraints.
type SubordinateWithConstraints struct {
	IsReason
	Application, Charm string
}

// ControllerCharm is a new application with the charm that only Juju may deploy.
type ControllerCharm struct {
	IsReason
	Application, Charm string
}

// CharmNeedsNewerJuju is a charm whose min-juju-version is above the model's version.
type CharmNeedsNewerJuju struct {
	IsReason
	Application, Charm string
	Needs, Has         version.Number
}

// CharmNeedsDevices is a new application that asks for fewer of a device than its charm's minimum.
type CharmNeedsDevices struct {
	IsReason
	Application, Charm string
	Device, Type       string
	Min                int64
}

// CharmRequirementUnmet is a charm whose assumptions or LXD profile the controller would refuse without --force.
type CharmRequirementUnmet struct {
	IsReason
	Application string
	Cause       string
}
