package apiserver

import (
	"bytes"
	"encoding/json"
)

// DropKey, in a request's envelope, names a field that the server is to overlook at
// any depth of the params, as Juju overlooks a misspelt one. The params are checked
// against the schema first. It is for the proxy that sent ReportHeader.
const DropKey = "sandbox-drop-field"

// cutDropKey returns a request without DropKey, and the field which that named.
func cutDropKey(message []byte) (rest []byte, field string, err error) {
	var envelope map[string]json.RawMessage
	if err := json.Unmarshal(message, &envelope); err != nil || envelope[DropKey] == nil {
		return message, "", err
	}
	if err := json.Unmarshal(envelope[DropKey], &field); err != nil {
		return nil, "", err
	}
	delete(envelope, DropKey)
	rest, err = json.Marshal(envelope)
	return rest, field, err
}

func withoutField(params json.RawMessage, field string) (json.RawMessage, error) {
	decoder := json.NewDecoder(bytes.NewReader(params))
	decoder.UseNumber() // A float64 cannot hold every integer.
	var v any
	if err := decoder.Decode(&v); err != nil {
		return nil, err
	}
	deleteField(v, field)
	return json.Marshal(v)
}

func deleteField(v any, field string) {
	switch v := v.(type) {
	case map[string]any:
		delete(v, field)
		for _, member := range v {
			deleteField(member, field)
		}
	case []any:
		for _, item := range v {
			deleteField(item, field)
		}
	}
}
