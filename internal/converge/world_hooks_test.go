package converge_test

import (
	"context"
	"maps"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/juju/status"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// hook is the work that a change gives a unit. Its agent takes a moment to notice.
type hook struct {
	start, end time.Time
	// oldCharm is set for an upgrade.
	oldCharm string
}

// runHooks gives units a hook each, if the test has said how long hooks take.
func (w *world) runHooks(units []*model.Unit, oldCharm string) {
	if w.hookTakes == nil {
		return
	}
	for _, u := range units {
		start := time.Now().Add(w.hookTakes() / 20)
		w.hooks[u.Name] = hook{start: start, end: start.Add(w.hookTakes()), oldCharm: oldCharm}
	}
}

// withHook returns a unit as status shows it at this moment.
func (w *world) withHook(u model.Unit) *model.Unit {
	h, has := w.hooks[u.Name]
	switch now := time.Now(); {
	case !has:
		return &u
	case now.Before(h.start):
		u.UpgradingFrom = h.oldCharm
	case now.Before(h.end):
		u.Agent = model.Status{Value: status.Executing, Since: h.start}
	default:
		u.Agent = model.Status{Value: status.Idle, Since: h.end}
	}
	return &u
}

// readyUnits counts the units of an application that are at work, and have no hook to run.
func (w *world) readyUnits(application string) int {
	return len(filter.Keep(w.Applications[application].Units, func(u *model.Unit) bool {
		return !u.Dying && !w.IsLost(u) && u.Workload.Value != status.Maintenance && !time.Now().Before(w.hooks[u.Name].end)
	}))
}

func (c *client) Refresh(_ context.Context, a plan.Refresh, _ map[string]string) error {
	return c.write("Refresh "+a.Application, func() error {
		app := c.w.Applications[a.Application]
		c.w.noteChange(a)
		c.w.runHooks(app.Units, app.Charm.URL)
		app.Charm = a.Charm.Ref
		return nil
	})
}

func (w *world) configure(a plan.Configure) {
	app := w.Applications[a.Application]
	w.noteChange(a)
	w.runHooks(app.Units, "")
	settings := *app.Settings
	settings.Options = map[string]model.Option{}
	maps.Copy(settings.Options, app.Settings.Options)
	for name, value := range plan.Wanted(a.Options) {
		settings.Options[name] = model.Option{Value: value, Set: true}
	}
	for _, reset := range a.Reset {
		delete(settings.Options, reset.Name)
	}
	app.Settings = &settings
}

func (w *world) noteChange(action plan.Action) {
	if w.onChange != nil {
		w.onChange(action)
	}
}
