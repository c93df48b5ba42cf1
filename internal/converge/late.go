package converge

import (
	"errors"
	"slices"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/apply"
	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

// On some controllers two calls do harm if they land after they have been made again.
// A refresh resets the floats that were restored, and the call that announces an upload
// empties the resource. Nothing shows that one is still at work, so it is given quietFor.

// noteKilledRun looks for the fresh lease of a run on this host that has ended. That of
// another host has taken longer than quietFor to lapse.
func (r *run) noteKilledRun(leases []record.Lease) {
	killed := slices.ContainsFunc(leases, func(l record.Lease) bool {
		return slices.Contains(r.lease.ended, l.Run) && !r.lease.hasExpired(l)
	})
	if killed && r.cutOff.IsZero() {
		r.cutOff = time.Now()
	}
}

// noteLostReplies looks for such a call among the run's own.
func (r *run) noteLostReplies(result apply.Result) {
	for _, e := range result.Ended {
		kind := e.Change.Action.Kind()
		if (kind == plan.KindRefresh || kind == plan.KindAddResources) && errors.Is(e.Err, model.ErrDisconnected) {
			r.cutOff = time.Now()
		}
	}
}

// mayBeUndone reports whether a call that was cut off could still spoil what a plan does.
func (r *run) mayBeUndone(s *model.Snapshot, p *plan.Plan) bool {
	if time.Since(r.cutOff) >= quietFor {
		return false
	}
	for name := range s.Record.Floats {
		if losesFloats(s, name) {
			return true
		}
	}
	return slices.ContainsFunc(p.Changes, func(c plan.Change) bool {
		switch a := c.Action.(type) {
		case plan.Refresh:
			return losesFloats(s, a.Application)
		case plan.AddResources:
			return s.Capabilities.NoPendingResources && slices.ContainsFunc(a.Resources, func(r charms.Resource) bool { return r.Uploaded })
		}
		return false
	})
}

// losesFloats reports whether a refresh of the application would now reset any.
func losesFloats(s *model.Snapshot, name string) bool {
	app := s.Applications[name]
	return s.Capabilities.ResetsFloats && app != nil && app.Settings != nil && len(model.NonDefaultFloats(app.Settings.Options)) > 0
}
