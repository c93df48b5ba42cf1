package view

import (
	"errors"
	"fmt"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/approval"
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
		return fmt.Sprintf("%s, whose refresh has stopped; once its refreshed units are healthy, go on with: juju run -m %s %s %s", name, p.Resume.Model, p.Resume.Unit, p.Resume.Action)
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
		return fmt.Sprintf("another run to finish with the model: %s on %s, process %d, holds its lease", p.Holder.User, p.Holder.Host, p.Holder.PID)
	case ready.Arrivals:
		return "the controller to finish adding the machines and units that were asked for"
	case ready.Rivals:
		return "any other run on the model to renew its lease"
	case ready.LateCall:
		return "the controller to finish any refresh or upload that was cut short"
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

// describeError adds what a wait that was cut short was waiting for, or what is still to do.
func (o Options) describeError(err error) string {
	if shortfall, found := errors.AsType[*approval.Shortfall](err); found {
		return fmt.Sprintf("%v:\n  %s\n%s", err, strings.Join(each(o.describeEffects(shortfall.Effects), Clean), "\n  "), shortfallAdvice)
	}
	unmet, cutShort := errors.AsType[*ready.Unmet](err)
	if !cutShort {
		return err.Error()
	}
	lines := each(unmet.Pending, func(p ready.Pending) string { return Clean(describePending(p)) })
	text := fmt.Sprintf("%v, while waiting for:\n  %s", err, strings.Join(lines, "\n  "))
	if flag := acceptingFlag(unmet.Pending); flag != "" {
		text += "\n" + acceptAdvice + " " + flag
	}
	return text
}

const acceptAdvice = "To count those workloads as ready, add"

// acceptingFlag returns the flag under which the pending workloads would be ready, if there are any.
func acceptingFlag(pending []ready.Pending) string {
	entries := each(ready.Acceptances(pending), func(a ready.Acceptance) string { return a.Application + ":" + string(a.Status) })
	if len(entries) == 0 {
		return ""
	}
	return "--accept-status " + strings.Join(entries, ",")
}
