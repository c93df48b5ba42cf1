package converge

import (
	"context"
	"errors"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/placement"
	"github.com/juju-bundler/juju-bundler/internal/ready"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

// The controller goes on with a call after its client has gone, and a plan made
// meanwhile would ask for the same machines or units again.
//
// quietFor is how long the model must not grow before such a call is taken to have
// ended with less than it asked for. A cloud is asked about each machine before
// Juju adds it, which can take seconds. If growth is seen to be slower than that,
// the quiet is longer by quietFactor than the longest gap.
const (
	quietFor    = 20 * time.Second
	quietFactor = 3
)

// intents returns those on record that concern the job's bundle.
func (job Job) intents(snapshot *model.Snapshot) []record.Intent {
	return snapshot.Record.IntentsFor(natural.Keys(job.Bundle.Applications))
}

// outstanding returns the intents of which something may yet appear.
func outstanding(snapshot *model.Snapshot, intents []record.Intent) []record.Intent {
	return filter.Keep(intents, func(intent record.Intent) bool {
		if intent.Answered {
			return false
		}
		// The first format does not say how many units were asked for.
		if intent.Units == nil || placement.Outstanding(snapshot, intent) > 0 {
			return true
		}
		for name, wanted := range intent.Units {
			// No unit can have been asked for an application that does not exist.
			if app := snapshot.Applications[name]; app != nil && app.PlacedUnits() < wanted {
				return true
			}
		}
		return false
	})
}

// awaitArrivals returns when all that the intents ask for has appeared, or else
// when the model has been quiet for long enough. It returns the intents that it gave up on.
func (s *Session) awaitArrivals(ctx context.Context, start *model.Snapshot, intents []record.Intent) (open []record.Intent, err error) {
	waiting, cancel := withDefaultTimeout(ctx)
	defer cancel()
	seen := map[object.Object]bool{}
	hasGrown := func(snapshot *model.Snapshot) bool {
		before := len(seen)
		for _, o := range inventory(snapshot, intents) {
			seen[o] = true
		}
		return len(seen) > before
	}
	hasGrown(start)
	grew, quiet := time.Now(), quietFor
	err = s.poll(waiting, func() (ready.Progress, error) {
		snapshot, err := s.Model.Status(ctx)
		if errors.Is(err, model.ErrChanging) {
			grew = time.Now()
		}
		if err != nil {
			return ready.Progress{}, err
		}
		// Status alone does not tell these, and they say which machines were asked for.
		snapshot.Record, snapshot.Constraints, snapshot.Capabilities = start.Record, start.Constraints, start.Capabilities
		if hasGrown(snapshot) {
			quiet = max(quiet, quietFactor*time.Since(grew))
			grew = time.Now()
		}
		open = outstanding(snapshot, intents)
		if len(open) == 0 || time.Since(grew) >= quiet {
			return ready.Progress{}, nil
		}
		return waitingFor(ready.Pending{Reason: ready.Arrivals}), nil
	})
	return open, err
}

// inventory lists all that a call for machines or units could add. A unit counts
// once it has its machine.
func inventory(snapshot *model.Snapshot, intents []record.Intent) []object.Object {
	objects := object.Named(object.KindMachine, natural.Keys(snapshot.Machines))
	for _, intent := range intents {
		for _, name := range intent.Applications {
			if app := snapshot.Applications[name]; app != nil {
				placed := filter.Keep(app.Units, func(u *model.Unit) bool { return u.Machine != "" })
				objects = append(objects, object.Named(object.KindUnit, model.UnitNames(placed))...)
			}
		}
	}
	return objects
}
