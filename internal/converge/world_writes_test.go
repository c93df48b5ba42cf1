package converge_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/apply"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/harness/charmstest"
	"github.com/juju-bundler/juju-bundler/internal/juju/status"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

func (w *world) deploy(a plan.Deploy) error {
	if w.Applications[a.Application] != nil {
		return fmt.Errorf("application %s already exists: %w", a.Application, model.ErrStale)
	}
	metadata, err := charmstest.Store{}.Installed(context.Background(), a.Charm.Ref.URL)
	if err != nil {
		return err
	}
	a.Constraints.Arch = &a.Charm.Ref.Arch
	options := map[string]model.Option{}
	for name, value := range plan.Wanted(a.Options) {
		options[name] = model.Option{Value: value, Set: true}
	}
	w.Applications[a.Application] = &model.Application{
		Name: a.Application, Charm: a.Charm.Ref, Base: a.Charm.Base, Subordinate: metadata.Meta.Subordinate,
		Bindings: a.Bindings, Settings: &model.Settings{Constraints: a.Constraints, Options: options},
	}
	return nil
}

func (w *world) relate(r model.Relation) {
	if !slices.ContainsFunc(w.Relations, func(live model.Relation) bool { return live.ID() == r.ID() }) {
		w.Relations = append(w.Relations, r)
	}
}

func (w *world) addMachine(order apply.MachineOrder) (string, error) {
	d := order.Destination
	if d.Container != "" && (w.Machines[order.Parent] == nil || model.ContainerOf(order.Parent) != "") {
		return "", fmt.Errorf("cannot make a container on %q", order.Parent)
	}
	if w.onAddition != nil {
		w.onAddition("", order.Parent)
	}
	return w.provision(d.Base, d.Constraints, order.Parent, d.Container).ID, nil
}

// addUnit leaves the choice to Juju if id is empty.
func (w *world) addUnit(application, id string) (string, error) {
	app := w.Applications[application]
	if app == nil {
		return "", fmt.Errorf("application %s not found", application)
	}
	if w.onAddition != nil {
		w.onAddition(application, id)
	}
	if id == "" {
		id = w.choose(app)
	}
	m := w.Machines[id]
	if m == nil || m.Dying || m.Base != app.Base || m.Arch() != app.Charm.Arch {
		return "", fmt.Errorf("cannot assign a unit of %s to machine %q", application, id)
	}
	u := &model.Unit{Name: w.nextID(application + "/"), Machine: m.ID, Agent: model.Status{Value: status.Idle}, Workload: model.Status{Value: status.Active}}
	app.Units, m.Units, w.dirty[m.ID] = append(app.Units, u), append(m.Units, u), true
	w.runHooks([]*model.Unit{u}, "")
	return u.Name, nil
}

func (w *world) remove(a plan.Remove) error {
	before := w.contents()
	switch a.What {
	case object.KindUnit:
		w.removeUnits(func(u *model.Unit) bool { return slices.Contains(a.Names(), u.Name) })
	case object.KindApplication:
		w.removeUnits(func(u *model.Unit) bool { return slices.Contains(a.Names(), u.Application()) })
		maps.DeleteFunc(w.Applications, func(name string, _ *model.Application) bool { return slices.Contains(a.Names(), name) })
		w.Relations = slices.DeleteFunc(w.Relations, func(r model.Relation) bool { return slices.ContainsFunc(a.Names(), r.ID().Joins) })
		w.dropGrants()
	case object.KindMachine:
		if !a.Force {
			return errOnlyPlacement
		}
		for _, id := range a.Names() {
			w.lose(id)
		}
	case object.KindSecret:
		w.Secrets = slices.DeleteFunc(w.Secrets, func(s *model.Secret) bool { return slices.Contains(a.Names(), s.Name) })
	case object.KindRelation:
		w.Relations = slices.DeleteFunc(w.Relations, func(r model.Relation) bool { return r.ID() == a.Objects[0].Ends })
	default:
		return errOnlyPlacement
	}
	if w.onRemoval != nil {
		w.onRemoval(filter.Without(before, w.contents()))
	}
	return nil
}

// contents lists the applications, units, machines and storage.
func (w *world) contents() []object.Object {
	objects := object.Named(object.KindMachine, natural.Keys(w.Machines))
	for name, app := range w.Applications {
		objects = slices.Concat(objects, []object.Object{object.Application(name)}, object.Named(object.KindUnit, model.UnitNames(app.Units)))
	}
	for _, s := range w.Storage {
		objects = append(objects, object.Storage(s.ID))
	}
	return objects
}

// noteWrite is told of each item of a call that writes. It fails the test if a run begins
// a call without a live lease, or goes on under one after another run has written.
func (w *world) noteWrite(c *client, item int) {
	if item == 0 && !time.Now().Before(c.expires) {
		w.t.Errorf("a run writes with no live lease")
	}
	if len(w.writers) > 0 && w.writers[len(w.writers)-1] == c.lease {
		return
	}
	if slices.Contains(w.writers, c.lease) {
		w.t.Errorf("two runs write at once: %s again, after %q", c.lease, w.writers)
	}
	w.writers = append(w.writers, c.lease)
}
