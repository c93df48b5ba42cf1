package plan

import (
	"slices"
	"strconv"

	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// resourceWork registers an application's resources.
type resourceWork struct {
	action AddResources
	// stated marks a set with a resource that the bundle names. Only the
	// controller can tell whether that is acceptable.
	stated bool
	// takesEffect marks resources that a live application takes up as soon as the
	// controller is told of them. It always does that with a new image.
	takesEffect bool
}

// planUpload returns nil unless the application needs a local charm that the model lacks.
func planUpload(options Options, app application) *Upload {
	files := app.choice.Files
	if files == nil || app.choice.URL != "" {
		return nil
	}
	return &Upload{Name: app.choice.Name, Path: files.Path, Digest: files.Digest, Original: app.choice.Original, Force: options.Force}
}

// planResources returns nil if the application has every resource that it needs.
func planResources(can model.Capabilities, app application) *resourceWork {
	needed := neededResources(app)
	if len(needed) == 0 {
		return nil
	}
	isImage := func(r charms.Resource) bool { return r.Uploaded && r.Meta.Type == charm.TypeContainerImage }
	return &resourceWork{
		action:      AddResources{Application: app.name, Charm: charmOf(app.choice), Resources: needed},
		stated:      len(app.choice.Resources) > 0,
		takesEffect: app.live != nil && (can.NoPendingResources || slices.ContainsFunc(needed, isImage)),
	}
}

// neededResources returns the resources to register: those stated and not yet
// in use, those to take from the store, and with a new charm those that it lacks.
func neededResources(app application) []charms.Resource {
	if app.choice == nil || app.settingsUnknown() {
		return nil
	}
	newCharm := app.live == nil || app.choice.Refresh
	var needed []charms.Resource
	for name, meta := range natural.All(app.choice.DeclaredResources) {
		live, present := app.liveSettings().Resources[name]
		stated, isStated := app.choice.Resources[name]
		revision, fromStore := app.choice.StoreResources[name]
		switch {
		case isStated && (!present || !stated.Is(live)):
			needed = append(needed, stated)
		case fromStore:
			needed = append(needed, charms.Resource{Meta: meta, Resource: model.Resource{Revision: revision}})
		case !isStated && !present && newCharm:
			// Juju wants an entry for every resource, even one that nothing supplies yet.
			needed = append(needed, charms.Resource{Meta: meta, Resource: model.Resource{Revision: charms.AnyRevision}})
		}
	}
	return needed
}

// planRefresh moves a live application to its chosen charm and resources. It
// returns nil if the application has them already.
func planRefresh(in Input, app application, resources *resourceWork) Action {
	if !app.choice.Refresh && resources == nil {
		return nil
	}
	refresh := Refresh{Application: app.name, Old: app.live.Charm, Charm: charmOf(app.choice), Force: in.Options.Force}
	if !app.choice.Base.IsCompatible(app.live.Base) {
		refresh.OldBase = app.live.Base
	}
	if resources != nil {
		for _, r := range resources.action.Resources {
			live, had := app.live.Settings.Resources[r.Meta.Name]
			if !had || live != r.Resource {
				refresh.Resources = append(refresh.Resources, ResourceChange{Had: had, Old: live, New: r})
			}
		}
	}
	refresh.OldStorage, refresh.Storage = storageWithRefresh(in.Model, app)
	return refresh
}

// reportKeptCharm says what a live application is not being moved to.
func reportKeptCharm(app application) findings {
	var found findings
	live, at := app.live.Charm, app.spec.Charm.At
	if passed := app.choice.Passed; passed != nil {
		found.leave(differing(OtherRevision, app.object(), AspectRevision, strconv.Itoa(live.Revision), strconv.Itoa(passed.Revision)))
		if passed.Revision > live.Revision {
			found.problems.Warn(at, diag.NewerRevisionNotTaken{Application: app.name, Channel: passed.Channel.String(), Live: live.Revision, Newer: passed.Revision})
		}
	}
	for name, passed := range natural.All(app.choice.PassedResources) {
		revision := app.live.Settings.Resources[name].Revision
		d := differing(OtherRevision, app.object(), AspectResource, strconv.Itoa(revision), strconv.Itoa(passed))
		d.Name = name
		found.leave(d)
		if passed > revision {
			found.problems.Warn(at, diag.NewerRevisionNotTaken{Application: app.name, Resource: name, Channel: live.Channel.String(), Live: revision, Newer: passed})
		}
	}
	if app.choice.Unverified {
		found.leave(differing(OtherRevision, app.object(), AspectLocalCharm, live.URL, app.spec.Charm.Path))
		found.problems.Warn(at, diag.UnverifiedLocalCharm{Application: app.name, URL: live.URL}).Unchecked = diag.Revisions
	}
	return found
}
