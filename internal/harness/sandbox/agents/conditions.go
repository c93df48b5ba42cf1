package agents

import (
	"cmp"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

// Condition is a status for units to report. The zero value is idle and active.
type Condition struct {
	Agent, Workload state.StatusValue
	// Message goes with an error, or else with the workload if that is given.
	Message string
	// Age backdates the status.
	Age time.Duration
	// Times is how often an error must be resolved before it stays away.
	Times int
}

// blocks reports whether the agent is as if running a hook, or as if it had failed one.
// It does nothing else meanwhile: the unit neither takes a new charm nor goes. Seen on Juju.
func (c Condition) blocks() bool { return c.Agent == state.Executing || c.Agent == state.Error }

func (c Condition) messages() (agent, workload string) {
	switch {
	case c.Agent == state.Error:
		return cmp.Or(c.Message, `hook failed: "install"`), ""
	case c.Agent != "" && c.Workload == "":
		return c.Message, ""
	}
	return "", c.Message
}

// report sets a unit's statuses.
func (u *uniter) report(c Condition) {
	since := time.Now().Add(-c.Age)
	agent, workload := c.messages()
	u.condition = c
	u.unit.Agent = state.Status{Value: cmp.Or(c.Agent, state.Idle), Message: agent, Since: since}
	u.unit.Workload = state.Status{Value: cmp.Or(c.Workload, state.Active), Message: workload, Since: since}
}

// rest sets the status of an agent that has nothing in hand.
func (u *uniter) rest() {
	message, _ := u.condition.messages()
	u.unit.Agent = state.NewStatus(cmp.Or(u.condition.Agent, state.Idle), message)
}

// reportStart gives a unit that has started the condition that awaits it. With none, a
// plain charm is active. One that has set no status is unknown. Read in Juju's source.
func (r *round) reportStart(u *uniter) {
	condition, staged := r.conditions[u.unit.Name]
	if !staged {
		condition, staged = r.conditions[u.unit.Application.Name]
	}
	switch {
	case staged || !scripted(u.unit.Charm):
		u.report(condition)
	case !u.statusSet:
		u.unit.Workload = state.NewStatus(state.Unknown, "")
	}
}

// resolveCondition ends an error that was staged, unless it is to come back.
func (u *uniter) resolveCondition(how state.Resolution) {
	if u.condition.Agent != state.Error {
		return
	}
	next := Condition{Workload: u.unit.Workload.Value}
	if left := u.condition.Times - 1; left > 0 && how == state.RetryHook {
		next.Agent, next.Message, next.Times = state.Error, u.unit.Agent.Message, left
	}
	u.report(next)
}
