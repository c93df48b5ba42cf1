package charmhub

import (
	"fmt"
	"maps"
	"net/url"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charmhub/transport"
)

// imageDetails is the download of an image. Its form is in the Store Proxy's documentation.
// It is stored like a file, so its listed hashes are true. Assumed.
const imageDetails = `{"ImageName": %q, "Password": "registry-token-secret", "Username": "docker-registry"}`

// A resourceID names a revision of a resource.
type resourceID struct {
	charm, name string
	number      int
}

// A sizedFile is a file resource that was published with a size, and is measured only then.
type sizedFile struct {
	blob
	download transport.Download
}

// text is what a file resource holds, repeated if it has a size.
func (id resourceID) text() []byte {
	return fmt.Appendf(nil, "%s/%s-%d\n", id.charm, id.name, id.number)
}

// sizeFiles makes the revisions of a build's resources that have a size.
func (rev *revision) sizeFiles(sizes map[string]int64) (map[resourceID]sizedFile, error) {
	files := map[resourceID]sizedFile{}
	for name, size := range sizes {
		if rev.meta.Resources[name].Type != charm.FileResource {
			return nil, fmt.Errorf("%s has no file resource %q", rev.meta.Name, name)
		}
		id := resourceID{rev.meta.Name, name, rev.resources[name]}
		content := repeatedBlob(id.text(), size)
		files[id] = sizedFile{content, content.measure()}
	}
	return files, nil
}

func (e *entry) hasResource(name string, number int) bool {
	highest, ok := e.resources[name]
	return ok && 0 <= number && number <= highest
}

// resourceContent returns a revision of a resource of the given type, with its size and hashes.
func (e *entry) resourceContent(kind string, id resourceID) (blob, transport.Download) {
	content := blobOf(id.text())
	if kind == charm.ImageResource {
		image := fmt.Sprintf("registry.jujucharms.com/charm/%s/%s@sha256:%s", e.id(), id.name, digest(id.text()))
		content = blobOf(fmt.Appendf(nil, imageDetails, image))
	} else if file, ok := e.sized[id]; ok {
		return file.blob, file.download
	}
	return content, content.measure()
}

// resourcesOf gives a query by revision only the resources that it pins, since the others
// belong to a channel. Read in Juju's source. The refusal of a pin is assumed.
func (c *Catalogue) resourcesOf(e *entry, rev *revision, q query) ([]transport.ResourceRevision, *transport.APIError) {
	numbers := map[string]int{}
	if q.revision == nil {
		maps.Copy(numbers, rev.resources)
	}
	for _, pin := range q.resources {
		if _, declared := rev.resources[pin.Name]; !declared || !e.hasResource(pin.Name, pin.Revision) {
			message := fmt.Sprintf("Revision %d of resource %q was not found in the Store.", pin.Revision, pin.Name)
			return nil, apiError(transport.ErrorCodeCharmResourceNotFound, message)
		}
		numbers[pin.Name] = pin.Revision
	}
	resources := []transport.ResourceRevision{}
	for _, name := range slices.Sorted(maps.Keys(numbers)) {
		resources = append(resources, c.resource(e, rev.meta.Resources[name], numbers[name]))
	}
	return resources, nil
}

// resourceRevisions lists every revision of a resource, newest first and on one page. Assumed.
func (c *Catalogue) resourceRevisions(name, resource string) []transport.ResourceRevision {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.entries[name]
	if e == nil {
		return nil
	}
	for _, number := range slices.Backward(slices.Sorted(maps.Keys(e.revisions))) {
		rev := e.revisions[number]
		if _, ok := rev.resources[resource]; !ok {
			continue
		}
		var revisions []transport.ResourceRevision
		for n := e.resources[resource]; n >= 0; n-- {
			revisions = append(revisions, c.resource(e, rev.meta.Resources[resource], n))
		}
		return revisions
	}
	return nil
}

// resource describes a revision of one of a charm's resources.
func (c *Catalogue) resource(e *entry, meta charm.Resource, number int) transport.ResourceRevision {
	_, download := e.resourceContent(meta.Type, resourceID{e.name, meta.Name, number})
	download.URL = fmt.Sprintf("%s/download/%s/%s/%d_%s", c.url, e.name, meta.Type, number, url.PathEscape(meta.Name))
	return transport.ResourceRevision{
		Name: meta.Name, Type: meta.Type, Filename: meta.Path, Description: meta.Description,
		Revision: number, Download: download,
	}
}
