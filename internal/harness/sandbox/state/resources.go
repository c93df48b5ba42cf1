package state

import (
	"fmt"
	"maps"
	"path"
	"time"

	"github.com/google/uuid"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
)

// The origins of a resource.
const (
	StoreOrigin  = "store"
	UploadOrigin = "upload"
)

// Resource is a revision of a resource from Charmhub, or an upload.
type Resource struct {
	charm.Resource
	Origin   string
	Revision int
	// Fingerprint is the SHA-384 of the content, and empty until that is known.
	Fingerprint []byte
	Size        int64

	Application string
	// BesideImage says that its charm has an image. Only Juju 4 heeds that.
	BesideImage bool
	// Username and Timestamp are those of the upload.
	Username  string
	Timestamp time.Time

	// content is what keepContent has kept of the upload.
	content []byte
}

// AddResources does what a call to add pending resources does, and returns their IDs.
// After an error the earlier ones stay.
func (s *State) AddResources(application, charmURL string, resources []Resource) ([]string, error) {
	var ids []string
	for _, r := range resources {
		if !s.Rules.LiveResources {
			ids = append(ids, s.AddPendingResource(application, r))
			continue
		}
		id, err := s.addLiveResource(application, charmURL, r)
		if err != nil {
			return nil, err
		}
		ids = append(ids, id)
	}
	return ids, nil
}

// AddPendingResource keeps a resource for a Deploy or SetCharm to name, and
// returns its ID. The application need not exist yet.
func (s *State) AddPendingResource(application string, r Resource) string {
	id := uuid.NewString()
	r.Application = application
	s.pending[id] = &r
	return id
}

// Upload is content for a resource.
type Upload struct {
	Application, Name string
	// PendingID is empty for content that the application is to have at once.
	PendingID string
	Filename  string
	// Fingerprint and Size are what the request states, and Mismatch is how its body differs.
	Fingerprint []byte
	Size        int64
	Mismatch    error
	// Content is the start of the body, up to MaxKeptFile.
	Content  []byte
	Username string
}

// UploadResource records an upload. A file must have the extension of the one that the
// charm names, even if that is none. Juju 3 does not check an image's size or fingerprint.
// Read in Juju's source.
func (s *State) UploadResource(u Upload) (Resource, error) {
	r := s.pending[u.PendingID]
	if app := s.Applications[u.Application]; app != nil && u.PendingID == "" {
		r = app.Resources[u.Name]
	}
	if r == nil || r.Application != u.Application || r.Name != u.Name {
		return Resource{}, NotFound.Errorf("resource %q not found", u.Application+"/"+u.Name)
	}
	if want := path.Ext(r.Path); r.Type == charm.FileResource && path.Ext(u.Filename) != want {
		return Resource{}, fmt.Errorf("incorrect extension on resource upload %q, expected %q", u.Filename, want)
	}
	if u.Mismatch != nil && (r.Type == charm.FileResource || s.Rules.LiveResources) {
		return Resource{}, u.Mismatch
	}
	if err := checkLiveUpload(r, u); err != nil && s.Rules.LiveResources {
		return Resource{}, err
	}
	if err := s.keepContent(r, u.Content); err != nil {
		return Resource{}, err
	}
	r.Origin, r.Revision, r.Fingerprint, r.Size = UploadOrigin, 0, u.Fingerprint, u.Size
	r.Username, r.Timestamp = u.Username, time.Now()
	return *r, nil
}

// resolvePending returns an application's resources, with pending ones in place.
// The others stay, so an upload survives a refresh. Seen on Juju. That holds for a switch
// between Charmhub and a local charm too. Read in Juju's source.
func (s *State) resolvePending(app *Application, ids map[string]string) (map[string]*Resource, error) {
	resources := map[string]*Resource{}
	maps.Copy(resources, app.Resources)
	for _, name := range sortedKeys(ids) {
		r := s.pending[ids[name]]
		if r == nil || r.Application != app.Name || r.Name != name {
			return nil, NotFound.Errorf("pending resource %q (%s) not found", app.Name+"/"+name, ids[name])
		}
		resources[name] = r
	}
	return resources, nil
}

func (s *State) dropPending(application string, ids map[string]string) {
	for _, id := range ids {
		if r := s.pending[id]; r != nil && r.Application == application {
			delete(s.pending, id)
		}
	}
}
