// Package ready decides whether a deployment has settled, and what a wait should
// do about errors. It is pure: the only clock that it reads is the controller's,
// in the snapshot.
package ready

import (
	"fmt"
	"strings"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/juju/status"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// Goal says what counts as ready.
type Goal struct {
	// Units maps each application to the least number of units that it must
	// have. Nil means the whole model, as it stands.
	Units map[string]int
	// Relations must exist and be in service, once both ends exist. An end with no
	// endpoint name matches any endpoint.
	Relations []object.Relation
	// Saas must exist, and be neither terminated nor in error.
	Saas []string
	// Removed lists what must have gone. Anything on it but a relation is waited
	// for only while it is dying, so it may list what Juju might yet keep.
	Removed []object.Object
	// Empty lists machines that must hold nothing.
	Empty []string
	// Forced says that Juju will finish the removals whatever their hooks do.
	Forced bool
	// Retiring names units that have replacements, or go by force. They may be blocked, and
	// neither they nor their subordinates count while their machine is down.
	Retiring []string
	// Draining names the units whose workload may have any status.
	Draining []string
	// Resumable holds, by application, which of ResumeActions its charm has. It need only have those that SeemsStopped picks.
	Resumable map[string]string
	// Accept lists the workload statuses that are as good as active.
	Accept []Acceptance
	// Settle is how long every agent must have been idle.
	Settle time.Duration
	// BusyAt is a time, by the controller's clock, before which idleness does not
	// count. An agent that has yet to hear of a change looks as if it had long been idle.
	BusyAt time.Time
	// AgentsOnly ignores workloads, which may be waiting for relations.
	AgentsOnly bool
}

// Acceptance makes a workload status count as ready.
type Acceptance struct {
	// Application is empty for all of them.
	Application string
	Status      status.Status
}

// Verdict is how a snapshot falls short of a goal.
type Verdict struct {
	Progress
	Failures []Failure
}

// Ready reports whether the goal is met.
func (v Verdict) Ready() bool {
	return len(v.Pending)+len(v.Failures) == 0
}

// Failure is something that is in error, or as good as that.
type Failure struct {
	// Object is a unit, an application, a machine, a saas or a relation.
	Object object.Object
	Cause  Cause
	// Foreign marks a unit that holds up the goal without being part of it.
	Foreign bool
	model.Status
}

// Failures is the error of a wait that they have ended.
type Failures []Failure

// Error gives each a line.
func (failures Failures) Error() string {
	lines := make([]string, len(failures))
	for i, f := range failures {
		lines[i] = f.Error()
	}
	return strings.Join(lines, "\n")
}

// Cause is a kind of failure.
type Cause int

// The causes.
const (
	// Hook is the error of a unit on a machine.
	Hook Cause = iota
	// Pod is the error of a unit on Kubernetes. Status does not tell a failed hook
	// from a fault of the pod, such as an image that cannot be pulled.
	Pod
	// Cluster is the error of an application whose Kubernetes resources cannot be made.
	Cluster
	// Profile means that a charm's LXD profile could not be applied to a machine.
	Profile
	// Provisioning means that a machine could not be made, or a unit not be given one.
	Provisioning
	// Remote is the error of a saas or a relation. The offered application may have
	// failed a hook, or its controller be out of reach.
	Remote
	// Withdrawn means that an offer's owner has removed it, or suspended a relation to it.
	Withdrawn
)

// Error returns the subject and the controller's message.
func (f Failure) Error() string {
	var text string
	switch {
	case f.Cause == Profile:
		text = fmt.Sprintf("machine %s cannot apply its LXD profile", f.Object.Name)
	case f.Object.Kind == object.KindMachine:
		text = fmt.Sprintf("machine %s has failed", f.Object.Name)
	case f.Cause == Withdrawn:
		text = fmt.Sprintf("%s is %s", f.Object, f.Value)
	case f.Cause == Remote:
		text = fmt.Sprintf("%s is in error", f.Object)
	default:
		text = f.Object.Name + " is in error"
	}
	if f.Message == "" {
		return text
	}
	return text + ": " + f.Message
}
