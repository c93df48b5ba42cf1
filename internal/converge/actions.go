package converge

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/apply"
	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/english"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// taskKey tells an action of one plan in the next.
type taskKey struct {
	receiver string
	trigger  bundle.Trigger
}

// runAction returns the ID of its task, and an error unless that has completed. A run
// that has to plan again follows the task that it has, and starts no second one.
func (r *run) runAction(ctx context.Context, a plan.RunAction) (string, error) {
	key := taskKey{a.Receiver(), a.Trigger}
	known, _ := r.tasks.Load(key)
	id, started := known.(string)
	if !started {
		var err error
		id, err = ifHeld(r.lease, func() (string, error) { return r.session.Model.StartAction(r.calls, a) })
		if err != nil {
			return "", err
		}
		r.tasks.Store(key, id)
	}
	if a.Trigger == bundle.BeforeRemove {
		r.drained.Store(a.Unit, true)
	}
	task, err := r.awaitTask(ctx, a, model.Task{ID: id, Status: model.TaskPending})
	switch {
	case err != nil && errors.Is(ctx.Err(), context.Canceled):
		return id, apply.ErrStopped
	case err != nil || task.Status == model.TaskCompleted:
		return id, err
	}
	return id, r.failureOfTask(a, task)
}

// checkDrained refuses a plan that would keep a unit on which the run has started a
// before-remove action. It might otherwise take a working unit in that one's place.
func (r *run) checkDrained(p *plan.Plan, now *model.Snapshot) error {
	stillGoes := map[string]bool{}
	for _, c := range p.Changes {
		if a, runs := c.Action.(plan.RunAction); runs {
			stillGoes[a.Unit] = true
		}
	}
	var kept []string
	for name := range r.drained.Range {
		if u := now.Unit(name.(string)); u != nil && !stillGoes[u.Name] && !u.Dying && !now.IsLost(u) {
			kept = append(kept, u.Name)
		}
	}
	if len(kept) == 0 {
		return nil
	}
	return fmt.Errorf("the model has changed, and this run would now keep %s after its before-remove action", english.Join(natural.Sorted(kept)))
}

func (r *run) failureOfTask(a plan.RunAction, task model.Task) error {
	text := fmt.Sprintf("its status is %s", task.Status)
	if message := strings.TrimSpace(task.Message); message != "" {
		text = sensitive.Redact(message, r.session.secrets...)
	}
	text += fmt.Sprintf(" (see juju show-task %s", task.ID)
	if a.Trigger == bundle.BeforeRefresh {
		text += fmt.Sprintf("; --skip-actions %s refreshes without it", a.Application)
	}
	return errors.New(text + ")")
}
