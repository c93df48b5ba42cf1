package diag

import "github.com/juju-bundler/juju-bundler/internal/object"

var spaceReasons = []Reason{
	UnknownSpace{}, BoundToExcludedSpace{}, RebindingLacksAddresses{},
}

// UnknownSpace is a space in a binding, a constraint or an exposure that the model does not have.
type UnknownSpace struct {
	IsReason
	Space Unknown
}

// BoundToExcludedSpace is a binding to a space that the application's own constraints exclude.
type BoundToExcludedSpace struct {
	IsReason
	Application, Space string
}

// RebindingLacksAddresses is a change to the bindings of a live application whose machines have no address in a space.
type RebindingLacksAddresses struct {
	IsReason
	Application, Space string
	Machines           []object.MachineRef
}
