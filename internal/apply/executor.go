package apply

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/record"
	"github.com/juju-bundler/juju-bundler/internal/retry"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// executor carries out actions, and hands what one has made to those after it.
type executor struct {
	target  Target
	options Options
	rules   Rules
	layout  layout.Layout
	ledger  *ledger
	// entries holds what to record of the bundle machines among the destinations.
	entries map[layout.DestinationID]record.Mapping
	// followed holds the unplaced units' destinations that other units go beside.
	followed map[layout.DestinationID]bool
	// pending holds, by application, the resources that its Deploy or Refresh takes up.
	pending map[string][]charms.Resource
	// replaced holds the URLs of the charms that an upload is to replace.
	replaced map[string]bool

	machines table[layout.DestinationID, string]
	// charmURLs is keyed by digest, and resources by application.
	charmURLs table[string, string]
	resources table[string, map[string]string]
	// secretURIs is keyed by name.
	secretURIs table[string, string]

	// unitsAsked counts, by application, the units of every call so far.
	unitsAsked table[string, int]
	// unitsUnanswered and machinesUnanswered mark the calls that got no reply.
	unitsUnanswered    table[string, bool]
	machinesUnanswered atomic.Bool
}

func newExecutor(p *plan.Plan, target Target, options Options) *executor {
	l := p.Layout
	e := &executor{
		target: target, options: options, rules: target.Rules(), layout: l,
		ledger:  &ledger{target: target, stored: options.Record, written: map[string]string{}, turn: make(chan struct{}, 1)},
		entries: map[layout.DestinationID]record.Mapping{}, followed: map[layout.DestinationID]bool{},
		pending: map[string][]charms.Resource{}, replaced: map[string]bool{},
	}
	for _, c := range p.Changes {
		if a, adds := c.Action.(plan.AddResources); adds {
			e.pending[a.Application] = a.Resources
		}
		if a, refreshes := c.Action.(plan.Refresh); refreshes && a.Charm.Ref.URL == "" {
			e.replaced[a.Old.URL] = true
		}
	}
	for _, d := range l.Destinations {
		e.machines.set(d.ID, d.Machine.ID)
	}
	for _, m := range l.Mappings {
		e.entries[m.Destination] = m.Entry
	}
	for _, u := range l.Units {
		if top := l.Top(u.Destination); top.JujuPicks && !u.Unplaced {
			e.followed[top.ID] = true
		}
	}
	return e
}

func (e *executor) stopping() bool {
	select {
	case <-e.options.Stop:
		return true
	default:
		return false
	}
}

// run carries out a change, and repeats it after a passing failure where that is safe.
func (e *executor) run(ctx context.Context, c plan.Change) (made []string, err error) {
	// A Deploy that fails deletes the resources that were pending for it.
	deploy, isDeploy := c.Action.(plan.Deploy)
	if e.rules[c.Action.Kind()].Once || (isDeploy && len(e.resources.get(deploy.Application)) > 0) {
		return e.attempt(ctx, c)
	}
	err = retry.Transient(ctx, func() error {
		made, err = e.attempt(ctx, c)
		return err
	})
	return made, err
}

