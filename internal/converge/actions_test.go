package converge_test

import (
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/converge"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

func TestOnlyAnActionThatDoesNotStartIsGivenUp(t *testing.T) {
	for _, test := range []struct {
		name            string
		queued, running time.Duration
		// busy is how long another unit of the machine is at work.
		busy   time.Duration
		want   error
		status model.TaskStatus
	}{
		{"it runs for hours", time.Minute, 6 * time.Hour, 0, nil, model.TaskCompleted},
		{"it does not start", time.Hour, 0, 0, converge.ErrTimeout, "cancelled"},
		{"it awaits its turn", time.Hour, 0, time.Hour, nil, model.TaskCompleted},
	} {
		t.Run(test.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				w := newWorld(t, "machines: {0: {units: [postgresql/0, other/0]}}\nleaders: [postgresql/0]")
				w.hooks = map[string]hook{"other/0": {start: time.Now(), end: time.Now().Add(test.busy)}}
				w.onTask = func(t *task) { t.start, t.end = t.start.Add(test.queued), t.end.Add(test.queued+test.running) }
				p := w.newProcess(0)
				err := p.run(jobFor(t, "applications: {postgresql: {charm: postgresql, channel: stable, revision: 11}}", "", nil))
				if !errors.Is(err, test.want) || w.tasks[0].status() != test.status {
					t.Errorf("the run ended with %v, and its task is %s", err, w.tasks[0].status())
				}
				if refreshed := w.Applications["postgresql"].Charm.Revision == 11; refreshed != (err == nil) {
					t.Errorf("refreshed: %t", refreshed)
				}
				if len(p.stalls) == 0 {
					t.Error("it never said what held it up")
				}
			})
		})
	}
}

func TestRunStopsIfADrainedUnitIsNoLongerToGo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, "machines: {0: {units: [a/0, a/1, x/0]}}")
		w.onTask = func(*task) { w.removeUnits(func(u *model.Unit) bool { return u.Name == "a/0" }) }
		job := jobFor(t, "{applications: {a: {charm: a, num_units: 1}}, actions: {a: {before-remove: prepare}}}", "--prune", nil)
		if err := w.newProcess(0).run(job); err == nil || !strings.Contains(err.Error(), "keep a/1") || w.Unit("a/1") == nil {
			t.Errorf("it ended with %v, and left:\n%s", err, w.whereabouts())
		}
	})
}
