package apply_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/apply"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// target logs calls. Each takes a second, which in a synctest bubble makes all
// that may overlap do so.
type target struct {
	mu sync.Mutex
	// errs holds what the next calls of each name return.
	errs     map[string][]error
	log      []string
	running  []string
	peak     int
	machines int
}

// call names each call by its verb and subject, as in "deploy db".
func (t *target) call(ctx context.Context, words ...string) error {
	name := strings.Join(words, " ")
	t.mu.Lock()
	t.log, t.running = append(t.log, name), append(t.running, name)
	t.peak = max(t.peak, len(t.running))
	t.mu.Unlock()
	select {
	case <-time.After(time.Second):
	case <-ctx.Done():
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	i := slices.Index(t.running, name)
	t.running = slices.Delete(t.running, i, i+1)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return t.nextError(name)
}

func (t *target) nextError(name string) error {
	errs := t.errs[name]
	if len(errs) == 0 {
		return nil
	}
	t.errs[name] = errs[1:]
	return errs[0]
}

func (t *target) Rules() apply.Rules {
	return apply.Rules{
		plan.KindAddMachines: {Model: apply.Whole, Once: true, Urgent: true},
		plan.KindAddUnits:    {Application: apply.Whole, Once: true},
		plan.KindDeploy:      {Model: apply.Quarter},
		plan.KindConfigure:   {Application: apply.Sliver},
	}
}

func (t *target) Perform(ctx context.Context, a plan.Action) error {
	if removal, removes := a.(plan.Remove); removes {
		return t.call(ctx, "remove", fmt.Sprint(len(removal.Objects)))
	}
	return t.call(ctx, append([]string{string(a.Kind())}, plan.Touches(a)...)...)
}

func (t *target) Annotate(ctx context.Context, e apply.Entity, _ map[string]string) error {
	if e == (apply.Entity{}) {
		return t.call(ctx, "record")
	}
	return t.call(ctx, "annotate", e.Application+e.Machine)
}

func (t *target) Upload(ctx context.Context, a plan.Upload) (string, error) {
	return "local:" + a.Path, t.call(ctx, "upload", a.Path)
}

func (t *target) AddResources(ctx context.Context, a plan.AddResources) (map[string]string, error) {
	return map[string]string{"bin": "pending"}, t.call(ctx, "add-resources", a.Application)
}

func (t *target) CreateSecret(ctx context.Context, a plan.CreateSecret) (string, error) {
	return "secret:id-of-" + a.Name, t.call(ctx, "create-secret", a.Name)
}

func (t *target) Deploy(ctx context.Context, a plan.Deploy, resources map[string]string) error {
	return t.call(ctx, strings.Fields(fmt.Sprintln("deploy", a.Application, a.Charm.Ref.URL, resources["bin"]))...)
}

func (t *target) Refresh(ctx context.Context, a plan.Refresh, _ map[string]string) error {
	return t.call(ctx, "refresh", a.Application)
}

// AddMachines fails an item with the errors under "machine for APPLICATION".
func (t *target) AddMachines(ctx context.Context, orders []apply.MachineOrder) ([]apply.MachineResult, error) {
	if err := t.call(ctx, "add-machines", fmt.Sprint(len(orders))); err != nil {
		return nil, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	results := make([]apply.MachineResult, len(orders))
	for i, order := range orders {
		results[i].Err = t.nextError("machine for " + order.Destination.Application)
		if results[i].Err == nil {
			results[i].ID = fmt.Sprint(t.machines)
			t.machines++
		}
	}
	return results, nil
}

func (t *target) AddUnits(ctx context.Context, application string, count int, machines []string) ([]string, error) {
	return make([]string, count), t.call(ctx, append([]string{"add-units", application}, machines...)...)
}

func (t *target) FloatsAtRisk(context.Context, string) (map[string]string, error) { return nil, nil }

func (t *target) RestoreFloats(ctx context.Context, application string, _ map[string]string) error {
	return t.call(ctx, "restore-floats", application)
}

func (t *target) MachinesOf(ctx context.Context, units []string) ([]string, error) {
	return slices.Repeat([]string{"chosen"}, len(units)), t.call(ctx, "machines-of")
}
