package facades

import (
	"crypto/sha512"
	"errors"
	"fmt"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

type charmResource struct {
	Name        string `json:"name"`
	Type        string `json:"type"`
	Path        string `json:"path"`
	Description string `json:"description,omitempty"`
	Origin      string `json:"origin"`
	Revision    int    `json:"revision"`
	Fingerprint []byte `json:"fingerprint"`
	Size        int64  `json:"size"`
}

func charmResourceOf(r state.Resource) charmResource {
	return charmResource{r.Name, r.Type, r.Path, r.Description, r.Origin, r.Revision, r.Fingerprint, r.Size}
}

func (r charmResource) parse() (state.Resource, error) {
	var err error
	switch {
	case r.Name == "":
		err = state.NotValid.Errorf("bad metadata: resource missing name")
	case r.Type != charm.FileResource && r.Type != charm.ImageResource:
		err = fmt.Errorf("unsupported resource type %q", r.Type)
	case r.Type == charm.FileResource && r.Path == "":
		err = state.NotValid.Errorf("bad metadata: resource missing filename")
	case r.Origin != state.StoreOrigin && r.Origin != state.UploadOrigin:
		err = fmt.Errorf("unknown origin %q", r.Origin)
	case len(r.Fingerprint) != 0 && len(r.Fingerprint) != sha512.Size384:
		err = state.NotValid.Errorf("invalid fingerprint of %d bytes", len(r.Fingerprint))
	}
	return state.Resource{
		Resource: charm.Resource{Name: r.Name, Type: r.Type, Path: r.Path, Description: r.Description},
		Origin:   r.Origin, Revision: r.Revision, Fingerprint: r.Fingerprint, Size: r.Size,
	}, err
}

type addPendingResources struct {
	Tag       string          `json:"tag"`
	URL       string          `json:"url"`
	Origin    charmOrigin     `json:"charm-origin"`
	Resources []charmResource `json:"resources"`
}

type pendingResult struct {
	failure
	PendingIDs []string `json:"pending-ids"`
}

func (c *caller) addPendingResources(args addPendingResources) (pendingResult, error) {
	application, err := value.ApplicationKind.ID(args.Tag)
	if err != nil {
		return pendingResult{failure: failed(err)}, nil
	}
	resources, err := c.resolveResources(args)
	if err != nil {
		return pendingResult{failure: failed(err)}, nil
	}
	return state.Get(c.model, func(s *state.State) (pendingResult, error) {
		ids, err := s.AddResources(application, args.URL, resources)
		return pendingResult{failed(err), ids}, nil
	})
}

// resolveResources takes every resource of a local charm as an upload. Read in
// Juju's source.
func (c *caller) resolveResources(args addPendingResources) ([]state.Resource, error) {
	local := args.Origin.Source == state.Local
	var resources []state.Resource
	for _, arg := range args.Resources {
		r, err := arg.parse()
		if err != nil {
			return nil, fmt.Errorf("bad resource info for %q: %w", arg.Name, err)
		}
		if local {
			r = state.Resource{Resource: r.Resource, Origin: state.UploadOrigin}
		}
		resources = append(resources, r)
	}
	if local {
		return resources, nil
	}
	id, err := c.parseCharmID(args.URL, args.Origin)
	if err != nil {
		return nil, err
	}
	return id.hub.ResolveResources(id.url, id.origin, resources)
}

type resource struct {
	charmResource
	ID          string    `json:"id"`
	PendingID   string    `json:"pending-id"`
	Application string    `json:"application"`
	Username    string    `json:"username"`
	Timestamp   time.Time `json:"timestamp"`
}

func resourceOf(r *state.Resource) resource {
	return resource{charmResource: charmResourceOf(*r), ID: r.Application + "/" + r.Name, Application: r.Application, Username: r.Username, Timestamp: r.Timestamp.UTC()}
}

type resourcesResult struct {
	failure
	Resources      []resource `json:"resources"`
	StoreResources null       `json:"charm-store-resources"`
	UnitResources  null       `json:"unit-resources"`
}

func (c *caller) listResources(args entities) (results[resourcesResult], error) {
	return results[resourcesResult]{each(args.Entities, func(e entity) resourcesResult {
		resources, err := withApplication(c, e.Tag, func(_ *state.State, app *state.Application) []resource {
			return each(state.Sorted(app.Resources), resourceOf)
		})
		if errors.Is(err, state.NotFound) {
			// That Juju 4 gives no code was read in its reference.
			err = c.model.Rules.Wording(err, errors.New("application not found"))
		}
		return resourcesResult{failure: failed(err), Resources: resources}
	})}, nil
}
