package charmhub

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charmhub/transport"
)

// defaultFields are for a request that names none. Public clients rely on download and
// revision being among them. The others are assumed.
var defaultFields = []string{"download", "id", "name", "resources", "revision", "type"}

// A trimmedResult has only some fields of its charm, and no charm if it is an error.
type trimmedResult struct {
	transport.RefreshResponse
	Entity map[string]json.RawMessage `json:"charm,omitzero"`
}

// trim keeps the fields that were asked for, each with all of its parts. Read in Juju's source.
func trim(result transport.RefreshResponse, fields []string) trimmedResult {
	trimmed := trimmedResult{RefreshResponse: result}
	if result.Error != nil {
		return trimmed
	}
	if len(fields) == 0 {
		fields = defaultFields
	}
	// An entity holds only strings and numbers, so neither step can fail.
	data, _ := json.Marshal(result.Entity)
	_ = json.Unmarshal(data, &trimmed.Entity)
	maps.DeleteFunc(trimmed.Entity, func(field string, _ json.RawMessage) bool { return !slices.Contains(fields, field) })
	return trimmed
}
