package apply

import (
	"context"
	"slices"
	"sync"

	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/placement"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/retry"
)

// executor carries out actions, and hands what one has made to those after it.
type executor struct {
	target Target
	ledger *ledger
	// followed holds the unplaced units' sites that other units go beside.
	followed map[*placement.Site]bool

	machines  table[*placement.Site, string]
	charmURLs table[*charms.Files, string]
	resources table[string, map[string]string]
}

func newExecutor(p *plan.Plan, target Target) *executor {
	e := &executor{target: target, ledger: &ledger{target: target, stored: p.Model.Record}, followed: map[*placement.Site]bool{}}
	for _, site := range p.Layout.Sites {
		if site.Machine != nil {
			e.machines.set(site, site.Machine.ID)
		}
		e.followed[site] = site.Chosen && len(site.Units)+len(site.Containers) > 1
	}
	return e
}

// run carries out an action, and repeats it after a passing failure where that is safe.
func (e *executor) run(ctx context.Context, action plan.Action) (made []string, err error) {
	attempt := func() error {
		made, err = e.attempt(ctx, action)
		return err
	}
	// A Deploy that fails deletes the resources that were pending for it.
	deploy, isDeploy := action.(plan.Deploy)
	if ruleFor(action).once || (isDeploy && len(e.resources.get(deploy.Application)) > 0) {
		err = attempt()
	} else {
		err = retry.Transient(ctx, attempt)
	}
	return made, err
}

func (e *executor) attempt(ctx context.Context, action plan.Action) ([]string, error) {
	switch a := action.(type) {
	case plan.Gate:
		return nil, nil
	case plan.Record:
		return nil, e.ledger.write(ctx, a.Edit)
	case plan.Upload:
		return nil, e.upload(ctx, a)
	case plan.AddResources:
		a.Charm = e.uploaded(a.Charm)
		ids, err := e.target.AddResources(ctx, a)
		e.resources.set(a.Application, ids)
		return nil, err
	case plan.Deploy:
		a.Charm = e.uploaded(a.Charm)
		return nil, e.target.Deploy(ctx, a, e.resources.get(a.Application))
	case plan.Refresh:
		a.Charm = e.uploaded(a.Charm)
		return nil, e.target.Refresh(ctx, a, e.resources.get(a.Application))
	case plan.Annotate:
		return nil, e.annotate(ctx, a)
	case plan.AddMachines:
		return e.addMachines(ctx, a)
	case plan.AddUnits:
		return e.addUnits(ctx, a)
	}
	return nil, e.target.Perform(ctx, action)
}

// upload records the digest before any application uses the charm, so that no
// interruption leaves one running files that cannot be compared.
func (e *executor) upload(ctx context.Context, a plan.Upload) error {
	url, err := e.target.Upload(ctx, a.Files, a.Force)
	if err != nil {
		return err
	}
	e.charmURLs.set(a.Files, url)
	return e.ledger.write(ctx, func(r *model.Record) { r.Digests[url] = a.Files.Digest })
}

func (e *executor) uploaded(ch charms.Charm) charms.Charm {
	if ch.URL == "" {
		ch.URL = e.charmURLs.get(ch.Files)
	}
	return ch
}

func (e *executor) annotate(ctx context.Context, a plan.Annotate) error {
	entity := Entity{Application: a.Application}
	if binding := a.Machine; binding != nil && binding.Machine != nil {
		entity.Machine = binding.Machine.ID
	} else if binding != nil {
		entity.Machine = e.machines.get(binding.Site)
	}
	return e.target.Annotate(ctx, entity, plan.Wanted(a.Values))
}

// spared reports whether an action can go ahead though one before it has
// failed: a batch of machines that made all those that the action needs.
func (e *executor) spared(action plan.Action, before Event) bool {
	batch, ok := before.Change.Action.(plan.AddMachines)
	if !ok || len(before.Made) != len(batch.Sites) {
		return false
	}
	var needed []*placement.Site
	switch a := action.(type) {
	case plan.AddUnits:
		for _, u := range a.Units {
			needed = append(needed, u.Site)
		}
	case plan.AddMachines:
		for _, site := range a.Sites {
			needed = append(needed, site.Host)
		}
	case plan.Annotate:
		needed = append(needed, a.Machine.Site)
	default:
		return false
	}
	for i, id := range before.Made {
		if id == "" && slices.Contains(needed, batch.Sites[i]) {
			return false
		}
	}
	return true
}

// table is a map that workers share.
type table[K comparable, V any] struct{ m sync.Map }

func (t *table[K, V]) set(key K, value V) { t.m.Store(key, value) }

func (t *table[K, V]) get(key K) V {
	stored, _ := t.m.Load(key)
	value, _ := stored.(V)
	return value
}
