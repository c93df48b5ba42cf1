package converge

import (
	"context"
	"slices"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/ready"
)

// A refresh that got no reply may still be at work. If it landed after a later run had
// restored the floats that it resets, they would be lost.

// unseenRefreshes names the applications that have floats on record, and have lost none yet.
func unseenRefreshes(s *model.Snapshot) []string {
	var names []string
	for name, floats := range natural.All(s.Record.Floats) {
		app := s.Applications[name]
		if app == nil || app.Settings == nil {
			continue
		}
		if !slices.ContainsFunc(natural.Keys(floats), func(option string) bool { return !app.Settings.Options[option].Set }) {
			names = append(names, name)
		}
	}
	return names
}

// awaitRefreshes returns when each has landed, or has had the time to.
func (s *Session) awaitRefreshes(ctx context.Context, applications []string) error {
	needs := model.Needs{Brief: true, Settings: map[string]model.SettingsNeeds{}}
	for _, name := range applications {
		needs.Settings[name] = model.SettingsNeeds{NoResources: true}
	}
	start := time.Now()
	return s.poll(ctx, func() (ready.Progress, error) {
		snapshot, err := s.Model.Snapshot(ctx, needs)
		if err != nil || len(unseenRefreshes(snapshot)) == 0 || time.Since(start) >= quietFor {
			return ready.Progress{}, err
		}
		return waitingFor(ready.Pending{Reason: ready.LateRefresh}), nil
	})
}
