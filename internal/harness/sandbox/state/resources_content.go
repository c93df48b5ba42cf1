package state

import (
	"encoding/json"
	"errors"
	"fmt"

	"gopkg.in/yaml.v2"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
)

// This file has what is kept of an upload, and what a download gives back.

// MaxKeptFile is the size of the largest file whose content the sandbox keeps.
const MaxKeptFile = 4 << 20

// imageDetails is all that Juju keeps of an image. Read in Juju's source.
type imageDetails struct {
	Path     string `json:"ImageName" yaml:"registrypath"`
	Username string `json:"username"  yaml:"username"`
	Password string `json:"password"  yaml:"password"`
}

// rewriteImage turns an image's upload into its download. JSON is tried first, so
// JSON with the keys of the YAML names no image. Read in Juju's source.
func rewriteImage(upload []byte) ([]byte, error) {
	var details imageDetails
	if json.Unmarshal(upload, &details) != nil {
		if err := yaml.Unmarshal(upload, &details); err != nil {
			return nil, fmt.Errorf("docker resource is neither valid json or yaml: %w", err)
		}
	}
	return json.Marshal(details)
}

// keepContent stores an upload's content. Juju 3 has one place for an image's, which even
// a pending upload overwrites. Read in Juju's source.
func (s *State) keepContent(r *Resource, upload []byte) error {
	if r.Type != charm.ImageResource {
		r.content = upload
		return nil
	}
	if s.Rules.LiveResources {
		return keepLiveImage(r, upload)
	}
	content, err := rewriteImage(upload)
	if err == nil {
		s.images[r.id()] = content
	}
	return err
}

func keepLiveImage(r *Resource, upload []byte) (err error) {
	defer annotate(&err, "storing resource %s of application %s: putting resource %[1]q in store", r.Name, r.Application)
	if len(upload) == 0 {
		return errors.New("reading container image resource: zero bytes read")
	}
	content, err := rewriteImage(upload)
	if err != nil {
		return fmt.Errorf("unmarshalling container image metadata: %w", err)
	}
	r.content = content
	return nil
}

func (r *Resource) id() string { return r.Application + "/" + r.Name }

// DownloadResource returns the content of an application's resource. One from Charmhub has
// none until a unit fetches it, which none here does. Read in Juju's source.
func (s *State) DownloadResource(application, name string) ([]byte, error) {
	r, err := s.findResource(application, name)
	switch {
	case err != nil:
		return nil, err
	case r.Timestamp.IsZero():
		return nil, s.Rules.Wording(
			NotFound.Errorf("resource %q not found", name),
			NotFound.Errorf("resource %s of application %s has no blob downloaded on controller not found", name, application))
	case r.Type == charm.ImageResource && !s.Rules.LiveResources:
		return s.downloadImage(r)
	case r.Type == charm.FileResource && r.Size > MaxKeptFile:
		return nil, fmt.Errorf("cannot serve resource %q of %d bytes: the sandbox does not keep files of over %d MiB", r.id(), r.Size, MaxKeptFile>>20)
	}
	return r.content, nil
}

// findResource has the refusals that were read in Juju's source.
func (s *State) findResource(application, name string) (*Resource, error) {
	app, err := s.Application(application)
	if err != nil {
		return nil, s.Rules.Wording(err, NotFound.Errorf("application %s not found", application))
	}
	if r := app.Resources[name]; r != nil {
		return r, nil
	}
	err = NotFound.Errorf("while getting resource info: resource#%s/%s not found", application, name)
	if app.Life != Alive {
		err = NotFound.Errorf("application %q dying or dead", application)
	}
	return nil, s.Rules.Wording(err, NotFound.Errorf("resource %s of application %s not found", name, application))
}

// downloadImage is Juju 3's, which records the size of what it serves and leaves the
// fingerprint. Only a living application takes that write. Read in Juju's source.
func (s *State) downloadImage(r *Resource) ([]byte, error) {
	if s.Applications[r.Application].Life != Alive {
		return nil, errors.New("failed to update resource details with docker detail size: setting the resource failed")
	}
	content := s.images[r.id()]
	r.Size = int64(len(content))
	return content, nil
}
