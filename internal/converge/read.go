package converge

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

const (
	// A call whose reply was lost may still be at work. The model is steady once
	// it has not changed for steadyFor, and is taken as it is after steadyWithin.
	steadyFor    = 2 * time.Second
	steadyWithin = 30 * time.Second
	// strandedAfter is far longer than Juju takes to give a new unit a machine.
	strandedAfter = 3 * time.Second
	strandedLooks = 5
	// patience bounds a wait for things to go, in a run that has no deadline.
	patience = 15 * time.Minute
)

// ErrTimeout is the cause of a context that has run out of time.
var ErrTimeout = errors.New("timed out")

// read takes a snapshot in which a unit with no machine is stranded, and not just new.
func (s *Session) read(ctx context.Context, job Job) (*model.Snapshot, error) {
	var known []string
	for range strandedLooks {
		snapshot, err := s.Client.Snapshot(ctx, job.needs())
		if err != nil {
			return nil, err
		}
		found := stranded(snapshot, job)
		if !slices.ContainsFunc(found, func(name string) bool { return !slices.Contains(known, name) }) {
			return snapshot, nil
		}
		known = found
		s.Observer.Waiting(suffixed(found, " to get a machine"))
		err = sleep(ctx, strandedAfter)
		if s.Observer.Waiting(nil); err != nil {
			return nil, err
		}
	}
	return nil, errors.New("cannot read the model: something else keeps adding units to this bundle's applications")
}

func stranded(snapshot *model.Snapshot, job Job) []string {
	var names []string
	for name, app := range natural.All(snapshot.Applications) {
		if snapshot.Kubernetes || job.Remove || !job.includes(name) {
			continue
		}
		for _, u := range app.Units {
			if u.Stranded() {
				names = append(names, u.Name)
			}
		}
	}
	return names
}

func (job Job) includes(application string) bool {
	return job.Bundle.Applications[application] != nil && job.Scope.Includes(application)
}

func suffixed(names []string, suffix string) []string {
	phrases := make([]string, len(names))
	for i, name := range names {
		phrases[i] = name + suffix
	}
	return phrases
}

// steady waits until no machine, and nothing of the job's, is still appearing.
func (s *Session) steady(ctx context.Context, job Job) error {
	var last []string
	start, changed := time.Now(), time.Now()
	return s.poll(ctx, s.Client.Status, func(snapshot *model.Snapshot) ([]string, error) {
		now := natural.Keys(snapshot.Machines)
		for name, app := range natural.All(snapshot.Applications) {
			if job.includes(name) {
				now = append(now, name, app.Charm.URL)
				for _, u := range app.Units {
					now = append(now, u.Name, u.Machine)
				}
			}
		}
		if !slices.Equal(now, last) {
			last, changed = now, time.Now()
		}
		if time.Since(changed) >= steadyFor || time.Since(start) >= steadyWithin {
			return nil, nil
		}
		return []string{"calls that were cut short to finish"}, nil
	})
}

// gone waits for dying units, applications and saas to go.
func (s *Session) gone(ctx context.Context, names []string) error {
	ctx, cancel := patient(ctx)
	defer cancel()
	return s.poll(ctx, s.Client.Status, func(snapshot *model.Snapshot) ([]string, error) {
		left := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
			app, saas := snapshot.Applications[name], snapshot.Saas[name]
			return snapshot.Unit(name) == nil && (app == nil || !app.Dying) && (saas == nil || !saas.Dying)
		})
		return suffixed(left, " to be removed"), nil
	})
}

// patient keeps a removal that is stuck from holding a script for ever.
func patient(ctx context.Context) (context.Context, context.CancelFunc) {
	if _, bounded := ctx.Deadline(); bounded {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, patience, fmt.Errorf("%w after %s", ErrTimeout, patience))
}
