package api

import (
	"context"

	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/juju/devices"
	"github.com/juju-bundler/juju-bundler/internal/juju/names"
	"github.com/juju-bundler/juju-bundler/internal/juju/storage"
)

// Deployment is a new application. Its charm must be in the model.
type Deployment struct {
	Application string `json:"application"`
	CharmURL    string `json:"charm-url"`
	Origin      Origin `json:"charm-origin"`
	NumUnits    int    `json:"num-units"`
	// The controller reads each of Config by its option's type. ConfigYAML has typed
	// values, under the application's name.
	Config      map[string]string `json:"config,omitempty"`
	ConfigYAML  string            `json:"config-yaml"`
	Constraints constraints.Value `json:"constraints"`
	// Neither of these types names its fields for JSON, so they go with capitals, as Juju's do.
	Storage  map[string]storage.Constraints `json:"storage,omitempty"`
	Devices  map[string]devices.Constraints `json:"devices,omitempty"`
	Bindings map[string]string              `json:"endpoint-bindings,omitempty"`
	// Resources holds the IDs of pending resources, by name.
	Resources map[string]string `json:"resources,omitempty"`
	Force     bool              `json:"Force"`
}

// lowerCaseDirective is how every call but Deploy spells a storage directive.
type lowerCaseDirective struct {
	Pool  string `json:"pool,omitempty"`
	Size  uint64 `json:"size,omitempty"`
	Count uint64 `json:"count,omitempty"`
}

func inLowerCase(directives map[string]storage.Constraints) map[string]lowerCaseDirective {
	return convertValues(directives, func(d storage.Constraints) lowerCaseDirective { return lowerCaseDirective(d) })
}

// Deploy adds an application.
func (c Client) Deploy(ctx context.Context, d Deployment) error {
	type deployment struct {
		Deployment
		Risk string `json:"channel"`
	}
	return c.do(ctx, "Application.Deploy", list("applications", deployment{d, d.Origin.Risk}))
}

// Refresh is another charm, or other resources, for an application.
type Refresh struct {
	Application string            `json:"application"`
	CharmURL    string            `json:"charm-url"`
	Origin      Origin            `json:"charm-origin"`
	Resources   map[string]string `json:"resource-ids,omitempty"`
	Force       bool              `json:"force"`
	ForceBase   bool              `json:"force-base"`

	Storage map[string]storage.Constraints `json:"-"`
}

// SetCharm refreshes an application.
func (c Client) SetCharm(ctx context.Context, r Refresh) error {
	args := struct {
		Refresh
		Generation string `json:"generation"`
		Risk       string `json:"channel"`
		// ForceUnits stays false, since it would also get past a block.
		ForceUnits bool `json:"force-units"`
		// Juju 4 has renamed this field, without a new version of the facade.
		Storage3 map[string]lowerCaseDirective `json:"storage-constraints,omitempty"`
		Storage4 map[string]lowerCaseDirective `json:"storage-directives,omitempty"`
	}{Refresh: r, Generation: masterBranch, Risk: r.Origin.Risk}
	if c.Server.IsJuju4() {
		args.Storage4 = inLowerCase(r.Storage)
	} else {
		args.Storage3 = inLowerCase(r.Storage)
	}
	return c.call(ctx, "Application.SetCharm", args, nil)
}

// CharmOrigin returns the origin of the charm that an application runs. It needs write access.
func (c Client) CharmOrigin(ctx context.Context, application string) (Origin, error) {
	const call = "Application.GetCharmURLOrigin"
	var reply struct {
		outcome
		Origin Origin `json:"charm-origin"`
	}
	if err := c.call(ctx, call, onBranch{application, masterBranch}, &reply); err != nil {
		return Origin{}, err
	}
	return reply.Origin, reply.errorIn(call)
}

// StorageDirectives returns an application's, or nil if the controller cannot tell them.
func (c Client) StorageDirectives(ctx context.Context, application string) (map[string]storage.Constraints, error) {
	type directives struct {
		outcome
		Storage map[string]lowerCaseDirective `json:"storage-constraints"`
	}
	results, err := each[directives](ctx, c, "Application.GetApplicationStorage", tagged(names.ApplicationTag, application), 1)
	if err != nil || results[0].Error != nil {
		return nil, err
	}
	return convertValues(results[0].Storage, func(d lowerCaseDirective) storage.Constraints { return storage.Constraints(d) }), nil
}

// UpdateStorageDirectives replaces an application's, for the units that it gets from then on.
func (c Client) UpdateStorageDirectives(ctx context.Context, application string, directives map[string]storage.Constraints) error {
	type update struct {
		Tag     string                        `json:"application-tag"`
		Storage map[string]lowerCaseDirective `json:"storage-constraints"`
	}
	return c.do(ctx, "Application.UpdateApplicationStorage", list("storage-updates", update{names.ApplicationTag(application), inLowerCase(directives)}))
}

// Scale sets how many units a Kubernetes application has.
func (c Client) Scale(ctx context.Context, application string, scale int) error {
	type scaling struct {
		Tag   string `json:"application-tag"`
		Scale int    `json:"scale"`
		Force bool   `json:"force"`
	}
	return c.do(ctx, "Application.ScaleApplications", list("applications", scaling{Tag: names.ApplicationTag(application), Scale: scale}))
}

// AddRelation relates two endpoints, each written "application:endpoint".
func (c Client) AddRelation(ctx context.Context, one, other string) error {
	return c.call(ctx, "Application.AddRelation", list("endpoints", one, other), nil)
}
