package plan

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/juju/charm/v12/resource"
	"github.com/juju/juju/storage"

	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// prepare plans the uploads and resources that applications take up. Only the
// controller can judge those that the bundle names, so nothing else starts until
// it has accepted them all.
func (b *builder) prepare() {
	judged := []*Change{b.start}
	var late []*application
	for _, app := range b.apps {
		if app.choice == nil {
			continue
		}
		var upload *Change
		if files := app.choice.Files; files != nil && app.choice.URL == "" {
			if b.uploads[files] == nil {
				b.uploads[files] = b.then(Upload{Files: files, Force: b.options.Force})
				judged = append(judged, b.uploads[files])
			}
			upload = b.uploads[files]
		}
		app.inputs, app.resources = []*Change{upload}, app.neededResources()
		switch {
		case len(app.resources) == 0:
		case app.live != nil && slices.ContainsFunc(app.resources, isImage):
			// The controller serves a new image as soon as it is told of it.
			late = append(late, app)
		case len(app.choice.Resources) > 0:
			judged = append(judged, b.addResources(app))
		default:
			b.addResources(app)
		}
	}
	if len(judged) > 1 {
		b.start = b.add(Gate{"the controller has accepted every upload and resource"}, judged...)
	}
	for _, app := range late {
		b.addResources(app)
	}
}

func isImage(r charms.Resource) bool {
	return r.Uploaded && r.Meta.Type == resource.TypeContainerImage
}

func (b *builder) addResources(app *application) *Change {
	add := b.then(AddResources{App{app.Name}, app.choice.Charm, app.resources}, app.inputs...)
	app.inputs = append(app.inputs, add)
	return add
}

// neededResources returns the resources to register: those stated and not yet
// in use, and with a new charm the store's own for the rest, unless uploaded.
func (a *application) neededResources() []charms.Resource {
	if a.metadata() == nil || (a.live != nil && a.live.Settings == nil) {
		return nil
	}
	var needed []charms.Resource
	for name, meta := range natural.All(a.metadata().Meta.Resources) {
		var live model.Resource
		var present bool
		if a.live != nil {
			live, present = a.live.Settings.Resources[name]
		}
		stated, isStated := a.choice.Resources[name]
		switch {
		case isStated && (!present || live != stated.Resource):
			needed = append(needed, stated)
		case !isStated && (a.live == nil || a.choice.Refresh) && (!present || (!live.Uploaded && !a.choice.Local)):
			needed = append(needed, charms.Resource{Meta: meta, Resource: model.Resource{Revision: charms.AnyRevision}})
		}
	}
	return needed
}

// planRefresh moves a live application to its chosen charm and resources, or
// says what it is kept from.
func (b *builder) planRefresh(app *application) {
	choice, live := app.choice, app.live.Charm
	if passed := choice.Passed; passed != nil {
		b.leave(OtherRevision, app.Name, Setting{Name: "revision", Old: strconv.Itoa(live.Revision), New: strconv.Itoa(passed.Revision)})
		if passed.Revision > live.Revision {
			b.Problems.Warnf(app.Charm.At, "%s stays on revision %d, though %s has %d", app.Name, live.Revision, passed.Channel, passed.Revision).
				Hintf("--refresh takes it")
		}
	}
	if choice.Unverified {
		b.leave(OtherRevision, app.Name, Setting{Name: "local charm", Old: live.URL, New: app.Charm.Path})
		b.Problems.Warnf(app.Charm.At, "%s: there is no telling whether %s was made from these files", app.Name, live.URL).
			Hintf("--refresh uploads them once, and from then on changes are noticed")
	}
	if !choice.Refresh && len(app.resources) == 0 {
		return
	}
	refresh := Refresh{App: App{app.Name}, Old: live, Charm: choice.Charm, Force: b.options.Force}
	for _, r := range app.resources {
		if _, stated := choice.Resources[r.Meta.Name]; stated {
			refresh.Resources = append(refresh.Resources, app.resourceSetting(r))
		}
	}
	if choice.Running != nil {
		refresh.Storage = map[string]storage.Constraints{}
		for name, directive := range app.Storage {
			if _, has := choice.Running.Meta.Storage[name]; !has {
				refresh.Storage[name] = directive.Value
			}
		}
	}
	app.installed = b.then(refresh, slices.Concat(app.inputs, []*Change{b.start})...)
}

func (a *application) resourceSetting(r charms.Resource) Setting {
	setting := Setting{Name: r.Meta.Name, New: r.Source}
	if !r.Uploaded {
		setting.New = fmt.Sprintf("revision %d", r.Revision)
	}
	if live, present := a.live.Settings.Resources[r.Meta.Name]; present && live.Uploaded {
		setting.Old = "an earlier upload"
	} else if present {
		setting.Old = fmt.Sprintf("revision %d", live.Revision)
	}
	return setting
}
