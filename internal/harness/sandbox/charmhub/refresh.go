package charmhub

import (
	"fmt"
	"maps"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charmhub/transport"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// A query is one action of a refresh request, joined with its context.
type query struct {
	name, id  string
	channel   string
	revision  *int
	base      transport.Base
	resources []transport.RefreshResourceRevision
}

func newQuery(action transport.RefreshRequestAction, contexts []transport.RefreshRequestContext) query {
	q := query{revision: action.Revision, resources: action.ResourceRevisions}
	for _, context := range contexts {
		if context.InstanceKey == action.InstanceKey {
			q.id, q.channel, q.base = context.ID, context.TrackingChannel, context.Base
		}
	}
	override(&q.name, action.Name)
	override(&q.id, action.ID)
	override(&q.channel, action.Channel)
	override(&q.base, action.Base)
	return q
}

func override[T any](target, with *T) {
	if with != nil {
		*target = *with
	}
}

func (c *Catalogue) refresh(req transport.RefreshRequest) []trimmedResult {
	c.mu.Lock()
	defer c.mu.Unlock()
	results := []trimmedResult{}
	for _, action := range req.Actions {
		q := newQuery(action, req.Context)
		result, failure := c.answer(q)
		result.InstanceKey, result.Result = action.InstanceKey, action.Action
		if failure != nil {
			result.Name, result.Result, result.Error = q.name, "error", failure
		}
		results = append(results, trim(result, req.Fields))
	}
	return results
}

func (c *Catalogue) answer(q query) (transport.RefreshResponse, *transport.APIError) {
	e, failure := c.find(q)
	if failure != nil {
		return transport.RefreshResponse{}, failure
	}
	rev, channel, failure := e.choose(q)
	if failure != nil {
		return transport.RefreshResponse{}, failure
	}
	resources, failure := c.resourcesOf(e, rev, q)
	if failure != nil {
		return transport.RefreshResponse{}, failure
	}
	return transport.RefreshResponse{
		ID:               e.id(),
		Name:             e.name,
		EffectiveChannel: channel,
		Entity: transport.RefreshEntity{
			Type:         e.kind,
			ID:           e.id(),
			Name:         e.name,
			Revision:     rev.number,
			Bases:        rev.bases,
			MetadataYAML: rev.metadata,
			ConfigYAML:   rev.config,
			ActionsYAML:  rev.actions,
			Resources:    resources,
			Download: transport.Download{
				URL:        fmt.Sprintf("%s/download/%s/%d", c.url, e.name, rev.number),
				HashSHA256: rev.hash,
				Size:       int64(len(rev.archive)),
			},
		},
	}, nil
}

func (c *Catalogue) find(q query) (*entry, *transport.APIError) {
	if q.id == "" {
		if e := c.entries[q.name]; e != nil {
			return e, nil
		}
		return nil, apiError(transport.ErrorCodeNameNotFound, "The Charm with the given name was not found in the Store.")
	}
	for _, e := range c.entries {
		if e.id() == q.id {
			return e, nil
		}
	}
	return nil, apiError(transport.ErrorCodeIDNotFound, "The Charm with the given ID was not found in the Store.")
}

// choose returns the revision that a query means, and the channel it is from.
func (e *entry) choose(q query) (*revision, string, *transport.APIError) {
	if q.revision != nil {
		if rev := e.revisions[*q.revision]; rev != nil {
			return rev, "", nil
		}
		return nil, "", e.revisionNotFound()
	}
	channel, err := parseChannel(q.channel, e.defaultTrack)
	if err != nil {
		return nil, "", apiError(transport.ErrorCodeInvalidChannel, err.Error())
	}
	var offered []transport.Base
	for _, name := range followed(channel) {
		for _, rev := range e.channels[name] {
			if e.kind == transport.BundleType || slices.Contains(rev.bases, q.base) {
				return rev, name, nil
			}
			offered = appendNew(offered, rev.bases)
		}
	}
	// "NA" is how a client that has chosen no base asks which there are.
	if q.base.Name == "NA" && len(offered) > 0 {
		failure := apiError(transport.ErrorCodeInvalidCharmBase, "Instance key has an invalid 'base'.")
		failure.Extra.DefaultBases = offered
		return nil, "", failure
	}
	return nil, "", e.revisionNotFound()
}

// followed lists a channel and the safer ones that it falls back to when empty.
func followed(channel value.Channel) []string {
	names := []string{channel.String()}
	if channel.Branch != "" {
		return names
	}
	risks := value.Risks()
	for i := slices.Index(risks, channel.Risk) - 1; i >= 0; i-- {
		channel.Risk = risks[i]
		names = append(names, channel.String())
	}
	return names
}

func (e *entry) revisionNotFound() *transport.APIError {
	failure := apiError(transport.ErrorCodeRevisionNotFound, "No revision was found in the Store.")
	for _, channel := range slices.Sorted(maps.Keys(e.channels)) {
		var bases []transport.Base
		for _, rev := range e.channels[channel] {
			bases = appendNew(bases, rev.bases)
		}
		for _, base := range bases {
			failure.Extra.Releases = append(failure.Extra.Releases, transport.Release{Base: base, Channel: channel})
		}
	}
	return failure
}

func appendNew(bases, more []transport.Base) []transport.Base {
	for _, base := range more {
		if !slices.Contains(bases, base) {
			bases = append(bases, base)
		}
	}
	return bases
}

func apiError(code transport.APIErrorCode, message string) *transport.APIError {
	return &transport.APIError{Code: code, Message: message}
}
