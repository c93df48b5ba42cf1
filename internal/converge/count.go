package converge

import (
	"context"
	"errors"
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/apply"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/placement"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

// count checks that the model has no more machines or units than a plan meant it to.
// A call that was given up on may have landed after all, or another writer may have
// added the same.
type count struct {
	run    *run
	before *model.Snapshot
	plan   *plan.Plan
	// unitsToCome is how many of the plan's units have not been added yet.
	unitsToCome int
	readStatus  func() (*model.Snapshot, error)
	// read is made when the reading starts, and closed when now or err has been set.
	read chan struct{}
	now  *model.Snapshot
	err  error
}

// start begins the one reading of the model, unless it has begun.
func (c *count) start() {
	if c.read != nil {
		return
	}
	c.read = make(chan struct{})
	c.run.asking.Go(func() {
		defer close(c.read)
		c.now, c.err = c.readStatus()
	})
}

func (r *run) newCount(ctx context.Context, before *model.Snapshot, p *plan.Plan) *count {
	// Other changes may share the connection, so a signal ends the wait and not the read.
	read := func(context.Context) (*model.Snapshot, error) { return r.session.Model.Status(r.calls) }
	return &count{
		run: r, before: before, plan: p, unitsToCome: len(p.Layout.Units),
		readStatus: func() (*model.Snapshot, error) { return r.session.readWhenStill(ctx, read) },
	}
}

// note starts the reading as soon as the last unit is in, so that it overlaps the rest
// of the plan. If a call was given up on, the reading is left for as late as can be.
func (c *count) note(e apply.Event) {
	added, adds := e.Change.Action.(plan.AddUnits)
	if !adds || e.State != apply.Done {
		return
	}
	c.unitsToCome -= len(added.Units)
	if c.unitsToCome == 0 && len(c.run.givenUp) == 0 {
		c.start()
	}
}

// check is called once the plan has been applied, with the record that it left.
func (c *count) check(after record.Record) error {
	givenUp := c.run.givenUp
	if len(c.plan.Layout.Units) == 0 && len(givenUp) == 0 {
		return nil
	}
	c.start()
	<-c.read
	if c.err != nil {
		return c.err
	}
	now := c.now
	now.Record, now.Constraints, now.Capabilities = after, c.before.Constraints, c.before.Capabilities
	return errors.Join(extraUnits(c.before, now, c.plan, givenUp), extraMachines(c.before, now, givenUp))
}

func extraUnits(before, now *model.Snapshot, p *plan.Plan, givenUp []record.Intent) error {
	added := map[string]int{}
	for _, intent := range givenUp {
		for name := range intent.Units {
			added[name] = 0
		}
	}
	for _, u := range p.Layout.Units {
		added[u.Application]++
	}
	var errs []error
	for name, count := range natural.All(added) {
		planned, found := before.Applications[name].PlacedUnits()+count, now.Applications[name].PlacedUnits()
		if found > planned {
			errs = append(errs, fmt.Errorf("%s has %s, and the plan was for %d: another writer or a late call has added more; --prune removes the surplus",
				name, diag.Count(found, "unit"), planned))
		}
	}
	return errors.Join(errs...)
}

func extraMachines(before, now *model.Snapshot, givenUp []record.Intent) error {
	var extra []string
	for _, intent := range givenUp {
		for _, m := range placement.Unused(now, intent) {
			if before.Machines[m.ID] == nil {
				extra = append(extra, m.String())
			}
		}
	}
	if len(extra) == 0 {
		return nil
	}
	return fmt.Errorf("the model has more machines than were planned: a call that was cut short may have added %s; juju remove-machine removes them",
		diag.Join(natural.Sorted(extra)))
}
