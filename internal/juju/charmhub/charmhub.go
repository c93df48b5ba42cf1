// Package charmhub makes the two requests that go to Charmhub directly, and not
// through a controller. Neither carries a credential.
package charmhub

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/juju/rpc"
)

const (
	// lookUpTimeout is short because a bastion may have no route to Charmhub at all.
	lookUpTimeout   = 4 * time.Second
	downloadTimeout = 2 * time.Minute
	maxReply        = 64 << 20
)

// Revision is one revision of a charm.
type Revision struct {
	MetadataYAML string `json:"metadata-yaml"`
	// ConfigYAML and ActionsYAML are empty, or "{}", if the charm has none.
	ConfigYAML  string `json:"config-yaml"`
	ActionsYAML string `json:"actions-yaml"`
	Bases       []struct {
		Name    string `json:"name"`
		Channel string `json:"channel"`
		// Architecture may be "all".
		Architecture string `json:"architecture"`
	} `json:"bases"`
}

// StatusError is an answer other than 200.
type StatusError struct{ Code int }

func (e *StatusError) Error() string { return fmt.Sprintf("%d %s", e.Code, http.StatusText(e.Code)) }

type refreshRequest struct {
	// Context has to be there, and empty.
	Context [0]struct{} `json:"context"`
	Actions [1]action   `json:"actions"`
	Fields  []string    `json:"fields"`
}

type action struct {
	Action   string `json:"action"`
	Key      string `json:"instance-key"`
	Name     string `json:"name"`
	Revision int    `json:"revision"`
	// Base has to be null beside a revision.
	Base *struct{} `json:"base"`
}

type refusal struct {
	Message string `json:"message"`
}

type refreshReply struct {
	Errors  []refusal `json:"error-list"`
	Results []struct {
		Error *refusal `json:"error"`
		Charm Revision `json:"charm"`
	} `json:"results"`
}

// LookUp describes one revision of a charm. root is a model's charmhub-url.
func LookUp(ctx context.Context, root, name string, revision int) (Revision, error) {
	address, err := url.JoinPath(root, "v2", "charms", "refresh")
	if err != nil {
		return Revision{}, err
	}
	query, err := json.Marshal(refreshRequest{
		Actions: [1]action{{Action: "install", Key: name, Name: name, Revision: revision}},
		Fields:  []string{"actions-yaml", "bases", "config-yaml", "metadata-yaml", "name", "revision", "type"},
	})
	if err != nil {
		return Revision{}, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(query))
	if err != nil {
		return Revision{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json")
	body, err := fetch(request, lookUpTimeout)
	if err != nil {
		return Revision{}, err
	}
	return onlyRevision(body)
}

func onlyRevision(body []byte) (Revision, error) {
	var reply refreshReply
	switch err := json.Unmarshal(body, &reply); {
	case err != nil:
		return Revision{}, fmt.Errorf("cannot read Charmhub's reply: %w", err)
	case len(reply.Errors) > 0:
		return Revision{}, fmt.Errorf("refused by Charmhub: %s", reply.Errors[0].Message)
	case len(reply.Results) != 1:
		return Revision{}, fmt.Errorf("expected 1 revision, but got %d", len(reply.Results))
	case reply.Results[0].Error != nil:
		return Revision{}, fmt.Errorf("refused by Charmhub: %s", reply.Results[0].Error.Message)
	}
	return reply.Results[0].Charm, nil
}

// Download fetches an archive.
func Download(ctx context.Context, address string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	return fetch(request, downloadTimeout)
}

func fetch(request *http.Request, timeout time.Duration) ([]byte, error) {
	reply, err := (&http.Client{Transport: rpc.PublicTransport, Timeout: timeout}).Do(request)
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		return nil, &StatusError{reply.StatusCode}
	}
	body, err := io.ReadAll(io.LimitReader(reply.Body, maxReply+1))
	if len(body) > maxReply {
		return nil, fmt.Errorf("it is larger than %d MiB", maxReply>>20)
	}
	return body, err
}
