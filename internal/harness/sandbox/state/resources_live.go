package state

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
)

// This file has the way in which Juju 4 keeps resources.

// addLiveResource replaces the resource of an application that exists at once, so an upload
// has no content until that follows. Read in Juju's source. It cannot give the application a
// resource that it lacks. Seen on Juju.
func (s *State) addLiveResource(application, charmURL string, r Resource) (string, error) {
	app := s.Applications[application]
	if app == nil {
		return s.addEarlyResource(application, charmURL, r)
	}
	old := app.Resources[r.Name]
	if old == nil {
		return "", fmt.Errorf("resource %q: resource not found", r.Name)
	}
	r.Resource, r.BesideImage = old.Resource, old.BesideImage
	id := s.AddPendingResource(application, r)
	app.Resources[r.Name] = s.pending[id]
	return id, nil
}

// addEarlyResource needs the charm to be in the model already. Read in Juju's reference.
func (s *State) addEarlyResource(application, charmURL string, r Resource) (string, error) {
	errUndeclared := errors.New("charm or charm resource does not exist: charm resource not found")
	ch, err := s.Charm(charmURL)
	if err != nil {
		return "", errUndeclared
	}
	declared, ok := ch.Meta.Resources[r.Name]
	if !ok {
		return "", errUndeclared
	}
	r.Resource = declared
	for _, other := range ch.Meta.Resources {
		r.BesideImage = r.BesideImage || other.Type == charm.ImageResource
	}
	return s.AddPendingResource(application, r), nil
}

// maxImageDetails is the most that an image's upload may hold. Read in Juju's reference.
const maxImageDetails = 1 << 20

// checkLiveUpload lets an ID have one content, and only if it was added for an upload. Read
// in Juju's reference. A file whose charm has an image too may be taken for an image. That was
// seen on Juju only at times, and here it always happens.
func checkLiveUpload(r *Resource, u Upload) error {
	storing := fmt.Sprintf("storing resource %s of application %s", r.Name, r.Application)
	switch pending := u.PendingID != ""; {
	case pending && r.Origin != UploadOrigin:
		return fmt.Errorf("resource %s is not of type upload", u.PendingID)
	case pending && r.Fingerprint != nil && !bytes.Equal(r.Fingerprint, u.Fingerprint):
		return fmt.Errorf("%s: stored resource already exists", storing)
	case r.Type == charm.ImageResource && u.Size > maxImageDetails:
		return fmt.Errorf("%s: container image resource exceeds maximum size of %d bytes", storing, maxImageDetails)
	case r.Type == charm.FileResource && r.BesideImage:
		return fmt.Errorf("%s: cannot parse the details of a container image", storing)
	}
	return nil
}
