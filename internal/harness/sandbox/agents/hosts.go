package agents

import (
	"fmt"
	"slices"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

// A host is a machine, a container or a pod, as a place where hooks run. It outlives
// its place in the model.
type host struct {
	// id is a machine's ID, or the name of a pod's unit.
	id, hostname string
	// machine is nil for a pod.
	machine *state.Machine

	uniters []*uniter
	// turn is the index of the uniter that is asked first, and run is nil between hooks.
	turn int
	run  *run

	// halted says that its agents do nothing, and woken that no hook sleeps on it.
	halted, woken bool
	log           []string
}

func (m *Model) addHost(h *host) *host {
	m.hosts, m.hostsByID[h.id] = append(m.hosts, h), h
	return h
}

// hostOf returns nil if the unit has nowhere to run yet.
func (r *round) hostOf(unit *state.Unit) *host {
	if machine := unit.Host(); machine != nil && machine.Started() {
		return r.hostsByID[machine.ID]
	}
	if !r.state.Kubernetes() {
		return nil
	}
	if h := r.hostsByID[unit.Name]; h != nil {
		return h
	}
	return r.addHost(&host{id: unit.Name})
}

// halted reports whether a machine has an agent that does nothing. Nil stands for the
// controller, which never halts.
func (m *Model) halted(machine *state.Machine) bool {
	if machine == nil {
		return false
	}
	h := m.hostsByID[machine.ID]
	return h != nil && h.halted
}

// onHost stages a step on the latest host that has a hostname or an ID.
func (m *Model) onHost(name string, step func(*state.State, *host) error) error {
	return m.stage(func(s *state.State) error {
		for _, h := range slices.Backward(m.hosts) {
			if name != "" && (h.id == name || h.hostname == name) {
				return step(s, h)
			}
		}
		return fmt.Errorf("cannot find host %q: no machine or pod of that name has started", name)
	})
}

// log adds a line for a scripted charm's hook. No two lines of a model have one time.
func (m *Model) log(run *run, event string) {
	if run.facts == "" {
		return
	}
	m.logged = max(time.Now().UnixMicro(), m.logged+1)
	stamp := time.UnixMicro(m.logged).UTC().Format("2006-01-02T15:04:05.000000")
	u := run.uniter
	u.host.log = append(u.host.log, fmt.Sprintf("%s %s %s %s %s", stamp, u.unit.Name, run.hook.label(), event, run.facts))
}

// HookLog returns the lines that scripted charms have logged on a host.
func (m *Model) HookLog(name string) (lines []string, err error) {
	err = m.onHost(name, func(_ *state.State, h *host) error {
		lines = slices.Clone(h.log)
		return nil
	})
	return lines, err
}

// SetWoken ends the sleep of a host's hooks, present and future, or lets future ones sleep again.
func (m *Model) SetWoken(name string, woken bool) error {
	return m.onHost(name, func(_ *state.State, h *host) error {
		h.woken = woken
		if woken && h.run != nil {
			h.run.asleep = false
		}
		return nil
	})
}

// Process is the state of the process that runs a machine's agents.
type Process int

// A frozen process keeps its connection to the controller, and a stopped one does not.
const (
	Running Process = iota
	Frozen
	Stopped
)

// SetProcess halts or starts the agents of a machine, and perhaps of its containers. A hook
// that was running goes on when they do. Assumed.
func (m *Model) SetProcess(name string, p Process, containers bool) error {
	return m.onHost(name, func(s *state.State, h *host) error {
		if h.machine == nil {
			return fmt.Errorf("cannot change the agent of %s: it is not a machine", name)
		}
		m.setProcess(s, h, p, containers)
		return nil
	})
}

func (m *Model) setProcess(s *state.State, h *host, p Process, containers bool) {
	h.halted, s.Disconnected[h.machine] = p != Running, p == Stopped
	if p == Stopped && h.run != nil {
		h.run.interrupted = true
	}
	for _, container := range h.machine.Containers {
		if inner := m.hostsByID[container.ID]; containers && inner != nil {
			m.setProcess(s, inner, p, containers)
		}
	}
}
