package ready

import (
	"time"

	"github.com/juju-bundler/juju-bundler/internal/juju/status"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// Progress is how far a wait has got. The zero value means that there is no wait.
type Progress struct {
	Pending []Pending
	// Applications counts the units of each application of the goal, in order of name.
	Applications []Tally
}

// Settling reports whether nothing is left but for the agents to stay idle.
func (p Progress) Settling() bool {
	return len(p.Pending) == 1 && p.Pending[0].Reason == Settling
}

// Tally says how many of an application's units are ready.
type Tally struct {
	Application  string
	Ready, Total int
}

// Pending is one thing that has yet to happen. It holds no time of day, so it is
// equal to itself from one look at the model to the next.
type Pending struct {
	Reason Reason
	Object object.Object

	// Each Reason says which of these it sets.
	Other      string
	Status     status.Status
	Message    string
	Have, Want int
	Duration   time.Duration
	Holder     Holder
	Resume     Resumption
}

// Reason is why a wait goes on.
type Reason string

// The reasons.
const (
	// Missing is an application, a saas or a relation that does not exist.
	Missing Reason = "missing"
	// Leaving is something that has yet to be removed.
	Leaving Reason = "leaving"
	// Occupied is a machine, with the name Other, that still holds something.
	Occupied Reason = "occupied"
	// UnitCount is an application that has Have units, and should have Want.
	UnitCount Reason = "unit-count"
	// NoSubordinate is a unit that has no unit of the application Other beside it.
	NoSubordinate Reason = "no-subordinate"
	// OldCharm is a unit that does not yet run its application's charm.
	OldCharm Reason = "old-charm"
	// RefreshStopped is an application whose charm awaits the action Resume.
	RefreshStopped Reason = "refresh-stopped"
	// Agent is a unit whose agent has Status and Message, and is not idle.
	Agent Reason = "agent"
	// Workload is a unit whose workload has Status and Message.
	Workload Reason = "workload"
	// Machine is a machine, with the name Other, that has Status and Message and is not started.
	Machine Reason = "machine"
	// Neighbour is a unit outside the goal that is busy, as Message says, on the
	// machine Other. The goal's units there cannot run a hook meanwhile.
	Neighbour Reason = "neighbour"
	// Settling means that the agents have not yet been idle for Duration. It has no Object.
	Settling Reason = "settling"
	// Retrying is a unit that has been told to run its failed hook again.
	Retrying Reason = "retrying"
	// Recovering is something with the error Message, which is given Duration to heal.
	Recovering Reason = "recovering"
)

// Each returns an item for each object, all with one reason.
func Each(reason Reason, objects []object.Object) []Pending {
	var items []Pending
	for _, o := range objects {
		items = append(items, Pending{Reason: reason, Object: o})
	}
	return items
}
