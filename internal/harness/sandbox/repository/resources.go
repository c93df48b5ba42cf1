package repository

import (
	"encoding/hex"
	"errors"
	"fmt"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charmhub/transport"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// ListResources returns the resources of an origin's channel, whatever its revision.
func (hub Charmhub) ListResources(name string, origin state.Origin) ([]state.Resource, error) {
	resolved, err := hub.Resolve(name, origin)
	if err != nil {
		return nil, err
	}
	resolved.Origin.Revision = nil
	resp, err := hub.refresh(name, resolved.Origin)
	if err != nil {
		return nil, err
	}
	return resourcesOf(resp)
}

// ResolveResources fills in those that are from the store. Revision -1 is the
// channel's. The channel must have a release even if every revision is given.
func (hub Charmhub) ResolveResources(url value.CharmURL, origin state.Origin, wanted []state.Resource) ([]state.Resource, error) {
	origin.Revision = nil
	resp, err := hub.refresh(url.Name, origin)
	if err != nil {
		return nil, fmt.Errorf("refreshing charm %q: %w", url, err)
	}
	if resp.Error != nil {
		return nil, fmt.Errorf("listing resources for charm %q: %s", url, resp.Error.Message)
	}
	current, err := resourcesOf(resp)
	if err != nil {
		return nil, err
	}
	resolved := slices.Clone(wanted)
	for i, want := range wanted {
		j := slices.IndexFunc(current, func(r state.Resource) bool { return r.Name == want.Name })
		switch {
		case want.Origin != state.StoreOrigin || j < 0:
			continue
		case want.Revision < 0 || want.Revision == current[j].Revision:
			resolved[i] = current[j]
		default:
			if resolved[i], err = hub.resourceAt(url, want); err != nil {
				return nil, err
			}
		}
	}
	return resolved, nil
}

func (hub Charmhub) resourceAt(url value.CharmURL, want state.Resource) (state.Resource, error) {
	pin := transport.RefreshResourceRevision{Name: want.Name, Revision: want.Revision}
	resp, err := hub.post(transport.RefreshRequestAction{Name: &url.Name, Revision: &url.Revision, ResourceRevisions: []transport.RefreshResourceRevision{pin}})
	if err != nil {
		return want, err
	}
	if resp.Error != nil {
		return want, errors.New(resp.Error.Message)
	}
	found, err := resourcesOf(resp)
	if err != nil {
		return want, err
	}
	for _, r := range found {
		if r.Name == want.Name && r.Revision == want.Revision {
			return r, nil
		}
	}
	return want, state.NotFound.Errorf("charm resource %q at revision %d not found", want.Name, want.Revision)
}

func resourcesOf(resp transport.RefreshResponse) ([]state.Resource, error) {
	var resources []state.Resource
	for _, r := range resp.Entity.Resources {
		fingerprint, err := hex.DecodeString(r.Download.HashSHA384)
		if err != nil {
			return nil, fmt.Errorf("invalid fingerprint of resource %q: %w", r.Name, err)
		}
		resources = append(resources, state.Resource{
			Resource: charm.Resource{Name: r.Name, Type: r.Type, Path: r.Filename, Description: r.Description},
			Origin:   state.StoreOrigin, Revision: r.Revision, Fingerprint: fingerprint, Size: r.Download.Size,
		})
	}
	return resources, nil
}
