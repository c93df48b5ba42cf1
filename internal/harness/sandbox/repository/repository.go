// Package repository asks Charmhub what a controller does, and words the
// failures as Juju does. All of it was read in Juju's source.
package repository

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charmhub/transport"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

// Charmhub is the URL of a Charmhub.
type Charmhub string

// client takes no proxy from the environment.
var client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 16, IdleConnTimeout: time.Minute}}

// fields is what the controller reads of a revision.
var fields = []string{"actions-yaml", "bases", "config-yaml", "download", "id", "metadata-yaml", "name", "resources", "revision", "type"}

// retryDelay is how long Juju waits after a 503 or a 429 that does not say.
const retryDelay = 10 * time.Second

// refresh asks for one charm: by revision if the origin has one, unless it also
// has the ID of a charm that is installed, and otherwise by channel.
func (hub Charmhub) refresh(name string, origin state.Origin) (transport.RefreshResponse, error) {
	if origin.Revision != nil && origin.ID == "" {
		return hub.post(transport.RefreshRequestAction{Name: &name, Revision: origin.Revision})
	}
	// "NA" asks which bases there are.
	base := transport.Base{Architecture: origin.Architecture, Name: cmp.Or(origin.Base.OS, "NA"), Channel: cmp.Or(origin.Base.Track, "NA")}
	return hub.post(transport.RefreshRequestAction{Name: &name, Channel: new(cmp.Or(origin.Channel.String(), "stable")), Base: &base})
}

func (hub Charmhub) post(action transport.RefreshRequestAction) (none transport.RefreshResponse, err error) {
	action.Action, action.InstanceKey = "install", "sandbox"
	body, err := json.Marshal(transport.RefreshRequest{
		Context: []transport.RefreshRequestContext{}, Actions: []transport.RefreshRequestAction{action}, Fields: fields,
	})
	if err != nil {
		return none, err
	}
	url := string(hub) + "/v2/charms/refresh"
	request, err := http.NewRequest(http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return none, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", transport.ControllerAgent)
	resp, err := client.Do(request)
	if err != nil {
		return none, err
	}
	defer resp.Body.Close()
	if resp.StatusCode == http.StatusServiceUnavailable || resp.StatusCode == http.StatusTooManyRequests {
		// Juju waits, and then tries again without the body, which fails at once.
		time.Sleep(retryAfter(resp))
		return none, fmt.Errorf("Post %q: http: ContentLength=%d with Body length 0", url, len(body)) //nolint:staticcheck // These are the words of net/http.
	}
	var reply transport.RefreshResponses
	switch err := json.NewDecoder(resp.Body).Decode(&reply); {
	case err != nil:
		return none, fmt.Errorf("charm hub client post: %w", err)
	case len(reply.ErrorList) > 0:
		return none, errors.New(reply.ErrorList[0].Message)
	case len(reply.Results) != 1:
		return none, fmt.Errorf("expected 1 result, got %d", len(reply.Results))
	}
	return reply.Results[0], nil
}

func retryAfter(resp *http.Response) time.Duration {
	seconds, err := strconv.Atoi(resp.Header.Get("Retry-After"))
	if err != nil {
		return retryDelay
	}
	return time.Duration(seconds) * time.Second
}

// Download returns the URL of an archive, and the origin with its ID and hash.
func (hub Charmhub) Download(name string, origin state.Origin) (string, state.Origin, error) {
	resp, err := hub.refresh(name, origin)
	if err != nil {
		return "", origin, err
	}
	if resp.Error != nil {
		return "", origin, fmt.Errorf("%s: %s", resp.Error.Code, resp.Error.Message)
	}
	origin.ID, origin.Hash = resp.Entity.ID, resp.Entity.Download.HashSHA256
	return resp.Entity.Download.URL, origin, nil
}
