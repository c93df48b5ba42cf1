package converge_test

import (
	"errors"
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
		want            error
		status          model.TaskStatus
	}{
		{"it runs for hours", time.Minute, 6 * time.Hour, nil, model.TaskCompleted},
		{"it does not start", time.Hour, 0, converge.ErrTimeout, "cancelled"},
	} {
		t.Run(test.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				w := newWorld(t, "machines: {0: {units: [postgresql/0]}}")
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
