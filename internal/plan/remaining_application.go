package plan

import (
	"maps"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/juju/storage"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// remainingOf is Remaining for a change to an application that is alive.
func (r Receipt) remainingOf(live *model.Application) []Action {
	switch a := r.Action.(type) {
	case Deploy:
		var bindings []Setting
		for endpoint, space := range natural.All(a.Bindings) {
			bindings = append(bindings, Setting{Name: endpoint, New: sensitive.Plain(space)})
		}
		return slices.Concat(
			unless(runs(live, a.Charm.Ref), Refresh{Application: live.Name, Charm: a.Charm}),
			remainingResources(live, r.Resources),
			remainingStorage(live, a.Storage),
			remainingOptions(live, Configure{Application: live.Name, Options: a.Options}),
			unless(showsConstraints(settingsOf(live).Constraints, a.Constraints), Constrain{Application: live.Name, New: a.Constraints}),
			remainingBindings(live, bindings),
			unless(live.Scale >= a.Scale, Scale{Application: live.Name, New: a.Scale}),
		)
	case Refresh:
		moved := runs(live, a.Charm.Ref) && (a.OldBase.Empty() || a.Charm.Base.IsCompatible(live.Base))
		return slices.Concat(
			unless(moved, Refresh{Application: live.Name, Charm: a.Charm}),
			remainingResources(live, r.Resources),
			remainingStorage(live, a.Storage),
		)
	case Configure:
		if a.Restores {
			// It was checked when it was made, and a later change may have set other values.
			return nil
		}
		return remainingOptions(live, a)
	case Constrain:
		has := settingsOf(live).Constraints
		return unless(showsConstraints(has, a.New) && showsConstraints(a.New, has), a)
	case UpdateStorage:
		return remainingStorage(live, a.New)
	case Bind:
		return remainingBindings(live, slices.Concat(a.Bindings, a.Kept))
	case Expose:
		return remainingExposure(live, a)
	case Scale:
		if a.New < a.Old {
			return unless(live.Scale <= a.New, Scale{Application: live.Name, New: a.New})
		}
		return unless(live.Scale >= a.New, a)
	}
	return nil
}

// settingsOf returns empty settings if none had to be read.
func settingsOf(live *model.Application) model.Settings {
	return application{live: live}.liveSettings()
}

// runs compares the parts of a charm's URL, since versions of Juju spell it differently.
func runs(live *model.Application, sent model.CharmRef) bool {
	has := live.Charm
	if url, err := charm.ParseURL(sent.URL); err == nil {
		sent.Revision = url.Revision
	}
	inChannel := sent.Local || has.Channel == (charm.Channel{}) || sent.Channel.Means(has.Channel)
	return has.Name == sent.Name && has.Local == sent.Local && has.Revision == sent.Revision && inChannel
}

// remainingResources passes over those of which the revision was left to the controller.
func remainingResources(live *model.Application, sent []charms.Resource) []Action {
	lacking := filter.Keep(sent, func(r charms.Resource) bool {
		has, listed := settingsOf(live).Resources[r.Meta.Name]
		return (r.Uploaded || r.Revision != charms.AnyRevision) && (!listed || !r.Is(has))
	})
	return unless(len(lacking) == 0, AddResources{Application: live.Name, Resources: lacking})
}

func remainingStorage(live *model.Application, sent map[string]storage.Constraints) []Action {
	lacking := maps.Clone(sent)
	maps.DeleteFunc(lacking, func(name string, stated storage.Constraints) bool {
		has, known := settingsOf(live).Storage[name]
		return !known || has == completed(stated, has)
	})
	return unless(len(lacking) == 0, UpdateStorage{Application: live.Name, New: lacking})
}

// showsConstraints reports whether some constraints have all of those that were sent. It passes
// over what Juju may drop or add: an empty value, the architecture, and a machine's container.
func showsConstraints(has, sent constraints.Value) bool {
	sent.Arch, sent.Container = nil, nil
	lacking := filter.Without(sent.Canonical().Words(), has.Canonical().Words())
	return !slices.ContainsFunc(lacking, func(word string) bool { return !strings.HasSuffix(word, "=") })
}

func remainingOptions(live *model.Application, a Configure) []Action {
	options := settingsOf(live).Options
	a.Options = filter.Keep(a.Options, func(s Setting) bool {
		// Juju may take an empty value for one of its own settings to mean the default.
		reset := s.Type == "" && s.New.Reveal() == "" && !options[s.Name].Set
		return !reset && !sameValue(s, options[s.Name].Value)
	})
	a.Reset = filter.Keep(a.Reset, func(s Setting) bool { return options[s.Name].Set })
	return unless(len(a.Options)+len(a.Reset) == 0, a)
}

// remainingBindings passes over an endpoint that was left to the default, or that status does not list.
func remainingBindings(live *model.Application, sent []Setting) []Action {
	lacking := filter.Keep(sent, func(s Setting) bool {
		space, listed := live.Bindings[s.Name]
		return listed && s.New.Reveal() != "" && s.New.Reveal() != space
	})
	return unless(len(lacking) == 0, Bind{Application: live.Name, Bindings: lacking})
}

func remainingExposure(live *model.Application, a Expose) []Action {
	if len(a.Endpoints) == 0 {
		return unless(len(live.Exposure) == 0, a)
	}
	a.Endpoints = maps.Clone(a.Endpoints)
	maps.DeleteFunc(a.Endpoints, func(endpoint string, sent model.Exposure) bool {
		has, exposed := live.Exposure[endpoint]
		// Juju opens an endpoint that names nobody to everyone.
		return exposed && (sameExposure(has, sent) || sameExposure(sent, model.Exposure{}))
	})
	return unless(len(a.Endpoints) == 0, a)
}
