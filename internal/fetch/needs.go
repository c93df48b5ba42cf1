package fetch

import (
	"context"
	"maps"
	"net/url"
	"path"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/hub"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// download is one file from Charmhub, and its name in the folder.
type download struct {
	name string
	file hub.File
	// isImage marks the details of an image, which hold the login that pulls it.
	isImage bool
}

// need is what one application takes from Charmhub.
type need struct {
	archive   download
	resources map[string]download
	// asked has the revision of each of those, and the source of each that is the operator's own.
	asked map[string]bundle.Resource
}

// needs has an entry for each application whose charm is from Charmhub.
type needs map[string]need

// downloads returns each file once, in the order of their names.
func (n needs) downloads() []download {
	byName := map[string]download{}
	for _, need := range n {
		byName[need.archive.name] = need.archive
		for _, d := range need.resources {
			byName[d.name] = d
		}
	}
	var all []download
	for _, d := range natural.All(byName) {
		all = append(all, d)
	}
	return all
}

func listNeeds(ctx context.Context, store *hub.Store, req Request) (needs, diag.List) {
	names := slices.DeleteFunc(natural.Keys(req.Charms), func(name string) bool { return req.Charms[name].Local })
	found, problems := make([]need, len(names)), make([]diag.List, len(names))
	var group errgroup.Group
	group.SetLimit(req.Parallel)
	for i, name := range names {
		group.Go(func() error {
			found[i], problems[i] = needOf(ctx, store, req.Bundle, req.Bundle.Applications[name], req.Charms[name])
			return nil
		})
	}
	_ = group.Wait() // Each has reported its own problems.
	all := needs{}
	for i, name := range names {
		all[name] = found[i]
	}
	return all, slices.Concat(problems...)
}

func needOf(ctx context.Context, store *hub.Store, b *bundle.Bundle, app *bundle.Application, choice *charms.Choice) (need, diag.List) {
	var problems diag.List
	revisions, asked := map[string]int{}, map[string]bundle.Resource{}
	maps.Copy(revisions, choice.StoreResources)
	for name := range natural.All(choice.DeclaredResources) {
		stated, isStated := choice.Resources[name]
		_, fromStore := revisions[name]
		switch own := ownSource(b, app, name); {
		case isStated && !stated.Uploaded:
			revisions[name] = stated.Revision
		case own != "":
			// It is the operator's own, even if the file is only at the site.
			delete(revisions, name)
			asked[name] = bundle.Resource{Source: own}
		case !fromStore:
			problems.Warn(app.Charm.At, diag.ResourceNotInChannel{Application: app.Name, Resource: name, Channel: choice.Channel})
		}
	}
	files, err := store.ResourceFiles(ctx, choice.CharmRef, revisions)
	if err != nil {
		problems.Error(app.Charm.At, diag.CharmUnavailable{Application: app.Name, Cause: err.Error()})
	}
	n := need{
		archive:   download{name: path.Join("charms", charms.ArchiveName(choice.Name, choice.Revision)), file: store.Archive(choice.CharmRef)},
		resources: map[string]download{},
		asked:     asked,
	}
	for name, file := range files {
		meta := choice.DeclaredResources[name]
		asked[name] = bundle.Resource{Revision: revisions[name]}
		n.resources[name] = download{name: resourceName(choice.Name, meta, revisions[name]), file: file, isImage: meta.Type == charm.TypeContainerImage}
	}
	return n, problems
}

// ownSource returns the file or image that the bundle names for a resource, if it names one.
func ownSource(b *bundle.Bundle, app *bundle.Application, resource string) string {
	for _, skipped := range b.Skipped {
		if skipped.Application == app.Name && skipped.Resource == resource {
			return skipped.Source
		}
	}
	return app.Resources[resource].Source
}

// resourceName ends in the file name that the charm declares, since Juju refuses an
// upload with another extension. A charm's author may have put anything in either name.
func resourceName(charmName string, meta charm.ResourceMeta, revision int) string {
	file := path.Base(meta.Path)
	switch {
	case meta.Type == charm.TypeContainerImage:
		file = "image.json"
	case file == "." || file == ".." || file == "/":
		file = "resource" + path.Ext(meta.Path)
	}
	return path.Join("resources", charmName, charms.ResourceDir(url.PathEscape(meta.Name), revision), file)
}
