package plan

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/placement"
)

// Input is everything that a deploy's plan depends on.
type Input struct {
	Bundle  *bundle.Bundle
	Model   *model.Snapshot
	Layout  *placement.Layout
	Charms  charms.Set
	Options Options
}

// builder holds the working state of Build and Removal.
type builder struct {
	*Plan
	bundle  *bundle.Bundle
	charms  charms.Set
	options Options

	// apps are the applications in scope, in order.
	apps     []*application
	appNamed map[string]*application
	// relations are the bundle's, with their endpoints inferred.
	relations     []model.Relation
	liveRelations map[string]bool
	// kept is what the bundle has dropped and this run may not remove.
	kept model.Deployment
	// forceRemoval is Juju's --force for removals, which a deploy's --force is not.
	forceRemoval bool
	// start is what everything that changes the model waits for. It may be nil.
	start *Change
	// consumed and uploads hold the changes that add each saas and local charm.
	consumed map[string]*Change
	uploads  map[*charms.Files]*Change
}

// application is one application's part of the working state.
type application struct {
	*bundle.Application
	// live is nil for an application that the plan adds.
	live *model.Application
	// choice is nil if its charm had an error.
	choice *charms.Choice
	// settings holds its options, spelt as the controller takes them.
	settings []Setting
	// placed says that a new unit is told where to go, and contained that one goes
	// in a container.
	placed, contained bool

	// inputs are the uploads that its Deploy or Refresh takes up.
	inputs    []*Change
	resources []charms.Resource
	// installed is the change after which it runs the chosen charm, if one is needed.
	installed *Change
	// tuned are the changes that its new units and relations should see.
	tuned []*Change
	// lastUnits is the latest change that adds units to it.
	lastUnits *Change
}

// metadata returns what the application's charm declares, or nil if unknown.
func (a *application) metadata() *charms.Metadata {
	if a.choice == nil {
		return nil
	}
	return a.choice.Metadata
}

func newBuilder(in Input) *builder {
	b := &builder{
		Plan:   &Plan{Model: in.Model, Layout: in.Layout},
		bundle: in.Bundle, charms: in.Charms, options: in.Options,
		appNamed: map[string]*application{}, liveRelations: map[string]bool{},
		consumed: map[string]*Change{}, uploads: map[*charms.Files]*Change{},
	}
	for name, app := range natural.All(in.Bundle.Applications) {
		if in.Options.Scope.Includes(name) {
			b.appNamed[name] = &application{Application: app, live: in.Model.Applications[name], choice: in.Charms[name]}
			b.apps = append(b.apps, b.appNamed[name])
		}
	}
	return b
}

// Build plans a deploy.
func Build(in Input) *Plan {
	b := newBuilder(in)
	b.check()
	b.resolveRelations()
	dropped := b.findDropped()

	b.start = b.openRecord(dropped)
	b.prepare()
	for _, app := range b.apps {
		b.planApplication(app)
	}
	b.planSaas()
	units := b.planUnits()
	b.planRelations(units)
	b.planOffers()
	b.reportUnits()
	b.closeRecord(units, b.planPrune(dropped))
	b.findDying()
	return b.Plan
}

// then adds a change that alters the model, after the given ones.
func (b *builder) then(action Action, after ...*Change) *Change {
	if !slices.ContainsFunc(after, func(c *Change) bool { return c != nil && (b.start == nil || c.ID >= b.start.ID) }) {
		after = append(slices.Clip(after), b.start)
	}
	return b.add(action, after...)
}

func (b *builder) applicationNames() []string {
	return natural.Keys(b.appNamed)
}

// findDying lists what is on its way out. Its name or its place is not free
// until it has gone.
func (b *builder) findDying() {
	for _, app := range b.apps {
		if app.live != nil && app.live.Dying {
			b.Dying = append(b.Dying, app.Name)
		}
	}
	for name := range natural.All(b.bundle.Saas) {
		if live := b.Model.Saas[name]; live != nil && live.Dying {
			b.Dying = append(b.Dying, name)
		}
	}
	growing := map[string]bool{}
	for _, u := range b.Layout.Units {
		growing[u.Application] = true
	}
	for _, u := range b.Layout.Dying {
		// A dying unit that needs no replacement holds nothing up.
		if growing[u.Application()] {
			b.Dying = append(b.Dying, u.Name)
		}
	}
	if len(b.Dying) > 0 && b.options.Preview {
		b.Problems.Notef(diag.Pos{}, "a deploy would first wait for %s to go, and then plan again", diag.Join(b.Dying))
	}
}
