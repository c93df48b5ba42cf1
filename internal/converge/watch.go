package converge

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/ready"
)

// A watch holds the model against one goal, look after look.
type watch struct {
	session *Session
	goal    ready.Goal
	charms  charms.Store
	// busy is when the settling starts: the last time that a look found more to wait for.
	busy time.Time
	// lingering holds, for each removed relation, since when nothing has been at work on it.
	lingering map[object.Relation]time.Time
}

// watchAtLeast is the part of the settling that no earlier idleness can stand for.
// Another command may have made a change just now, of which no agent has heard yet.
const watchAtLeast = 3 * time.Second

func (s *Session) newWatch(goal ready.Goal) *watch {
	goal.Retiring = s.retiring
	return &watch{session: s, goal: goal, charms: charms.Remembering(s.Model), busy: time.Now().Add(watchAtLeast - max(goal.Settle, watchAtLeast))}
}

// look says what the goal is waiting for. Its error may be that the goal cannot be met.
func (w *watch) look(ctx context.Context) (ready.Progress, error) {
	asked := time.Now()
	snapshot, err := w.session.Model.Status(ctx)
	if err != nil {
		return ready.Progress{}, err
	}
	redactMessages(snapshot, w.session.secrets)
	// This errs on the late side, by as long as the call took.
	byController := func(local time.Time) time.Time { return snapshot.Now.Add(local.Sub(asked)) }

	disturbed, changed := w.session.history.times()
	for name, at := range changed {
		changed[name] = byController(at)
	}
	goal := w.goal
	goal.BusyAt = byController(slices.MaxFunc([]time.Time{disturbed, w.busy}, time.Time.Compare))
	if goal.Resumable, err = w.findResumable(ctx, snapshot); err != nil {
		return ready.Progress{}, err
	}
	verdict := ready.Judge(snapshot, goal)
	if !verdict.Ready() && !verdict.Settling() {
		w.busy = time.Now()
	}
	errorItems, err := w.session.handleFailures(ctx, snapshot, verdict.Failures, changed)
	if err != nil {
		return ready.Progress{}, err
	}
	verdict.Pending = append(errorItems, verdict.Pending...)
	return verdict.Progress, w.checkRelationsLeave(snapshot)
}

// findResumable reads the charms of the applications whose refresh seems to have stopped.
func (w *watch) findResumable(ctx context.Context, snapshot *model.Snapshot) (map[string]string, error) {
	var stopped []*model.Application
	for name, app := range snapshot.Applications {
		if _, wanted := w.goal.Units[name]; (wanted || w.goal.Units == nil) && !w.goal.AgentsOnly && ready.SeemsStopped(snapshot, app) {
			stopped = append(stopped, app)
		}
	}
	running, err := charms.Running(ctx, w.charms, stopped)
	resumable := map[string]string{}
	for name, choice := range running {
		if declared := filter.Among(ready.ResumeActions, natural.Keys(choice.Actions)); len(declared) > 0 {
			resumable[name] = declared[0]
		}
	}
	return resumable, err
}

// handleFailures retries the hooks that it may, and returns an item for each failure
// that is worth waiting for. The others are its error.
func (s *Session) handleFailures(ctx context.Context, snapshot *model.Snapshot, failures []ready.Failure, changed map[string]time.Time) ([]ready.Pending, error) {
	s.triageMu.Lock()
	defer s.triageMu.Unlock()
	if s.triage == nil {
		if len(failures) == 0 {
			return nil, nil
		}
		jujuRetries, err := s.Model.RetriesHooks(ctx)
		if err != nil {
			return nil, err
		}
		s.triage = ready.NewTriage(s.Retries, jujuRetries)
	}
	decision := s.triage.Decide(snapshot, failures, changed)
	if len(decision.Fatal) > 0 {
		return nil, ready.Failures(decision.Fatal)
	}
	for _, f := range decision.Retry {
		if err := s.Model.RetryHook(ctx, f.Object.Name); err != nil {
			return nil, fmt.Errorf("cannot retry the hook of %s: %w", f.Object.Name, err)
		}
		count := s.triage.Retried(f, snapshot.Now)
		s.Observer.Recovering(ready.Recovery{Step: ready.RetryHook, Failure: f, Attempt: count, Attempts: s.Retries})
	}
	return decision.Pending, nil
}
