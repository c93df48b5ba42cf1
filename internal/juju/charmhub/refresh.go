package charmhub

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
)

// Query asks for a charm or a bundle, either by Channel and Base or by Revision.
type Query struct {
	Name     string `json:"name"`
	Channel  string `json:"channel,omitempty"`
	Revision *int   `json:"revision,omitempty"`
	// Base has to be sent as null beside a revision.
	Base *Base `json:"base"`
	// Resources go with a revision, whose reply lists no others.
	Resources []ResourceRevision `json:"resource-revisions,omitempty"`
}

// ResourceRevision names one revision of a charm's resource.
type ResourceRevision struct {
	Name     string `json:"name"`
	Revision int    `json:"revision"`
}

// Base is a platform that a charm is built for.
type Base struct {
	Name    string `json:"name"`
	Channel string `json:"channel"`
	// Architecture may be AnyArchitecture.
	Architecture string `json:"architecture"`
}

// AnyArchitecture is that of a charm which runs on all.
const AnyArchitecture = "all"

// NoBase asks for none, and is refused with the DefaultBases to choose from.
func NoBase(architecture string) *Base {
	return &Base{Name: "NA", Channel: "NA", Architecture: architecture}
}

// Release is the answer to a Query.
type Release struct {
	// Channel is safer than the one asked for, if that is empty. A query by revision gets none.
	Channel  string `json:"effective-channel"`
	Revision `json:"charm"`
}

// Revision is one revision of a charm or a bundle.
type Revision struct {
	Type         string `json:"type"`
	Number       int    `json:"revision"`
	MetadataYAML string `json:"metadata-yaml"`
	// ConfigYAML and ActionsYAML are empty, or "{}", if the charm has none.
	ConfigYAML  string     `json:"config-yaml"`
	ActionsYAML string     `json:"actions-yaml"`
	Bases       []Base     `json:"bases"`
	Archive     File       `json:"download"`
	Resources   []Resource `json:"resources"`
}

// IsBundle reports whether it is a bundle, and not a charm.
func (r Revision) IsBundle() bool { return r.Type == "bundle" }

// Resource is one revision of a charm's resource. The file of an image holds its details.
type Resource struct {
	ResourceRevision
	Type     string `json:"type"`
	Filename string `json:"filename"`
	File     File   `json:"download"`
}

// File is something to download. Its hashes are in hex, and only a resource has both.
type File struct {
	URL    string `json:"url"`
	Size   int64  `json:"size"`
	SHA256 string `json:"hash-sha-256"`
	SHA384 string `json:"hash-sha-384"`
}

// Refusal is Charmhub's no.
type Refusal struct {
	Message string `json:"message"`
	Extra   struct {
		// DefaultBases are those of the channel, for every architecture.
		DefaultBases []Base `json:"default-bases"`
		// Releases are what the charm has, if it lacks what was asked for.
		Releases []struct {
			Base    Base   `json:"base"`
			Channel string `json:"channel"`
		} `json:"releases"`
	} `json:"extra"`
}

func (r *Refusal) Error() string { return r.Message }

type refreshRequest struct {
	// Context has to be there, and empty.
	Context [0]struct{} `json:"context"`
	Actions [1]action   `json:"actions"`
	Fields  []string    `json:"fields"`
}

type action struct {
	Action string `json:"action"`
	Key    string `json:"instance-key"`
	Query
}

type refreshReply struct {
	Errors  []Refusal `json:"error-list"`
	Results []struct {
		Error *Refusal `json:"error"`
		Release
	} `json:"results"`
}

// LookUp answers a query. root is Charmhub's address, as in a model's charmhub-url.
func LookUp(ctx context.Context, root string, q Query) (Release, error) {
	address, err := url.JoinPath(root, "v2", "charms", "refresh")
	if err != nil {
		return Release{}, err
	}
	verb := "install"
	if len(q.Resources) > 0 {
		// Juju names resources only in this action.
		verb = "download"
	}
	query, err := json.Marshal(refreshRequest{
		Actions: [1]action{{Action: verb, Key: q.Name, Query: q}},
		Fields:  []string{"actions-yaml", "bases", "config-yaml", "download", "metadata-yaml", "name", "resources", "revision", "type"},
	})
	if err != nil {
		return Release{}, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(query))
	if err != nil {
		return Release{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json")
	body, err := readAll(send(request))
	if err != nil {
		return Release{}, err
	}
	return onlyRelease(body)
}

func onlyRelease(body []byte) (Release, error) {
	var reply refreshReply
	switch err := json.Unmarshal(body, &reply); {
	case err != nil:
		return Release{}, fmt.Errorf("cannot read Charmhub's reply: %w", err)
	case len(reply.Errors) > 0:
		return Release{}, &reply.Errors[0]
	case len(reply.Results) != 1:
		return Release{}, fmt.Errorf("expected 1 revision, but got %d", len(reply.Results))
	case reply.Results[0].Error != nil:
		return Release{}, reply.Results[0].Error
	}
	return reply.Results[0].Release, nil
}
