package fetch

import (
	"cmp"
	"maps"
	"strings"

	"github.com/distribution/reference"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// index is what a fetch writes about the folder's contents.
type index struct {
	overlay *bundle.Bundle
	// fetchedFor holds what each application of the overlay was fetched for.
	fetchedFor map[string]*bundle.Application
	// images holds the lines of images.txt, by image.
	images map[string]string
}

// indexer builds an index.
type indexer struct {
	index
	folder   *Folder
	registry string
	problems diag.List
	// leftOut names the applications that use files outside the folder.
	leftOut []string
}

func (f *Folder) index(req Request, needs needs) (index, diag.List) {
	x := &indexer{folder: f, registry: req.Registry}
	x.overlay, x.images = &bundle.Bundle{Applications: map[string]*bundle.Application{}}, map[string]string{}
	x.fetchedFor = map[string]*bundle.Application{}
	if !req.Base.Empty() && req.Bundle.DefaultBase.At.File == bundle.BaseFlag {
		x.overlay.DefaultBase = req.Bundle.DefaultBase
	}
	for _, name := range req.Applications {
		app := req.Bundle.Applications[name]
		entry := &bundle.Application{Name: name, Resources: map[string]bundle.Resource{}}
		x.addCharm(entry, app, needs[name])
		for resource, d := range natural.All(needs[name].resources) {
			entry.Resources[resource] = bundle.Resource{Source: x.sourceOf(d)}
		}
		if choice := req.Charms[name]; choice != nil {
			x.addOwnResources(entry, choice.Resources)
		}
		if req.givesBase(app) {
			entry.Base = bundle.Stated(req.Base, diag.Pos{})
		}
		if entry.Charm.Path != "" || entry.Base.Or(x.overlay.DefaultBase).Stated || len(entry.Resources) > 0 {
			x.overlay.Applications[name], x.fetchedFor[name] = entry, req.fetchedFor(entry, needs[name])
		}
	}
	if len(x.leftOut) > 0 {
		x.problems.Note(diag.Pos{}, diag.LocalFilesNotFetched{Applications: natural.Sorted(x.leftOut)})
	}
	return x.index, x.problems
}

// fetchedFor returns what an entry of the overlay stands for. A deploy compares the bundle with it.
func (req Request) fetchedFor(entry *bundle.Application, n need) *bundle.Application {
	app := req.Bundle.Applications[entry.Name]
	asked := &bundle.Application{
		Charm:       app.Charm.Portable(),
		Base:        entry.Base.Or(app.Base).Or(req.Bundle.DefaultBase),
		Constraints: entry.Constraints,
		Resources:   map[string]bundle.Resource{},
	}
	for name := range entry.Resources {
		asked.Resources[name] = bundle.Resource{Source: app.Resources[name].Source}
	}
	if app.Charm.Name != "" {
		resolved := req.Charms[app.Name].Channel
		asked.Channel = app.Channel.Or(bundle.Stated(resolved, diag.Pos{}))
		asked.Channel.Value.Track = cmp.Or(asked.Channel.Value.Track, resolved.Track)
		maps.Copy(asked.Resources, n.asked)
	}
	return asked
}

// givesBase reports whether an application has the operator's base, in place of a retired one
// or of none. The overlay then states it.
func (req Request) givesBase(app *bundle.Application) bool {
	if req.Base.Empty() {
		return false
	}
	if app.Base.Or(req.Bundle.DefaultBase).Stated {
		return app.Base.At.File == bundle.BaseFlag
	}
	choice := req.Charms[app.Name]
	return choice != nil && choice.Base.IsCompatible(req.Base)
}

func (x *indexer) addCharm(entry, app *bundle.Application, n need) {
	name := n.archive.name
	if name == "" {
		var inside bool
		if name, inside = x.folder.nameOf(app.Charm.Path); !inside {
			x.leftOut = append(x.leftOut, app.Name)
			return
		}
	}
	entry.Charm.Path = "./" + name
	// What the charm's URL said would go with it.
	if app.Charm.StatesBase {
		entry.Base = app.Base
	}
	if app.Charm.StatesArch {
		entry.Constraints = app.Constraints
	}
}

// sourceOf returns what the overlay says of a resource from Charmhub.
func (x *indexer) sourceOf(d download) string {
	if !d.isImage {
		return "./" + d.name
	}
	image, err := x.folder.readImageDetails(d.name)
	x.problems = append(x.problems, x.folder.failure(d.name, err)...)
	return cmp.Or(x.addImage(image, d.name), "./"+d.name)
}

// addOwnResources deals with the files and images that the bundle names.
func (x *indexer) addOwnResources(entry *bundle.Application, resources map[string]charms.Resource) {
	for name, r := range natural.All(resources) {
		switch {
		case !r.Uploaded:
		case r.Meta.Type == charm.TypeFile:
			x.leftOut = append(x.leftOut, entry.Name)
		default:
			if moved := x.addImage(r.Image, ""); moved != "" {
				entry.Resources[name] = bundle.Resource{Source: moved}
			}
		}
	}
}

// addImage lists an image, with the file that has its login if there is one. It
// returns the image's name in the registry, or "" if it is not to move.
func (x *indexer) addImage(image, details string) (moved string) {
	named, err := reference.ParseNormalizedNamed(image)
	if err != nil || (x.registry != "" && strings.HasPrefix(image, x.registry+"/")) {
		// The first has been reported, and the second is there already.
		return ""
	}
	image = named.String()
	line := image
	if x.registry != "" {
		moved = movedTo(x.registry, named)
		line = strings.TrimSpace(image + " " + moved + " " + details)
	}
	x.images[image] = max(x.images[image], line)
	return moved
}

// movedTo returns an image's name in a registry. One with a digest keeps its path, as is usual for
// Charmhub's. Any other gets its old host in front, since two hosts may have the same path and tag.
func movedTo(registry string, image reference.Named) string {
	host := reference.Domain(image)
	if _, hasDigest := image.(reference.Digested); !hasDigest {
		registry += "/" + strings.ToLower(strings.ReplaceAll(host, ":", "-"))
	}
	return registry + strings.TrimPrefix(image.String(), host)
}

// IsRegistry reports whether text is HOST[:PORT][/PATH], and would not be taken for a name on Docker Hub.
func IsRegistry(text string) bool {
	_, err := reference.ParseNamed(text + "/charm/image")
	return err == nil
}
