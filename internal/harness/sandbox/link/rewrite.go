package link

import (
	"bytes"
	"encoding/json"
	"strings"
)

// Rewrite lets the server handle an RPC call, and the next times-1 like it, then
// replaces each from with to in the reply's string values. Keys stay as they are.
func (l *Link) Rewrite(t Trigger, times int, from, to string) {
	l.arm(&fault{trigger: t, times: times, rewrite: strings.NewReplacer(from, to)})
}

func rewritten(reply []byte, replacer *strings.Replacer) []byte {
	decoder := json.NewDecoder(bytes.NewReader(reply))
	decoder.UseNumber() // A float would round large integers.
	var message any
	_ = decoder.Decode(&message) // The relay has decoded it once already.
	return encode(rewriteValue(message, replacer))
}

func rewriteValue(v any, replacer *strings.Replacer) any {
	switch v := v.(type) {
	case string:
		return replacer.Replace(v)
	case []any:
		for i, item := range v {
			v[i] = rewriteValue(item, replacer)
		}
	case map[string]any:
		for key, item := range v {
			v[key] = rewriteValue(item, replacer)
		}
	}
	return v
}
