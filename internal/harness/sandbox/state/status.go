package state

import (
	"slices"
	"time"
)

// Status is what an entity last reported.
type Status struct {
	Value   StatusValue
	Message string
	Since   time.Time
}

// StatusValue is the word for a status.
type StatusValue string

// The statuses of machines, agents, workloads, relations and storage.
const (
	Active            StatusValue = "active"
	Allocating        StatusValue = "allocating"
	Attached          StatusValue = "attached"
	Blocked           StatusValue = "blocked"
	Detached          StatusValue = "detached"
	Down              StatusValue = "down"
	Error             StatusValue = "error"
	Executing         StatusValue = "executing"
	Failed            StatusValue = "failed"
	Idle              StatusValue = "idle"
	Joined            StatusValue = "joined"
	Joining           StatusValue = "joining"
	Lost              StatusValue = "lost"
	Maintenance       StatusValue = "maintenance"
	Pending           StatusValue = "pending"
	ProvisioningError StatusValue = "provisioning error"
	Rebooting         StatusValue = "rebooting"
	Running           StatusValue = "running"
	Started           StatusValue = "started"
	Suspended         StatusValue = "suspended"
	Suspending        StatusValue = "suspending"
	Terminated        StatusValue = "terminated"
	Unknown           StatusValue = "unknown"
	Waiting           StatusValue = "waiting"
)

// NewStatus returns a status that begins now.
func NewStatus(v StatusValue, message string) Status {
	return Status{Value: v, Message: message, Since: time.Now()}
}

// Shown returns a unit's statuses as a client sees them. An agent's error shows
// as its workload's, beside an agent that is idle. Seen on Juju.
func (u *Unit) Shown() (agent, workload Status) {
	if u.Agent.Value == Error {
		return Status{Value: Idle, Since: u.Agent.Since}, u.Agent
	}
	return u.Agent, u.Workload
}

var risingSeverity = []StatusValue{Unknown, Terminated, Active, Waiting, Maintenance, Blocked, Error}

// Status is the most severe of the units' workloads, unless the cluster has
// reported an error. Assumed.
func (a *Application) Status() Status {
	if a.Operator.Value == Error {
		return a.Operator
	}
	worst := Status{Value: Unknown, Since: a.Operator.Since}
	for _, unit := range a.Units {
		_, workload := unit.Shown()
		if slices.Index(risingSeverity, workload.Value) > slices.Index(risingSeverity, worst.Value) {
			worst = workload
		}
	}
	return worst
}

// Backdate makes every status older.
func (s *State) Backdate(age time.Duration) {
	backdate := func(statuses ...*Status) {
		for _, status := range statuses {
			status.Since = status.Since.Add(-age)
		}
	}
	for _, m := range s.Machines {
		backdate(&m.Agent, &m.Provisioning, &m.Modification)
	}
	for _, app := range s.Applications {
		backdate(&app.Operator)
		for _, unit := range app.Units {
			backdate(&unit.Agent, &unit.Workload)
		}
	}
	for _, r := range s.Relations {
		backdate(&r.Status)
	}
	for _, saas := range s.Saas {
		backdate(&saas.Status)
	}
	for _, storage := range s.Storage {
		backdate(&storage.Status)
	}
}
