// Package transport holds the JSON of Charmhub's API, as far as the sandbox serves it.
package transport

// Type is what a name is published as.
type Type string

// The types.
const (
	CharmType  Type = "charm"
	BundleType Type = "bundle"
)

// Base is a platform. Its channel has no risk, as in "22.04".
type Base struct {
	Architecture string `json:"architecture"`
	Name         string `json:"name"`
	Channel      string `json:"channel"`
}

// RefreshRequest is the body of POST /v2/charms/refresh.
type RefreshRequest struct {
	Context []RefreshRequestContext `json:"context"`
	Actions []RefreshRequestAction  `json:"actions"`
	// Fields names what is wanted of each revision. They are keys of RefreshEntity.
	Fields []string `json:"fields,omitempty"`
}

// RefreshRequestContext describes a charm that is installed already.
type RefreshRequestContext struct {
	InstanceKey     string `json:"instance-key"`
	ID              string `json:"id"`
	Base            Base   `json:"base"`
	TrackingChannel string `json:"tracking-channel,omitempty"`
}

// RefreshRequestAction asks for one charm or bundle, by name or by ID.
type RefreshRequestAction struct {
	Action            string                    `json:"action"`
	InstanceKey       string                    `json:"instance-key"`
	ID                *string                   `json:"id,omitempty"`
	Name              *string                   `json:"name,omitempty"`
	Channel           *string                   `json:"channel,omitempty"`
	Revision          *int                      `json:"revision,omitempty"`
	Base              *Base                     `json:"base"`
	ResourceRevisions []RefreshResourceRevision `json:"resource-revisions,omitempty"`
}

// RefreshResourceRevision pins a resource.
type RefreshResourceRevision struct {
	Name     string `json:"name"`
	Revision int    `json:"revision"`
}

// RefreshResponses answers a RefreshRequest. ErrorList fails it as a whole.
type RefreshResponses struct {
	Results   []RefreshResponse `json:"results,omitempty"`
	ErrorList []APIError        `json:"error-list,omitempty"`
}

// RefreshResponse answers one action.
type RefreshResponse struct {
	InstanceKey      string        `json:"instance-key"`
	Result           string        `json:"result"`
	ID               string        `json:"id"`
	Name             string        `json:"name"`
	EffectiveChannel string        `json:"effective-channel"`
	Entity           RefreshEntity `json:"charm"`
	Error            *APIError     `json:"error,omitempty"`
}

// RefreshEntity is one revision of a charm or bundle.
type RefreshEntity struct {
	Type         Type               `json:"type"`
	ID           string             `json:"id"`
	Name         string             `json:"name"`
	Revision     int                `json:"revision"`
	Bases        []Base             `json:"bases,omitempty"`
	Download     Download           `json:"download"`
	Resources    []ResourceRevision `json:"resources"`
	MetadataYAML string             `json:"metadata-yaml,omitempty"`
	ConfigYAML   string             `json:"config-yaml,omitempty"`
	ActionsYAML  string             `json:"actions-yaml,omitempty"`
}

// Download says where a file is, and how to verify it. Only a resource has a SHA-384.
type Download struct {
	URL        string `json:"url"`
	Size       int64  `json:"size"`
	HashSHA256 string `json:"hash-sha-256"`
	HashSHA384 string `json:"hash-sha-384,omitempty"`
}

// ResourcesResponse lists the revisions of a resource.
type ResourcesResponse struct {
	Revisions []ResourceRevision `json:"revisions"`
}

// ResourceRevision is one revision of a resource.
type ResourceRevision struct {
	Name        string   `json:"name"`
	Type        string   `json:"type"`
	Filename    string   `json:"filename"`
	Description string   `json:"description"`
	Revision    int      `json:"revision"`
	Download    Download `json:"download"`
}

// APIError is a refusal.
type APIError struct {
	Code    APIErrorCode  `json:"code"`
	Message string        `json:"message"`
	Extra   APIErrorExtra `json:"extra"`
}

// APIErrorExtra says what could have been asked for instead.
type APIErrorExtra struct {
	Releases     []Release `json:"releases"`
	DefaultBases []Base    `json:"default-bases"`
}

// Release is a channel that holds a revision for a base.
type Release struct {
	Base    Base   `json:"base"`
	Channel string `json:"channel"`
}

// APIErrorCode is the kind of an APIError.
type APIErrorCode string

// The codes that the sandbox gives.
const (
	ErrorCodeBadArgument              APIErrorCode = "bad-argument"
	ErrorCodeCharmResourceNotFound    APIErrorCode = "charm-resource-not-found"
	ErrorCodeIDNotFound               APIErrorCode = "id-not-found"
	ErrorCodeInvalidChannel           APIErrorCode = "invalid-channel"
	ErrorCodeInvalidCharmBase         APIErrorCode = "invalid-charm-base"
	ErrorCodeNameNotFound             APIErrorCode = "name-not-found"
	ErrorCodeRateLimitExceeded        APIErrorCode = "rate-limit-exceeded"
	ErrorCodeRemoteServiceUnavailable APIErrorCode = "remote-service-unavailable"
	ErrorCodeResourceNotFound         APIErrorCode = "resource-not-found"
	ErrorCodeRevisionNotFound         APIErrorCode = "revision-not-found"
)

// ControllerAgent is the User-Agent of the sandbox's controller.
const ControllerAgent = "Juju/sandbox"
