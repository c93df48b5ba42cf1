package agents

import "time"

// pace says whether a round lets slow work take its time.
type pace bool

const (
	keepLag pace = false
	skipLag pace = true
)

// slowWork is something that takes a while in the world, for one machine, unit or application.
type slowWork struct {
	kind workKind
	name string
}

type workKind int

const (
	startMachine workKind = iota
	changeCharm
	stopPod
	lapseLease
	forceUnit
	forceMachine
	endConnection
)

// SetLag sets how long a machine takes to start, a unit to take a new charm, a surplus
// pod to begin to go, a lost leader to be replaced, and a removal to be forced.
func (m *Model) SetLag(lag time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.lag = lag
	m.wakeIn(gather)
}

// due reports whether work has waited out the lag. The first call starts the wait.
func (r *round) due(kind workKind, name string) bool {
	return r.waited(slowWork{kind, name}, r.lag)
}

func (r *round) waited(work slowWork, lag time.Duration) bool {
	if r.begun[work].IsZero() {
		r.begun[work] = time.Now()
	}
	if left := lag - time.Since(r.begun[work]); r.pace == keepLag && left > 0 {
		r.wakeIn(max(left, gather))
		return false
	}
	delete(r.begun, work)
	return true
}