func (e *executor) attempt(ctx context.Context, c plan.Change) ([]string, error) {
	switch a := e.filledIn(c.Action).(type) {
	case plan.Gate:
		return nil, nil
	case plan.Await:
		return nil, e.options.Await(ctx, a)
	case plan.Recheck:
		return nil, e.options.Recheck(ctx, c)
	case plan.RunAction:
		task, err := e.options.RunAction(ctx, a)
		if task == "" {
			return nil, redact(err, a)
		}
		return []string{task}, redact(err, a)
	case plan.Record:
		return nil, e.record(ctx, a)
	case plan.Upload:
		return nil, e.upload(ctx, a)
	case plan.AddResources:
		ids, err := e.target.AddResources(ctx, a)
		e.resources.set(a.Application, ids)
		return nil, err
	case plan.Deploy:
		return nil, redact(e.target.Deploy(ctx, a, e.resources.get(a.Application)), a)
	case plan.Refresh:
		return nil, e.refresh(ctx, a)
	case plan.Configure:
		if a.Restores {
			return nil, e.restoreFloats(ctx, a.Application, plan.Wanted(a.Options))
		}
		return nil, redact(e.target.Perform(ctx, a), a)
	case plan.CreateSecret:
		return nil, e.createSecret(ctx, a)
	case plan.Annotate:
		entity := Entity{Application: a.Application, Machine: a.Machine}
		return nil, redact(e.target.Annotate(ctx, entity, plan.Wanted(a.Values)), a)
	case plan.AddMachines:
		return e.addMachines(ctx, a)
	case plan.AddUnits:
		return e.addUnits(ctx, a)
	case plan.Remove:
		return nil, e.remove(ctx, a)
	default:
		return nil, redact(e.target.Perform(ctx, a), a)
	}
}

// filledIn returns an action with the URLs, URIs and IDs of what earlier ones have made.
func (e *executor) filledIn(action plan.Action) plan.Action {
	switch a := action.(type) {
	case plan.AddResources:
		a.Charm = e.uploaded(a.Charm)
		return a
	case plan.Deploy:
		a.Charm, a.Options = e.uploaded(a.Charm), e.withURIs(a.Options)
		return a
	case plan.Refresh:
		a.Charm = e.uploaded(a.Charm)
		return a
	case plan.Configure:
		a.Options = e.withURIs(a.Options)
		return a
	case plan.GrantSecret:
		a.Secret = e.withURI(a.Secret)
		return a
	case plan.Annotate:
		a.Machine = cmp.Or(a.Machine, e.machines.get(a.Destination))
		return a
	}
	return action
}

// record forgets nothing that the model may still have: no later run would remove it.
func (e *executor) record(ctx context.Context, a plan.Record) error {
	if a.AfterRemovals {
		if err := e.options.ReadBack(ctx); err != nil {
			return err
		}
	}
	return e.ledger.apply(ctx, a)
}

// upload records the digest before any application uses the charm, so that no
// interruption leaves one running files that cannot be compared.
func (e *executor) upload(ctx context.Context, a plan.Upload) error {
	url, err := e.target.Upload(ctx, a)
	if err != nil {
		return err
	}
	if e.replaced[url] {
		// With the new digest on record, every later run would take the old files for the new.
		return fmt.Errorf("the controller answered with %s, which is the charm to be replaced", url)
	}
	e.charmURLs.set(a.Digest, url)
	return e.ledger.edit(ctx, func(r *record.Record) { r.Digests[url], r.Originals[url] = a.Digest, a.Original })
}

func (e *executor) uploaded(ch plan.Charm) plan.Charm {
	ch.Ref.URL = cmp.Or(ch.Ref.URL, e.charmURLs.get(ch.Digest))
	return ch
}

// Redacted is an error whose words have had an action's secrets masked. The
// controller may quote what it was sent.
type Redacted struct {
	// Cause still has them.
	Cause   error
	secrets []sensitive.Value
}

func (r *Redacted) Error() string { return sensitive.Redact(r.Cause.Error(), r.secrets...) }
func (r *Redacted) Unwrap() error { return r.Cause }

func redact(err error, action plan.Action) error {
	secrets := plan.Secrets(action)
	if err == nil || len(secrets) == 0 {
		return err
	}
	return &Redacted{Cause: err, secrets: secrets}
}

// table is a map that workers share.
type table[K comparable, V any] struct{ m sync.Map }

func (t *table[K, V]) set(key K, value V) { t.m.Store(key, value) }

func (t *table[K, V]) get(key K) V {
	stored, _ := t.m.Load(key)
	value, _ := stored.(V)
	return value
}
