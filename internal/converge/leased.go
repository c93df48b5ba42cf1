package converge

import (
	"context"

	"github.com/juju-bundler/juju-bundler/internal/apply"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// leasedTarget is a target that refuses to write once its lease has lapsed.
type leasedTarget struct {
	target apply.Target
	lease  *lease
}

func ifHeld[T any](l *lease, write func() (T, error)) (T, error) {
	if !l.held() {
		var nothing T
		return nothing, apply.ErrStopped
	}
	return write()
}

func (t leasedTarget) do(write func() error) error {
	_, err := ifHeld(t.lease, func() (struct{}, error) { return struct{}{}, write() })
	return err
}

func (t leasedTarget) Rules() apply.Rules { return t.target.Rules() }

func (t leasedTarget) MachinesOf(ctx context.Context, units []string) ([]string, error) {
	return t.target.MachinesOf(ctx, units)
}

func (t leasedTarget) Perform(ctx context.Context, a plan.Action) error {
	return t.do(func() error { return t.target.Perform(ctx, a) })
}

func (t leasedTarget) Annotate(ctx context.Context, entity apply.Entity, values map[string]string) error {
	return t.do(func() error { return t.target.Annotate(ctx, entity, values) })
}

func (t leasedTarget) Deploy(ctx context.Context, a plan.Deploy, resources map[string]string) error {
	return t.do(func() error { return t.target.Deploy(ctx, a, resources) })
}

func (t leasedTarget) Refresh(ctx context.Context, a plan.Refresh, resources map[string]string) error {
	return t.do(func() error { return t.target.Refresh(ctx, a, resources) })
}

func (t leasedTarget) FloatsAtRisk(ctx context.Context, application string) (map[string]string, error) {
	return t.target.FloatsAtRisk(ctx, application)
}

func (t leasedTarget) RestoreFloats(ctx context.Context, application string, floats map[string]string) error {
	return t.do(func() error { return t.target.RestoreFloats(ctx, application, floats) })
}

func (t leasedTarget) Upload(ctx context.Context, a plan.Upload) (string, error) {
	return ifHeld(t.lease, func() (string, error) { return t.target.Upload(ctx, a) })
}

func (t leasedTarget) AddResources(ctx context.Context, a plan.AddResources) (map[string]string, error) {
	return ifHeld(t.lease, func() (map[string]string, error) { return t.target.AddResources(ctx, a) })
}

func (t leasedTarget) CreateSecret(ctx context.Context, a plan.CreateSecret) (string, error) {
	return ifHeld(t.lease, func() (string, error) { return t.target.CreateSecret(ctx, a) })
}

func (t leasedTarget) AddMachines(ctx context.Context, orders []apply.MachineOrder) ([]apply.MachineResult, error) {
	return ifHeld(t.lease, func() ([]apply.MachineResult, error) { return t.target.AddMachines(ctx, orders) })
}

func (t leasedTarget) AddUnits(ctx context.Context, application string, count int, machines []string) ([]string, error) {
	return ifHeld(t.lease, func() ([]string, error) { return t.target.AddUnits(ctx, application, count, machines) })
}
