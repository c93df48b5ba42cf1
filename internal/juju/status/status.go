// Package status names the states that Juju reports of machines, units and applications.
package status

// Status is a state as Juju spells it. A controller may report others than those here.
type Status string

// Error is the state of any agent or workload that needs a person's help.
const Error Status = "error"

// The states of a machine's agent.
const (
	Pending Status = "pending"
	Started Status = "started"
	Stopped Status = "stopped"
	// Down means that the agent should be running, but the controller cannot reach it.
	Down Status = "down"
)

// ProvisioningError is the state of an instance that its cloud could not start.
const ProvisioningError Status = "provisioning error"

// The states of a unit's agent.
const (
	Allocating Status = "allocating"
	Executing  Status = "executing"
	Idle       Status = "idle"
	Failed     Status = "failed"
	// Lost is for a unit what Down is for a machine.
	Lost Status = "lost"
)

// The states of a workload.
const (
	Active      Status = "active"
	Blocked     Status = "blocked"
	Maintenance Status = "maintenance"
	Waiting     Status = "waiting"
	Terminated  Status = "terminated"
	// Unknown is that of a unit whose charm has set none.
	Unknown Status = "unknown"
	// Unset is that of an application whose charm has set none.
	Unset Status = "unset"
)

// The states in which a relation carries nothing, besides Error. Only one between
// models can be suspended, which the offer's admin does.
const (
	Suspending Status = "suspending"
	Suspended  Status = "suspended"
	// Broken is that of a relation that its units have left, and that has yet to be removed.
	Broken Status = "broken"
)

// IsSuspended reports whether a relation has been suspended, even if its units have yet to leave.
func (s Status) IsSuspended() bool { return s == Suspending || s == Suspended }

// ValidWorkloadStatus reports whether a unit's workload can be given the status.
// Error is not one: only Juju reports it, when a hook fails.
func ValidWorkloadStatus(s Status) bool {
	switch s {
	case Active, Blocked, Maintenance, Waiting, Terminated, Unknown:
		return true
	default:
		return false
	}
}
