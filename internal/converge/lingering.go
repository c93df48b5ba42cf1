package converge

import (
	"slices"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/approval"
	"github.com/juju-bundler/juju-bundler/internal/juju/status"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// lingersAtMost is far longer than an idle agent takes to hear that a relation is dying.
const lingersAtMost = 2 * time.Minute

// checkRelationsLeave fails if a removed relation stays while nothing is at work on
// it. Status shows a dying relation as a normal one, so only time tells that the
// controller has ignored its removal.
func (w *watch) checkRelationsLeave(now *model.Snapshot) error {
	lingering := map[object.Relation]time.Time{}
	var lacking []approval.Effect
	for _, relation := range now.Relations {
		id := relation.ID()
		if !slices.Contains(w.goal.Removed, id.Object()) {
			continue
		}
		since, idle := idleSince(now, id)
		if !idle {
			continue
		}
		first, seen := w.lingering[id]
		if !seen {
			first = now.Now
		}
		lingering[id] = first
		if min(now.Now.Sub(first), now.Now.Sub(since)) >= lingersAtMost {
			lacking = append(lacking, approval.Effect{Verb: approval.Remove, Object: id.Object()})
		}
	}
	w.lingering = lingering
	return shortfall(lacking)
}

// idleSince returns when the last hook ran on the machines of a relation's units, which
// take turns with their neighbours. It is false if one is not idle, or is in another model.
func idleSince(now *model.Snapshot, relation object.Relation) (since time.Time, idle bool) {
	machines := map[string]bool{}
	for _, end := range relation {
		app := now.Applications[end.Application]
		if app == nil {
			return since, false
		}
		for _, u := range app.Units {
			machines[u.Machine] = true
		}
	}
	for _, app := range now.Applications {
		for _, u := range app.Units {
			if !machines[u.Machine] {
				continue
			}
			if u.Agent.Value != status.Idle || u.Workload.Value == status.Error {
				return since, false
			}
			if u.Agent.Since.After(since) {
				since = u.Agent.Since
			}
		}
	}
	return since, true
}
