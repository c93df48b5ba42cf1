package agents

import (
	"slices"
	"time"
)

const (
	// defaultHookTime keeps a machine with a hundred units busy for about a second.
	defaultHookTime = 2 * time.Millisecond
	// tick is the least time between the rounds that hooks ask for. Each round makes up
	// for it, by running all the hooks that would have fitted.
	tick = 20 * time.Millisecond
)

// SetHookTime sets how long each hook takes, from the next to begin.
func (m *Model) SetHookTime(d time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.hookTime = d
}

// runHooks lets the units of a host run hooks, one at a time. Seen on Juju. That they
// go round in order is assumed.
func (r *round) runHooks(h *host) {
	r.retireUniters(h)
	for clock := r.now; !h.halted; r.changed = true {
		if run := h.run; run != nil {
			if !r.over(run) {
				return
			}
			if late := r.now.Sub(run.ends); late > 0 && late < 2*tick {
				clock = run.ends
			}
			h.run = nil
			r.finish(run)
			r.changed = true
		}
		if h.run = r.beginNext(h, clock); h.run == nil {
			return
		}
	}
}

func (r *round) beginNext(h *host, at time.Time) *run {
	for range h.uniters {
		h.turn %= len(h.uniters)
		u := h.uniters[h.turn]
		h.turn++
		if hook := r.dueHook(u); hook != nil {
			return r.begin(u, hook, at)
		}
	}
	return nil
}

// over reports whether a hook has ended. If it has not, the alarm is set for when it will.
func (r *round) over(run *run) bool {
	if run.cutShort() {
		return true
	}
	if run.asleep && run.wakes.IsZero() {
		return false
	}
	left := run.ends.Sub(r.now)
	if r.pace == skipLag {
		left = 0
	}
	if run.asleep {
		left = max(left, run.wakes.Sub(r.now))
	}
	if left > 0 {
		r.wakeIn(max(left, tick))
	}
	return left <= 0
}

// retireUniters forgets the agents of units that have gone, even in the middle of a hook.
func (r *round) retireUniters(h *host) {
	for _, u := range h.uniters {
		if !u.unit.Removed {
			continue
		}
		if u.inHook() {
			h.run = nil
		}
		for len(u.members) > 0 {
			r.leave(u.members[0])
		}
		delete(r.uniters, u.unit)
	}
	h.uniters = slices.DeleteFunc(h.uniters, func(u *uniter) bool { return u.unit.Removed })
}
