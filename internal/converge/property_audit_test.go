package converge_test

import (
	"math/rand/v2"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/converge"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// audit holds what each run does to a world against the last plan that was approved
// for it. It shares no code with package approval.
type audit struct {
	w    *world
	job  converge.Job
	runs map[*client]*auditedRun
	// removals counts those that were checked, and secondPrompts the runs that asked again.
	removals, secondPrompts int
}

type auditedRun struct {
	approved *plan.Plan
	// read is the model as the run last read it, and known as the approved plan found it.
	read, known *model.Snapshot
	// machines and units count what has been added since the approval.
	machines int
	units    map[string]int
	// unseen says that another operator has acted since the run last read the model,
	// and added that the run has added something since.
	unseen, added bool
}

func newAudit(w *world, job converge.Job) *audit {
	a := &audit{w: w, job: job, runs: map[*client]*auditedRun{}}
	w.onAddition, w.onRemoval = a.addition, a.removal
	w.onRead = func() {
		run := a.runs[w.caller]
		run.read, run.unseen, run.added = w.read(), false, false
	}
	return a
}

// newProcess returns one whose operator says yes to the first plan, and to later ones if compliant.
func (a *audit) newProcess(compliant bool, salt uint64, faults ...fault) *process {
	process, run := a.w.newProcess(salt, faults...), &auditedRun{}
	a.w.locked(func() { a.runs[process.client] = run })
	process.confirm = func(p *plan.Plan) (yes bool) {
		a.w.locked(func() {
			if run.approved != nil {
				a.secondPrompts++
			}
			if yes = compliant || run.approved == nil; yes {
				run.approved, run.known, run.machines, run.units = p, run.read, 0, map[string]int{}
			}
		})
		return yes
	}
	return process
}

// meddle is one change by another operator. It does not go through a client.
func (a *audit) meddle(r *rand.Rand) {
	for _, run := range a.runs {
		run.unseen = true
	}
	w := a.w
	var units []*model.Unit
	for _, app := range natural.All(w.Applications) {
		units = append(units, app.Units...)
	}
	if len(units) == 0 {
		return
	}
	switch u := pick(r, units...); r.IntN(4) {
	case 0:
		// It may be refused, and then nothing has changed.
		_, _ = w.addUnit(u.Application(), pick(r, natural.Keys(w.Machines)...))
	case 1:
		w.Storage = append(w.Storage, model.Storage{ID: w.nextID("data/"), Unit: u.Name})
	case 2:
		w.removeUnits(isTenant)
	default:
		w.provision(w.Applications[u.Application()].Base, constraints.Value{}, "", "")
	}
}

func (a *audit) addition(application, machine string) {
	run := a.runs[a.w.caller]
	if run == nil {
		return
	}
	run.added = true
	if application == "" {
		run.machines++
		if totals := run.approved.Totals(); run.machines > totals.Machines+totals.Containers {
			a.w.t.Errorf("a machine is added beyond the approved plan:\n%s", outline(run.approved))
		}
		return
	}
	l := run.approved.Layout
	planned := filter.Keep(l.Units, func(u layout.Unit) bool { return u.Application == application })
	named := slices.ContainsFunc(planned, func(u layout.Unit) bool {
		return l.Destination(u.Destination).Machine.ID == machine || l.Top(u.Destination).JujuPicks
	})
	run.units[application]++
	if run.units[application] > len(planned) || (run.known.Machines[machine] != nil && !named) {
		a.w.t.Errorf("a unit of %s is added to %q, outside the approved plan:\n%s", application, machine, outline(run.approved))
	}
}

func (a *audit) removal(gone []object.Object) {
	run := a.runs[a.w.caller]
	if run.added {
		a.w.t.Errorf("%v is removed after an addition, with no fresh look at the model", gone)
	}
	if run.unseen {
		// Juju has no conditional removal, so no client can close this last gap.
		return
	}
	a.removals++
	created := a.w.read().Record.CreatedMachines()
	for _, o := range gone {
		isHost := o.Kind == object.KindMachine && model.HostOf(o.Name) == o.Name
		needsRelease := isHost && (a.w.Cloud == model.MAAS || !created[o.Name])
		switch {
		case !lists(run.approved, o):
			a.w.t.Errorf("%s is lost, and the approved plan does not list it:\n%s%+v", o, outline(run.approved), run.approved.Losses)
		case needsRelease && !a.job.ReleaseMachines, o.Kind == object.KindStorage && !a.job.DestroyStorage:
			a.w.t.Errorf("%s is lost without its flag", o)
		}
	}
}

func lists(p *plan.Plan, o object.Object) bool {
	var listed []object.Object
	for _, c := range p.Changes {
		if remove, ok := c.Action.(plan.Remove); ok {
			listed = append(listed, remove.Objects...)
		}
	}
	for _, m := range p.Losses.Machines {
		listed = append(listed, object.Machine(m.Machine.ID))
	}
	for _, s := range p.Losses.Destroyed {
		listed = append(listed, object.Storage(s.ID))
	}
	return slices.Contains(append(listed, object.Named(object.KindUnit, p.Losses.Units)...), o)
}
