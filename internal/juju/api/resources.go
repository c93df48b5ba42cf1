package api

import (
	"context"

	"github.com/juju-bundler/juju-bundler/internal/juju/names"
)

// The values of a Resource's Origin.
const (
	FromStore  = "store"
	FromUpload = "upload"
)

// Resource is one revision or upload of a charm's resource.
type Resource struct {
	Name string `json:"name"`
	// Type is "file" or "oci-image", and Path the file's name in the charm's metadata.
	Type        string `json:"type"`
	Path        string `json:"path"`
	Description string `json:"description,omitempty"`
	Origin      string `json:"origin"`
	// Revision is -1 for the channel's own.
	Revision int `json:"revision"`
	// Fingerprint is a SHA-384.
	Fingerprint []byte `json:"fingerprint"`
	Size        int64  `json:"size"`
}

// AddPendingResources returns an ID for each resource, which Deploy or SetCharm takes.
func (c Client) AddPendingResources(ctx context.Context, application, charmURL string, origin Origin, resources []Resource) ([]string, error) {
	const call = "Resources.AddPendingResources"
	args := struct {
		Tag       string     `json:"tag"`
		URL       string     `json:"url"`
		Origin    Origin     `json:"charm-origin"`
		Resources []Resource `json:"resources"`
		// Macaroon was for the Charm Store.
		Macaroon *struct{} `json:"macaroon"`
	}{Tag: names.ApplicationTag(application), URL: charmURL, Origin: origin, Resources: resources}
	var reply struct {
		outcome
		IDs []string `json:"pending-ids"`
	}
	if err := c.call(ctx, call, args, &reply); err != nil {
		return nil, err
	}
	if err := reply.errorIn(call); err != nil {
		return nil, err
	}
	return reply.IDs, checkCount(call, len(resources), len(reply.IDs))
}

// ListResources returns the resources that each application has in use.
func (c Client) ListResources(ctx context.Context, applications []string) ([][]Resource, error) {
	type listing struct {
		outcome
		Resources []Resource `json:"resources"`
	}
	listings, err := all[listing](ctx, c, "Resources.ListResources", tagged(names.ApplicationTag, applications...), len(applications))
	return convert(listings, func(l listing) []Resource { return l.Resources }), err
}

// ChannelResources returns the resources that Charmhub has released with a charm.
func (c Client) ChannelResources(ctx context.Context, name string, origin Origin) ([]Resource, error) {
	const call = "Charms.ListCharmResources"
	type listed struct {
		outcome
		Resource
	}
	results, err := each[[]listed](ctx, c, call, list("entities", charmAndOrigin{"ch:" + name, origin}), 1)
	if err != nil {
		return nil, err
	}
	return convert(results[0], func(l listed) Resource { return l.Resource }), firstError(call, results[0])
}
