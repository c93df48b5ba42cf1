package export

import (
	"cmp"
	"maps"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/arch"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/juju/names"
	"github.com/juju-bundler/juju-bundler/internal/juju/storage"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// application returns all of an application but its placements and its offers.
func application(s *model.Snapshot, live *model.Application, defaultBase base.Base, values *valueWriter) (*bundle.Application, diag.List) {
	wasSecret := s.Record.Sensitive[live.Name]
	app := &bundle.Application{
		Name:        live.Name,
		Base:        baseUnlessDefault(live.Base, defaultBase),
		Options:     values.options(live, wasSecret.Options),
		Constraints: constraintsUnlessEmpty(statedConstraints(s, live)),
		Annotations: values.annotations(live.Name, live.Settings.Annotations, wasSecret.Annotations),
		Bindings:    bindings(s, live),
		Resources:   storeResources(live),
		Offers:      map[string]*bundle.Offer{},
	}
	if s.Kubernetes {
		app.Units = stated(live.Scale)
	}
	if live.Settings.Options[trustOption].Value == "true" {
		app.Trust = stated(true)
	}
	setExposure(app, live.Exposure)
	return app, slices.Concat(setCharm(app, live.Charm), values.setUploads(app, live), setStorage(app, s, live))
}

func baseUnlessDefault(own, defaultBase base.Base) bundle.Field[base.Base] {
	return bundle.Field[base.Base]{Value: own, Stated: own != defaultBase}
}

func constraintsUnlessEmpty(c constraints.Value) bundle.Field[constraints.Value] {
	return bundle.Field[constraints.Value]{Value: c, Stated: !c.IsEmpty()}
}

// statedConstraints leaves out the usual architecture, which Juju adds to every
// application. A bundle that states it passes it on to each container, so it stays
// if the containers show that.
func statedConstraints(s *model.Snapshot, live *model.Application) constraints.Value {
	own := live.Settings.Constraints
	isUsual := own.HasArch() && *own.Arch == arch.DefaultArchitecture && s.DefaultArch() == arch.DefaultArchitecture
	if isUsual && !inEveryContainer(s, live, func(c constraints.Value) bool { return c.HasArch() }) {
		own.Arch = nil
	}
	return own
}

// inEveryContainer reports whether an application has units in containers, and the
// constraints of all those pass a test.
func inEveryContainer(s *model.Snapshot, live *model.Application, passes func(constraints.Value) bool) bool {
	found := false
	for _, u := range live.Units {
		if container := s.Machines[u.Machine]; container != nil && isPlacedPrincipal(u) && model.ContainerOf(u.Machine) != "" {
			if !passes(container.Constraints) {
				return false
			}
			found = true
		}
	}
	return found
}

func setCharm(app *bundle.Application, live model.CharmRef) diag.List {
	var problems diag.List
	switch {
	case live.Local:
		app.Charm.Uploaded = live.URL
		problems.Warn(diag.Pos{}, diag.LocalCharmExported{Application: app.Name, URL: live.URL})
	case live.Name == "":
		app.Charm.Name = live.URL
		problems.Warn(diag.Pos{}, diag.CharmStoreCharmExported{Application: app.Name, URL: live.URL})
	default:
		app.Charm.Name = live.Name
		app.Channel = channelOf(live)
		app.Revision = stated(live.Revision)
	}
	return problems
}

// channelOf never returns an empty channel, since a pinned revision needs one.
func channelOf(ch model.CharmRef) bundle.Field[charm.Channel] {
	return stated(cmp.Or(ch.Channel, charm.Channel{Risk: charm.Stable}))
}

func storeResources(live *model.Application) map[string]bundle.Resource {
	resources := map[string]bundle.Resource{}
	if live.Charm.Local {
		return resources
	}
	for name, revision := range live.Settings.StoreRevisions() {
		resources[name] = bundle.Resource{Revision: revision}
	}
	return resources
}

// setStorage leaves out the directives for no instances, which Juju keeps for
// every optional store. A bundle cannot say that: it would mean one.
func setStorage(app *bundle.Application, s *model.Snapshot, live *model.Application) diag.List {
	app.Storage = map[string]bundle.Field[storage.Directive]{}
	for name, directive := range live.Settings.Storage {
		if directive.Count > 0 {
			app.Storage[name] = stated(storage.Directive{Constraints: directive})
		}
	}
	var problems diag.List
	isOwn := func(instance model.Storage) bool { return model.ApplicationOf(instance.Unit) == app.Name }
	if live.Settings.Storage == nil && slices.ContainsFunc(s.Storage, isOwn) {
		problems.Warn(diag.Pos{}, diag.StorageNotExported{Application: app.Name})
	}
	return problems
}

// bindings returns those that differ from what an endpoint would get anyway. The
// default binding also stays if it gave the containers an interface in its space.
func bindings(s *model.Snapshot, live *model.Application) map[string]bundle.Field[string] {
	fallback := live.Bindings[""]
	differing := map[string]bundle.Field[string]{}
	for endpoint, space := range live.Bindings {
		if space != fallback {
			differing[endpoint] = stated(space)
		}
	}
	hasInterface := func(c constraints.Value) bool { return slices.Contains(c.IncludeSpaces(), fallback) }
	if fallback != "" && (fallback != cmp.Or(s.DefaultSpace, names.DefaultSpace) || inEveryContainer(s, live, hasInterface)) {
		differing[""] = stated(fallback)
	}
	return differing
}

func setExposure(app *bundle.Application, live map[string]model.Exposure) {
	everywhere := map[string]model.Exposure{"": model.Everywhere()}
	if maps.EqualFunc(live, everywhere, func(a, b model.Exposure) bool { return a.String() == b.String() }) {
		app.Expose = stated(true)
		return
	}
	app.ExposedEndpoints = map[string]bundle.Exposure{}
	for endpoint, exposure := range live {
		app.ExposedEndpoints[endpoint] = bundle.Exposure{Spaces: exposure.Spaces, CIDRs: exposure.CIDRs}
	}
}
