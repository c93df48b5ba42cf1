package link

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// AddConstraint puts a constraint among all those that replies report, as a later
// Juju would that knows more of them.
func (l *Link) AddConstraint(name, value string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.constraints[name] = value
}

// constraintPaths says where a reply has constraints. A star is each item of a list or a map.
var constraintPaths = map[Call][]string{
	"Application.ApplicationsInfo":    {"results/*/result"},
	"Application.Get":                 {""},
	"Application.GetConstraints":      {"results/*"},
	"Client.FullStatus":               {"machines/*", "machines/*/containers/*"},
	"ModelConfig.GetModelConstraints": {""},
}

func (l *Link) addConstraints(call Call, reply []byte) []byte {
	l.mu.Lock()
	added := maps.Clone(l.constraints)
	l.mu.Unlock()
	if len(added) == 0 || constraintPaths[call] == nil {
		return reply
	}
	decoder := json.NewDecoder(bytes.NewReader(reply))
	decoder.UseNumber() // A float would round large integers.
	var message map[string]any
	_ = decoder.Decode(&message) // The relay has decoded it once already.
	for _, path := range constraintPaths[call] {
		steps := strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
		for _, holder := range objectsAt(message["response"], steps) {
			addTo(holder, added)
		}
	}
	return encode(message)
}

// addTo takes constraints in either form: an object or, in a status, text.
func addTo(holder map[string]any, added map[string]string) {
	for _, name := range slices.Sorted(maps.Keys(added)) {
		switch cons := holder["constraints"].(type) {
		case string:
			holder["constraints"] = strings.TrimSpace(cons + " " + name + "=" + added[name])
		case map[string]any:
			cons[name] = added[name]
		}
	}
}

func objectsAt(v any, path []string) (found []map[string]any) {
	fields, _ := v.(map[string]any)
	switch {
	case len(path) == 0:
		return []map[string]any{fields}
	case path[0] != "*":
		return objectsAt(fields[path[0]], path[1:])
	}
	items, _ := v.([]any)
	for _, item := range slices.AppendSeq(items, maps.Values(fields)) {
		found = append(found, objectsAt(item, path[1:])...)
	}
	return found
}
