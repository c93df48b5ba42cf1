package converge_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/juju/juju/core/status"

	"github.com/juju-bundler/juju-bundler/internal/apply"
	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

var errOnlyPlacement = errors.New("this world holds only machines, applications, units and relations")

// cut loses the connection at one call, counting from 1.
type cut struct {
	at int
	// landed says that the call took effect, and only its reply was lost.
	landed bool
}

// serve runs a call, unless the connection is lost.
func serve[T any](w *world, call func() (T, error)) (T, error) {
	var nothing T
	switch w.calls++; {
	case w.cut.at == 0 || w.calls < w.cut.at:
		return call()
	case w.calls == w.cut.at && w.cut.landed:
		if _, err := call(); err != nil {
			return nothing, err
		}
	}
	return nothing, model.ErrDisconnected
}

func (w *world) do(call func() error) error {
	_, err := serve(w, func() (struct{}, error) { return struct{}{}, call() })
	return err
}

func (w *world) Perform(_ context.Context, action plan.Action) error {
	return w.do(func() error {
		switch a := action.(type) {
		case plan.Relate:
			w.Relations = append(w.Relations, a.Relation)
			return nil
		case plan.Remove:
			return w.remove(a)
		}
		return errOnlyPlacement
	})
}

func (w *world) remove(a plan.Remove) error {
	switch a.What {
	case plan.Units:
		w.removeUnits(func(u *model.Unit) bool { return slices.Contains(a.Names, u.Name) })
	case plan.Applications:
		w.removeUnits(func(u *model.Unit) bool { return slices.Contains(a.Names, u.Application()) })
		maps.DeleteFunc(w.Applications, func(name string, _ *model.Application) bool { return slices.Contains(a.Names, name) })
	default:
		return errOnlyPlacement
	}
	return nil
}

func (w *world) Annotate(_ context.Context, entity apply.Entity, values map[string]string) error {
	return w.do(func() error {
		if entity != (apply.Entity{}) {
			return errOnlyPlacement
		}
		maps.Copy(w.annotations, values)
		maps.DeleteFunc(w.annotations, func(_, value string) bool { return value == "" })
		return nil
	})
}

func (w *world) Deploy(_ context.Context, a plan.Deploy, _ map[string]string) error {
	return w.do(func() error {
		if w.Applications[a.Application] != nil {
			return fmt.Errorf("application %s already exists", a.Application)
		}
		a.Constraints.Arch = &a.Charm.Arch
		w.Applications[a.Application] = &model.Application{
			Name: a.Application, Charm: a.Charm.CharmRef, Base: a.Charm.Base, Subordinate: a.Charm.Meta.Subordinate,
			Bindings: a.Bindings, Settings: &model.Settings{Constraints: a.Constraints},
		}
		return nil
	})
}

func (w *world) AddMachines(_ context.Context, orders []apply.MachineOrder) ([]apply.MachineResult, error) {
	return serve(w, func() ([]apply.MachineResult, error) {
		results := make([]apply.MachineResult, len(orders))
		for i, order := range orders {
			if order.Container != "" && (w.Machines[order.Parent] == nil || model.ContainerOf(order.Parent) != "") {
				return nil, fmt.Errorf("cannot make a container on %q", order.Parent)
			}
			results[i].ID = w.provision(order.Base, order.Constraints, order.Parent, order.Container).ID
		}
		return results, nil
	})
}

func (w *world) AddUnits(_ context.Context, application string, count int, machines []string) ([]string, error) {
	return serve(w, func() (names []string, err error) {
		app := w.Applications[application]
		if app == nil {
			return nil, fmt.Errorf("application %s not found", application)
		}
		if len(machines) == 0 {
			machines = w.choose(app, count)
		}
		for _, id := range machines {
			m := w.Machines[id]
			if m == nil || m.Dying || m.Base != app.Base || m.Arch() != app.Charm.Arch {
				return nil, fmt.Errorf("cannot assign a unit of %s to machine %q", application, id)
			}
			u := &model.Unit{Name: w.nextID(application + "/"), Machine: m.ID, Agent: model.Status{Value: status.Idle}}
			app.Units, m.Units, w.dirty[m.ID], names = append(app.Units, u), append(m.Units, u), true, append(names, u.Name)
		}
		return names, nil
	})
}

func (w *world) MachinesOf(_ context.Context, units []string) ([]string, error) {
	return serve(w, func() (machines []string, err error) {
		for _, name := range units {
			machines = append(machines, w.Unit(name).Machine)
		}
		return machines, nil
	})
}

func (w *world) Upload(context.Context, *charms.Files, bool) (string, error) {
	return "", errOnlyPlacement
}

func (w *world) AddResources(context.Context, plan.AddResources) (map[string]string, error) {
	return nil, errOnlyPlacement
}

func (w *world) Refresh(context.Context, plan.Refresh, map[string]string) error {
	return errOnlyPlacement
}
