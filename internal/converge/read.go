package converge

import (
	"context"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/ready"
)

// strandedAfter is far longer than Juju takes to give a new unit a machine.
const strandedAfter = 3 * time.Second

// readWhenStill repeats a read that fails because the model changes under it, as
// it does all through a large addition.
func (s *Session) readWhenStill(ctx context.Context, read func(context.Context) (*model.Snapshot, error)) (snapshot *model.Snapshot, err error) {
	waiting, cancel := withDefaultTimeout(ctx)
	defer cancel()
	err = s.poll(waiting, func() (_ ready.Progress, err error) {
		snapshot, err = read(ctx)
		return ready.Progress{}, err
	})
	return snapshot, err
}

// read takes a snapshot in which a unit with no machine is stranded, and not just
// new. While something else goes on adding units to the job's applications, it waits.
// It also looks again at a consumer that no offer lists, which may have left between two calls.
func (s *Session) read(ctx context.Context, job Job, needs model.Needs) (snapshot *model.Snapshot, clock controllerClock, err error) {
	waiting, cancel := withDefaultTimeout(ctx)
	defer cancel()
	firstSeen := map[object.Object]time.Time{}
	var unlistedBefore int
	err = s.poll(waiting, func() (ready.Progress, error) {
		asked := time.Now()
		snapshot, err = s.Model.Snapshot(ctx, needs)
		if err != nil {
			return ready.Progress{}, err
		}
		clock = controllerClock{reading: snapshot.Now, asked: asked, answered: time.Now()}
		if unlisted := snapshot.CountUnlistedConsumers(); job.Remove && unlisted > 0 && unlisted != unlistedBefore {
			unlistedBefore = unlisted
			return ready.Progress{}, model.ErrChanging
		}
		var recent []object.Object
		for _, unit := range unitsWithoutMachine(snapshot, job) {
			if firstSeen[unit].IsZero() {
				firstSeen[unit] = time.Now()
			}
			if time.Since(firstSeen[unit]) < strandedAfter {
				recent = append(recent, unit)
			}
		}
		return waitingFor(ready.Each(ready.NoMachine, recent)...), nil
	})
	return snapshot, clock, err
}

func unitsWithoutMachine(snapshot *model.Snapshot, job Job) []object.Object {
	if snapshot.Kubernetes || job.Remove {
		return nil
	}
	var units []*model.Unit
	for name, app := range natural.All(snapshot.Applications) {
		if job.includes(name) {
			units = append(units, filter.Keep(app.Units, (*model.Unit).Stranded)...)
		}
	}
	return object.Named(object.KindUnit, model.UnitNames(units))
}

// readAtRest also waits for the calls of an unfinished run, if there is one.
func (s *Session) readAtRest(ctx context.Context, job Job) (*model.Snapshot, error) {
	snapshot, _, err := s.read(ctx, job, job.needs())
	if err != nil {
		return nil, err
	}
	open := outstanding(snapshot, job.intents(snapshot))
	if len(open) == 0 {
		return snapshot, nil
	}
	if _, err := s.awaitArrivals(ctx, snapshot, open); err != nil {
		return nil, err
	}
	snapshot, _, err = s.read(ctx, job, job.needs())
	return snapshot, err
}
