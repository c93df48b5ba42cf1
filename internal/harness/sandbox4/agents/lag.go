package agents

import "time"

// defaultLag is long enough for a client to see a machine that has no name yet,
// or a unit that still runs its old charm.
const defaultLag = time.Second

// SetLag sets how long a machine takes to start, and a unit to take a new charm.
func (m *Model) SetLag(lag time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.lag = lag
}

// due reports whether a machine or unit has waited out the lag. The first call starts the wait.
func (m *Model) due(name string) bool {
	if m.begun[name].IsZero() {
		m.begun[name] = time.Now()
	}
	if !m.settling && time.Since(m.begun[name]) < m.lag {
		m.waiting = true
		return false
	}
	delete(m.begun, name)
	return true
}
