package layout

import (
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/obstacle"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

// MachineMapping ties a bundle machine to a machine of the model.
type MachineMapping struct {
	// ID is the bundle's own for the machine.
	ID string
	// Machine is empty if there is none, or none yet.
	Machine object.MachineRef
	// Destination is zero if no unit goes there in this run.
	Destination DestinationID
	Reason      Reason
	// Entry is what the record should hold. For a machine that is yet to be made,
	// whoever makes it fills in its ID.
	Entry record.Mapping
	// Provisional says that the record must not take Entry, because most of the
	// bundle machine's units stay on another machine.
	Provisional bool
	// Shortfalls are the ways in which Machine does not meet the bundle machine's own constraints.
	Shortfalls obstacle.List
	// Unreported are those constraints of which its cloud says nothing.
	Unreported obstacle.List

	// MapEntry is the entry of --map-machines that applies, as it would be typed.
	MapEntry string
	// FoundBy is the rule that found the machine for a "new", "tag:" or "zone:" entry.
	FoundBy Reason
	// OverridesExisting says that "existing" would have taken another machine.
	OverridesExisting bool
	// Gone is the remembered machine that this mapping replaces.
	Gone object.MachineRef
	// Ambiguous says that the live units fit another machine as well.
	Ambiguous bool
	// Candidates lists the chosen machine and then every other host. It is filled
	// only on request.
	Candidates []Candidate
}

// Reason is why a bundle machine is mapped as it is. The names are part of the
// JSON output.
type Reason string

// The reasons, in the order in which they are tried.
const (
	Mapped     Reason = "mapped"
	Remembered Reason = "remembered"
	Existing   Reason = "existing"
	Inferred   Reason = "inferred"
	Auto       Reason = "auto"
	// Recovered is a machine that an interrupted run had asked for.
	Recovered Reason = "recovered"
	New       Reason = "new"
	// Unneeded has no machine, since no unit is waiting to go there.
	Unneeded Reason = "unneeded"
	// Unresolved has no machine, and an error says why.
	Unresolved Reason = "unresolved"
)
