package charms

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// maxImageDetails bounds a file that only names an image and its credentials.
const maxImageDetails = 1 << 20

// Resource is a resource to give to an application.
type Resource struct {
	Meta charm.ResourceMeta
	// Resource is what the application will then have.
	model.Resource
	// Source is the file or image as the bundle names it.
	Source string
	// Path is Source as an absolute path, if it can be one.
	Path string
	// Image is where an image is, whichever way Source gives that.
	Image string
	// JSONFingerprint is that of an image's details as JSON. Some controllers
	// report it, in place of the fingerprint of what was uploaded.
	JSONFingerprint string
}

// Is reports whether a live resource is this one.
func (r Resource) Is(live model.Resource) bool {
	return live == r.Resource || (r.JSONFingerprint != "" && live.Fingerprint == r.JSONFingerprint)
}

// Open returns the contents of an upload.
func (r Resource) Open() (io.ReadSeekCloser, error) {
	if r.Meta.Type == charm.TypeContainerImage {
		// The details may hold a registry's password, so they are read each time and never kept.
		details, err := imageDetails(r.Source, r.Path)
		return struct {
			io.ReadSeeker
			io.Closer
		}{bytes.NewReader(details.Encode()), io.NopCloser(nil)}, err
	}
	if r.Path == "" {
		return nil, errors.New("a downloaded bundle may read no local file")
	}
	return openRegular(r.Path)
}

// openRegular refuses a FIFO or a device, which could block for ever.
func openRegular(path string) (*os.File, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	return os.Open(path)
}

func readResources(app *bundle.Application, ch *Choice, problems *diag.List) map[string]Resource {
	if ch.Metadata == nil && ch.DeclaredResources == nil {
		return nil
	}
	read := map[string]Resource{}
	for name, stated := range natural.All(app.Resources) {
		meta, known := ch.DeclaredResources[name]
		if !known {
			resource := diag.NotAmong(name, natural.Keys(ch.DeclaredResources))
			problems.Error(stated.At, diag.UnknownCharmResource{Application: app.Name, Charm: ch.Name, Resource: resource})
			continue
		}
		r := Resource{Meta: meta, Source: stated.Source}
		var err error
		switch {
		case stated.Source != "":
			err = r.readUpload(stated.Path)
		case stated.Revision < 0:
			continue
		case ch.Local:
			err = errors.New("a local charm has no store revisions; name a file or an image")
		default:
			r.Revision = stated.Revision
		}
		if err != nil {
			problems.Error(stated.At, diag.UnusableCharmResource{Application: app.Name, Resource: name, Cause: err.Error()})
			continue
		}
		read[name] = r
	}
	return read
}

func (r *Resource) readUpload(path string) error {
	r.Uploaded, r.Path = true, path
	contents, err := r.Open()
	if err != nil {
		return err
	}
	defer contents.Close()
	fingerprint, err := charm.GenerateFingerprint(contents)
	r.Fingerprint = fingerprint.String()
	if err != nil || r.Meta.Type != charm.TypeContainerImage {
		return err
	}
	details, err := imageDetails(r.Source, r.Path)
	r.Image, r.JSONFingerprint = details.RegistryPath, details.JSONFingerprint()
	return err
}

// imageDetails reads an image's source, which is a file of details or a reference.
func imageDetails(source, path string) (charm.DockerImageDetails, error) {
	var none charm.DockerImageDetails
	file, err := openRegular(path)
	if errors.Is(err, fs.ErrPermission) {
		return none, err
	}
	if err != nil {
		if charm.ValidateDockerRegistryPath(source) != nil {
			return none, fmt.Errorf("%q is neither a file nor an image reference", source)
		}
		return charm.DockerImageDetails{RegistryPath: source}, nil
	}
	defer file.Close()
	data, err := yamltree.ReadAll(file, maxImageDetails)
	if err != nil {
		return none, fmt.Errorf("cannot read %s: %w", path, err)
	}
	details, valid := charm.ImageIn(data)
	if !valid {
		return none, fmt.Errorf("%s is not JSON or YAML with a valid registrypath", path)
	}
	return details, nil
}
