package state

import "fmt"

// The messages of a workload whose charm is not yet installed.
const (
	InitialisingAgent = "agent initialising"
	InstallingCharm   = "installing charm software"
)

const notCommunicating = "agent is not communicating with the server"

// MachineAgent returns the status of a machine's agent as a client sees it. One that is
// disconnected is down at once. Seen on Juju. Its time stays, and a machine that could not
// be provisioned is down too, with the cause only in its instance's status. Read in Juju's source.
func (s *State) MachineAgent(m *Machine) Status {
	if s.Disconnected[m] || m.Instance == nil && m.Agent.Value == Error {
		return Status{Value: Down, Message: notCommunicating, Since: m.Agent.Since}
	}
	return m.Agent
}

// UnitStatuses is Shown, but for a unit on a disconnected machine, which is lost. Seen on
// Juju. One that has yet to install its charm is never lost, and a workload that is in
// error or terminated stays so. Read in Juju's source.
func (s *State) UnitStatuses(u *Unit) (agent, workload Status) {
	agent, workload = u.Shown()
	installing := agent.Value == Allocating || agent.Message == "running install hook" ||
		agent.Value != Executing && workload.Message == InstallingCharm
	if !s.Disconnected[u.Host()] || installing {
		return agent, workload
	}
	agent.Value, agent.Message = Lost, notCommunicating
	if workload.Value != Error && workload.Value != Terminated {
		workload.Value, workload.Message = Unknown, fmt.Sprintf("agent lost, see 'juju show-status-log %s'", u.Name)
	}
	return agent, workload
}
