package view

import (
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/english"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/ready"
)

// describePending completes the words "waiting for".
func describePending(p ready.Pending) string {
	name := p.Object.Name
	if p.Object.Kind != object.KindUnit && p.Object.Kind != object.KindApplication {
		name = p.Object.String()
	}
	state := string(p.Status)
	if p.Message != "" {
		state += ": " + p.Message
	}
	switch p.Reason {
	case ready.Missing:
		if p.Object.Kind == object.KindApplication {
			return name + " to be deployed"
		}
		return name + " to be added"
	case ready.Leaving:
		return name + " to be removed"
	case ready.UnitCount:
		return fmt.Sprintf("%s to have %s, not %d", name, english.Count(p.Want, "unit"), p.Have)
	case ready.NoSubordinate:
		return fmt.Sprintf("%s to get its %s", name, p.Other)
	case ready.OldCharm:
		return name + " to take its new charm"
	case ready.RefreshStopped:
		return fmt.Sprintf("%s, whose refresh has stopped; once its refreshed units are healthy, continue with: juju run -m %s %s %s", name, p.Resume.Model, p.Resume.Unit, p.Resume.Action)
	case ready.Agent:
		return fmt.Sprintf("%s, whose agent is %s", name, state)
	case ready.Workload:
		return fmt.Sprintf("%s, which is %s", name, state)
	case ready.Machine:
		return fmt.Sprintf("machine %s, which is %s", object.MachineRef{ID: p.Object.Name, Name: p.Other}, state)
	case ready.Neighbour:
		return fmt.Sprintf("%s, which shares machine %s and is busy: %s", name, p.Other, p.Message)
	case ready.Settling:
		return fmt.Sprintf("agents to stay idle for %s", p.Duration)
	case ready.Retrying:
		return name + " to retry its hook"
	case ready.Recovering:
		return fmt.Sprintf("%s to recover, within %s, from: %s", name, p.Duration, p.Message)
	}
	return describeRunPending(p)
}

// describeRunPending words the waits before and between a run's changes.
func describeRunPending(p ready.Pending) string {
	switch p.Reason {
	case ready.NoMachine:
		return p.Object.Name + " to get a machine"
	case ready.Occupied:
		return fmt.Sprintf("machine %s to be empty", object.MachineRef{ID: p.Object.Name, Name: p.Other})
	case ready.HostLock:
		return "another run on this host to finish with the model"
	case ready.Lease:
		return fmt.Sprintf("another run to finish (%s on %s, process %d)", p.Holder.User, p.Holder.Host, p.Holder.PID)
	case ready.Arrivals:
		return "the controller to finish adding the machines and units that were asked for"
	case ready.Rivals:
		return "any other run on the model to renew its lease"
	case ready.LateCall:
		return "the controller to finish any refresh or upload that was interrupted"
	case ready.Consumed:
		return fmt.Sprintf("other models' relations to %s to end", p.Object)
	case ready.ActionQueued:
		return fmt.Sprintf("%s to start action %s (--skip-actions %s leaves it out)", p.Object.Name, p.Other, model.ApplicationOf(p.Object.Name))
	case ready.ActionRunning:
		return fmt.Sprintf("%s to finish action %s", p.Object.Name, p.Other)
	case ready.Unreachable:
		return "the controller to be available again"
	case ready.Changing:
		return "the model to stop changing"
	}
	return p.Object.ID()
}
