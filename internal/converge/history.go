package converge

import (
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/apply"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// history is what a session has done that bears on its waits. Times are by this
// host's clock. It is safe for concurrent use, as a plan's waits run beside its changes.
type history struct {
	mu sync.Mutex
	// disturbed is when the session last began or made a change, or found the controller again.
	disturbed time.Time
	// changed holds when it last changed each application.
	changed map[string]time.Time
	removed []object.Object
}

func (h *history) noteChange(e apply.Event) {
	action := e.Change.Action
	if action.Kind().Bookkeeping() || action.Kind() == plan.KindAwait || e.State == apply.Skipped {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.disturbed = time.Now()
	if h.changed == nil {
		h.changed = map[string]time.Time{}
	}
	for _, name := range plan.Touches(action) {
		h.changed[name] = h.disturbed
	}
	if remove, removes := action.(plan.Remove); removes && e.State == apply.Started {
		h.removed = append(h.removed, remove.Objects...)
	}
}

// notePlan adds what goes without a change of its own: what Juju takes along with
// the plan's removals, and what was dying already.
func (h *history) notePlan(job Job, snapshot *model.Snapshot, p *plan.Plan) {
	h.mu.Lock()
	defer h.mu.Unlock()
	// A run that was killed may have made a change just before this one began.
	if len(p.Visible()) > 0 && h.disturbed.IsZero() {
		h.disturbed = time.Now()
	}
	h.removed = slices.Concat(h.removed, job.removedEarlier(snapshot), object.Named(object.KindUnit, p.Losses.Subordinates))
	for _, lost := range p.Losses.Machines {
		h.removed = append(h.removed, object.Machine(lost.Machine.ID))
	}
}

// noteReconnection restarts the settling, since the agents may have lost the controller too.
func (h *history) noteReconnection() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.disturbed = time.Now()
}

func (h *history) removals() []object.Object {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.removed)
}

func (h *history) times() (disturbed time.Time, changed map[string]time.Time) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.disturbed, maps.Clone(h.changed)
}
