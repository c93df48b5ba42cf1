package plan

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// wanted is what the bundle asks for, read in the terms of its charms.
type wanted struct {
	// settings are those to give the model itself, whatever the scope, and ownSettings those that the bundle states.
	settings, ownSettings []statedSetting
	// applications are those in scope, in order.
	applications []application
	// relations are all the bundle's, in order, with their endpoints inferred.
	relations []statedRelation
	// unread are those of the applications whose charms could not be read.
	unread []UnreadCharm
}

// application is one application of the bundle, beside what is known of it.
type application struct {
	name string
	spec *bundle.Application
	// live is nil for an application that the plan adds.
	live *model.Application
	// choice is nil if its charm had an error.
	choice *charms.Choice
	// options holds what the bundle sets, spelt as the controller takes it.
	options []Setting
	// defaults names the options that the bundle resets.
	defaults []string
}

func readWanted(in Input) (wanted, diag.List) {
	var want wanted
	var problems diag.List
	want.settings, problems = readSettings(in.Model, in.settings())
	want.ownSettings, _ = readSettings(in.Model, in.Bundle.Model)
	for _, name := range in.applicationsInScope() {
		app := in.application(name)
		var found diag.List
		app.options, app.defaults, found = readOptions(in, app)
		problems = append(problems, found...)
		want.applications = append(want.applications, app)
		if app.choice != nil && app.metadata() == nil {
			want.unread = append(want.unread, UnreadCharm{Application: name, Overrides: possibleOverrides(in, app)})
		}
	}
	relations, found := resolveRelations(in)
	want.relations = relations
	return want, append(problems, found...)
}

// application has no options yet. Of one that is out of scope, nothing is stated.
func (in Input) application(name string) application {
	spec := in.Bundle.Applications[name]
	if !in.inScope(name) {
		spec = &bundle.Application{Name: name}
	}
	return application{name: name, spec: spec, live: in.Model.Applications[name], choice: in.charm(name)}
}

func (a application) object() object.Object {
	return object.Application(a.name)
}

// metadata returns what the application's charm declares, or nil if unknown.
func (a application) metadata() *charms.Metadata {
	if a.choice == nil {
		return nil
	}
	return a.choice.Metadata
}

// lacksPods and hasSurplusPods compare a live application's scale with the bundle's.
// They mean something only on Kubernetes.
func (a application) lacksPods() bool {
	return a.live != nil && a.spec.Units.Value > a.live.Scale
}

func (a application) hasSurplusPods() bool {
	return a.live != nil && a.spec.Units.Stated && a.spec.Units.Value < a.live.Scale
}

// settingsUnknown reports whether the application is live and its settings could
// not be read, as from saved status.
func (a application) settingsUnknown() bool {
	return a.live != nil && a.live.Settings == nil
}

// liveSettings returns empty settings if there are none or they are unknown.
func (a application) liveSettings() model.Settings {
	if a.live == nil || a.live.Settings == nil {
		return model.Settings{}
	}
	return *a.live.Settings
}

// statedObjects lists all that the bundle states, in scope or not.
func statedObjects(b *bundle.Bundle, relations []statedRelation) []object.Object {
	objects := slices.Concat(
		object.Named(object.KindApplication, natural.Keys(b.Applications)),
		object.Named(object.KindSaas, natural.Keys(b.Saas)),
		object.Named(object.KindSecret, natural.Keys(b.Secrets)),
	)
	for _, app := range b.Applications {
		objects = append(objects, object.Named(object.KindOffer, natural.Keys(app.Offers))...)
	}
	for _, r := range relations {
		objects = append(objects, r.relation.ID().Object())
	}
	return object.Sorted(objects)
}
