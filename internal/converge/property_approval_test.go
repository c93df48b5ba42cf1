package converge_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/converge"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// auditor holds what a run does to a world against the last plan that was approved.
// It shares no code with package approval.
type auditor struct {
	s        *scenario
	job      converge.Job
	approved *plan.Plan
	// known is the model as the approved plan found it.
	known *model.Snapshot
	// machines and units count what has been added since.
	machines int
	units    map[string]int
	// unseen says that another writer has acted since the run last read the model,
	// and added that the run has added something since.
	unseen, added bool
	// destroyed counts the removals that were checked.
	destroyed int
}

func (a *auditor) approve(p *plan.Plan) {
	a.approved, a.known, a.machines, a.units = p, a.s.read(), 0, map[string]int{}
}

func (a *auditor) addition(application, machine string) {
	a.added = true
	if application == "" {
		a.machines++
		if totals := a.approved.Totals(); a.machines > totals.Machines+totals.Containers {
			a.s.t.Errorf("a machine is added beyond the approved plan:\n%s", outline(a.approved))
		}
		return
	}
	l := a.approved.Layout
	planned := filter.Keep(l.Units, func(u layout.Unit) bool { return u.Application == application })
	named := slices.ContainsFunc(planned, func(u layout.Unit) bool {
		return l.Destination(u.Destination).Machine.ID == machine || l.Top(u.Destination).JujuPicks
	})
	a.units[application]++
	if a.units[application] > len(planned) || (a.known.Machines[machine] != nil && !named) {
		a.s.t.Errorf("a unit of %s is added to %q, outside the approved plan:\n%s", application, machine, outline(a.approved))
	}
}

func (a *auditor) removal(gone []object.Object) {
	if a.added {
		a.s.t.Errorf("%v is removed after an addition, with no fresh look at the model", gone)
	}
	if a.unseen {
		// Juju has no conditional removal, so no client can close this last gap.
		return
	}
	a.destroyed++
	created := a.s.read().Record.CreatedMachines()
	for _, o := range gone {
		foreign := o.Kind == object.KindMachine && model.HostOf(o.Name) == o.Name && !created[o.Name]
		switch {
		case !a.listed(o):
			a.s.t.Errorf("%s is lost, and the approved plan does not list it:\n%s%+v", o, outline(a.approved), a.approved.Losses)
		case foreign && !a.job.ReleaseMachines, o.Kind == object.KindStorage && !a.job.DestroyStorage:
			a.s.t.Errorf("%s is lost without its flag", o)
		}
	}
}

func (a *auditor) listed(o object.Object) bool {
	var listed []object.Object
	for _, c := range a.approved.Changes {
		if remove, ok := c.Action.(plan.Remove); ok {
			listed = append(listed, remove.Objects...)
		}
	}
	for _, m := range a.approved.Losses.Machines {
		listed = append(listed, object.Machine(m.Machine.ID))
	}
	for _, s := range a.approved.Losses.Destroyed {
		listed = append(listed, object.Storage(s.ID))
	}
	withApplication := o.Kind == object.KindUnit && slices.Contains(listed, object.Application(model.ApplicationOf(o.Name)))
	return withApplication || slices.Contains(listed, o)
}

// meddle is one change by another operator. It does not go through a client.
func (s *scenario) meddle(r *rand.Rand) {
	hooks := s.onAddition
	s.onAddition = nil
	defer func() { s.onAddition = hooks }()
	var units []*model.Unit
	for _, app := range natural.All(s.Applications) {
		units = append(units, app.Units...)
	}
	if len(units) == 0 {
		return
	}
	switch u := pick(r, units...); r.IntN(4) {
	case 0:
		// It may be refused, and then nothing has changed.
		_, _ = s.addUnit(u.Application(), pick(r, natural.Keys(s.Machines)...))
	case 1:
		s.Storage = append(s.Storage, model.Storage{ID: s.nextID("data/"), Unit: u.Name})
	case 2:
		s.removeUnits(isTenant)
	default:
		s.provision(s.Applications[u.Application()].Base, constraints.Value{}, "", "")
	}
}

// reshaped returns the applications with the last one dropped or shrunk, and the first grown.
func (s *scenario) reshaped() []appSketch {
	apps := slices.Clone(s.apps)
	last := &apps[len(apps)-1]
	last.units = s.IntN(last.units)
	last.to = last.to[:min(last.units, len(last.to))]
	if len(apps) > 1 && last.units == 0 {
		apps = apps[:len(apps)-1]
	}
	if len(s.apps) > 1 {
		apps[0].units += s.IntN(3)
	}
	return apps
}

func TestAnotherWriterNeverWidensWhatWasApproved(t *testing.T) {
	var removals, secondPrompts int
	t.Cleanup(func() {
		if *seeds >= 100 && !t.Failed() && (removals == 0 || secondPrompts == 0) {
			t.Errorf("the scenarios had %d removals and %d second prompts, so they show nothing", removals, secondPrompts)
		}
	})
	forPlans(t, *seeds, func(s *scenario, _ *plan.Plan, job converge.Job) {
		job.Name = "ours"
		s.apply(job, s.salt())
		s.entries = filter.Among(s.entries, []string{"auto"})
		job = s.job(s.reshaped(), "--prune")
		job.Name, job.ReleaseMachines, job.DestroyStorage = "ours", s.IntN(2) == 0, s.IntN(2) == 0
		dry := s.fork().newProcess(0)
		// Only the number of its calls matters.
		_ = dry.run(job)

		for step := 1; step <= dry.client.calls; step++ {
			trial := &scenario{Rand: s.Rand, world: s.fork()}
			audit, r := &auditor{s: trial, job: job}, rand.New(rand.NewPCG(s.Uint64(), 0))
			trial.onAddition, trial.onRemoval = audit.addition, audit.removal
			trial.onRead = func() { audit.unseen, audit.added = false, false }
			trial.beforeCall = func(c *client) {
				if c.calls == step {
					trial.meddle(r)
					audit.unseen = true
				}
			}
			process := trial.newProcess(s.salt())
			process.confirm = func(p *plan.Plan) bool {
				if audit.approved != nil {
					secondPrompts++
					if r.IntN(2) == 0 {
						return false
					}
				}
				audit.approve(p)
				return true
			}
			// The run may rightly be refused, or fail.
			_ = process.run(job)
			trial.serving.Wait()
			removals += audit.destroyed
		}
	})
}
