package plan

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/placement"
)

// Record edits the model's record.
type Record struct {
	Unbind, Bindings []model.Binding
	// Created adds, by application, to the machines that Bundler made.
	Created    map[string][]string
	Deployment *model.Deployment
	// Forget names a deployment to erase.
	Forget string
	Intent *model.Intent
	// Fulfil names the applications whose intent to erase.
	Fulfil []string
}

// Edit makes the edits.
func (e Record) Edit(r *model.Record) {
	for _, binding := range e.Unbind {
		r.Unbind(binding)
	}
	for _, binding := range e.Bindings {
		r.Bind(binding)
	}
	for application, machines := range e.Created {
		r.AddCreated(application, machines...)
	}
	if e.Deployment != nil {
		r.Deployments[e.Deployment.Name] = *e.Deployment
	}
	delete(r.Deployments, e.Forget)
	r.Fulfil(e.Fulfil)
	if e.Intent != nil {
		r.Intend(*e.Intent)
	}
}

// alters reports whether the edits are worth a write. A hostname alone is not:
// a new machine gets one only after the run that made it, and the next run
// must still be able to write nothing.
func (e Record) alters(r model.Record) bool {
	e.Bindings = slices.Clone(e.Bindings)
	for i, binding := range e.Bindings {
		for _, old := range r.BindingsFor(binding.ID, binding.Applications) {
			e.Bindings[i].Hostname = old.Hostname
		}
	}
	next := r.Clone()
	e.Edit(&next)
	return len(r.Patch(next)) > 0
}

// openRecord writes down, before anything else happens, what is already known
// and what the run is about to do.
func (b *builder) openRecord(dropped model.Deployment) *Change {
	edit := Record{Unbind: b.Layout.Forgotten, Deployment: b.deployment(dropped), Fulfil: b.applicationNames(), Created: map[string][]string{}}
	for _, binding := range b.Layout.Bindings {
		if binding.Machine != nil {
			entry := binding.Entry(b.bundle)
			entry.Created = binding.Reason == placement.Recovered && b.options.OwnIntent
			edit.Bindings = append(edit.Bindings, entry)
		}
	}
	if len(b.Layout.Units) > 0 {
		edit.Intent = b.intent()
	}
	for _, site := range b.Layout.Sites {
		if site.Recovered && site.Binding == nil && site.Host == nil && b.options.OwnIntent {
			edit.Created[site.Application] = append(edit.Created[site.Application], site.Machine.ID)
		}
	}
	if edit.Intent == nil && (b.Model.Saved || !edit.alters(b.Model.Record)) {
		return nil
	}
	return b.add(edit)
}

// intent carries over the machines of an interrupted run that only an intent
// can remember. Requests for new ones are added as they are made.
func (b *builder) intent() *model.Intent {
	intent := &model.Intent{Applications: b.applicationNames()}
	carried, makes := map[string]bool{}, false
	for _, site := range b.Layout.Sites {
		makes = makes || site.ToMake()
		if site.Recovered && site.Binding == nil {
			carried[site.Machine.ID] = true
			parent := ""
			if site.Host != nil {
				parent = site.Host.Machine.ID
			}
			intent.Requests = append(intent.Requests, site.Request(parent))
		}
	}
	if makes || len(carried) > 0 {
		intent.Seen = slices.DeleteFunc(natural.Keys(b.Model.Machines), func(id string) bool { return carried[id] })
		intent.Bases = b.chosenBases()
	}
	return intent
}

func (b *builder) chosenBases() map[string]string {
	bases := map[string]string{}
	for _, app := range b.apps {
		if app.live == nil && app.choice != nil && !app.choice.Base.Empty() {
			bases[app.Name] = app.choice.Base.DisplayString()
		}
	}
	return bases
}

// closeRecord erases the intent once every unit is in, and what has been pruned
// once it is gone.
func (b *builder) closeRecord(units []*Change, pruned []*Change) {
	if len(units) > 0 {
		b.add(Record{Fulfil: b.applicationNames()}, units...)
	}
	if len(pruned) > 0 && b.options.Name != "" {
		b.add(Record{Deployment: b.deployment(b.kept)}, pruned...)
	}
}

// deployment lists what the bundle has in the model after this run, along with
// what it has dropped and is still there.
func (b *builder) deployment(dropped model.Deployment) *model.Deployment {
	if b.options.Name == "" {
		return nil
	}
	old := b.Model.Record.Deployments[b.options.Name]
	stated := b.stated()
	// What is out of scope stays as it was recorded.
	merge := func(stated, dropped, old []string, inScope func(string) bool) []string {
		stated = slices.DeleteFunc(stated, func(name string) bool { return !inScope(name) && !slices.Contains(old, name) })
		return natural.Sorted(append(stated, dropped...))
	}
	inScope := map[string]bool{}
	for _, r := range b.relations {
		inScope[r.Key()] = b.toRelate(r) || (b.liveRelations[r.Key()] && b.relationInScope(r.Key()))
	}
	d := &model.Deployment{
		Name:         b.options.Name,
		Applications: merge(stated.Applications, dropped.Applications, old.Applications, b.options.Scope.Includes),
		Offers:       merge(stated.Offers, dropped.Offers, old.Offers, b.offerInScope),
		Saas:         merge(stated.Saas, dropped.Saas, old.Saas, b.saasInScope),
		Relations:    merge(stated.Relations, dropped.Relations, old.Relations, func(key string) bool { return inScope[key] }),
		Overlays:     b.bundle.Overlays,
	}
	// A run that forgot an overlay must not lower the guard for the next one.
	partial := len(b.options.Scope.Only)+len(b.options.Scope.Except) > 0
	if partial || !empty(dropped) || len(b.Layout.Surplus)+len(b.overScaled()) > 0 {
		d.Overlays = max(d.Overlays, old.Overlays)
	}
	return d
}

// stated lists all that the bundle states, in scope or not.
func (b *builder) stated() model.Deployment {
	d := model.Deployment{Applications: natural.Keys(b.bundle.Applications), Saas: natural.Keys(b.bundle.Saas)}
	for _, app := range b.bundle.Applications {
		d.Offers = append(d.Offers, natural.Keys(app.Offers)...)
	}
	for _, r := range b.relations {
		d.Relations = append(d.Relations, r.Key())
	}
	return d
}

func (b *builder) offerInScope(name string) bool {
	if live := b.Model.Offers[name]; live != nil {
		return b.options.Scope.Includes(live.Application)
	}
	return slices.ContainsFunc(b.apps, func(app *application) bool { return app.Offers[name] != nil })
}

func empty(d model.Deployment) bool {
	return len(d.Applications)+len(d.Offers)+len(d.Saas)+len(d.Relations) == 0
}
