// Package ready decides whether a deployment has settled. It is pure: the only
// clock that it reads is the controller's, in the snapshot.
package ready

import (
	"fmt"
	"slices"
	"time"

	"github.com/juju/juju/core/status"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// Goal says what counts as ready.
type Goal struct {
	// Units maps each application to the least number of units that it must
	// have. Nil means the whole model, as it stands.
	Units map[string]int
	// Accept lists the workload statuses that are as good as active.
	Accept []status.Status
	// Settle is how long every agent must have been idle.
	Settle time.Duration
	// AgentsOnly ignores workloads, which may be waiting for relations.
	AgentsOnly bool
}

// Verdict is how a snapshot falls short of a goal.
type Verdict struct {
	// Waiting says what has yet to happen.
	Waiting []string
	// Failures will not mend by themselves.
	Failures []Failure
}

// Failure is a unit in error, or a machine that could not be provisioned.
type Failure struct {
	// One of Unit and Machine is set.
	Unit, Machine string
	model.Status
}

// Error returns the subject and the controller's message.
func (f Failure) Error() string {
	if f.Unit != "" {
		return fmt.Sprintf("%s is in error: %s", f.Unit, f.Message)
	}
	return fmt.Sprintf("machine %s has failed: %s", f.Machine, f.Message)
}

// Ready reports whether the goal is met.
func (v Verdict) Ready() bool {
	return len(v.Waiting)+len(v.Failures) == 0
}

// Judge holds a snapshot against a goal.
func Judge(snapshot *model.Snapshot, goal Goal) Verdict {
	j := &judge{Snapshot: snapshot, Goal: goal, machines: map[string]bool{}}
	if goal.Units == nil {
		j.Units = map[string]int{}
		for name, app := range snapshot.Applications {
			j.Units[name] = app.Scale
		}
		for id := range snapshot.Machines {
			j.machines[id] = true
		}
	}
	for name, count := range natural.All(j.Units) {
		j.application(name, count)
	}
	j.subordinates()
	for id := range natural.All(j.machines) {
		j.machine(snapshot.Machines[id])
	}
	if left := goal.Settle - snapshot.Now.Sub(j.lastBusy); j.Ready() && left > 0 && goal.Settle > 0 {
		j.waitFor("agents to stay idle for %s", goal.Settle)
	}
	return j.Verdict
}

type judge struct {
	*model.Snapshot
	Goal
	Verdict
	// machines holds those under the units that have been judged.
	machines map[string]bool
	lastBusy time.Time
}

func (j *judge) waitFor(format string, args ...any) {
	j.Waiting = append(j.Waiting, fmt.Sprintf(format, args...))
}

func (j *judge) application(name string, count int) {
	app := j.Applications[name]
	if app == nil {
		j.waitFor("%s to be deployed", name)
		return
	}
	if app.Dying {
		j.waitFor("%s to be removed", name)
		return
	}
	alive := 0
	for _, u := range app.Units {
		if j.unit(u); !u.Dying {
			alive++
		}
	}
	if count = max(count, app.Scale); alive < count {
		j.waitFor("%s to have %s, not %d", name, diag.Count(count, "unit"), alive)
	}
}

func (j *judge) unit(u *model.Unit) {
	if u.Machine != "" {
		j.machines[u.Machine], j.machines[model.HostOf(u.Machine)] = true, true
	}
	if u.Agent.Since.After(j.lastBusy) {
		j.lastBusy = u.Agent.Since
	}
	switch workload := u.Workload.Value; {
	// The controller reports a failed hook as the workload's status.
	case workload == status.Error:
		j.Failures = append(j.Failures, Failure{Unit: u.Name, Status: u.Workload})
	case u.Agent.Value == status.Error:
		j.Failures = append(j.Failures, Failure{Unit: u.Name, Status: u.Agent})
	case u.Dying:
		j.waitFor("%s to be removed", u.Name)
	case u.Agent.Value != status.Idle:
		j.waitFor("%s, whose agent is %s", u.Name, describe(u.Agent))
	case j.AgentsOnly, workload == status.Active, workload == status.Unknown, workload == status.Unset, slices.Contains(j.Accept, workload):
	default:
		j.waitFor("%s, which is %s", u.Name, describe(u.Workload))
	}
}

// subordinates waits for those that relations promise and Juju has not yet made.
func (j *judge) subordinates() {
	for _, relation := range j.Relations {
		for i, end := range relation.Ends {
			sub, principal := j.Applications[end.Application], j.Applications[relation.Ends[1-i].Application]
			_, wanted := j.Units[end.Application]
			if !relation.Container || !wanted || sub == nil || principal == nil || !sub.Subordinate || principal.Subordinate {
				continue
			}
			served := map[string]bool{}
			for _, u := range sub.Units {
				served[u.Principal] = true
			}
			for _, u := range principal.Units {
				if !served[u.Name] && !u.Dying {
					j.waitFor("%s to get its %s", u.Name, sub.Name)
				}
			}
		}
	}
}

func (j *judge) machine(m *model.Machine) {
	if m == nil {
		return
	}
	if failure, failed := m.Failure(); failed {
		j.Failures = append(j.Failures, Failure{Machine: m.ID, Status: failure})
	} else if m.Agent.Value != status.Started {
		j.waitFor("machine %s, which is %s", m, describe(m.Agent))
	}
}

func describe(s model.Status) string {
	if s.Message == "" {
		return string(s.Value)
	}
	return fmt.Sprintf("%s: %s", s.Value, s.Message)
}
