package render

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gopkg.in/yaml.v3"
)

// writeSample writes each shape of value, and calls between after each.
func writeSample(t *testing.T, between func(*writer)) string {
	t.Helper()
	w := &writer{}
	texts := []string{"plain", "", "no", "one\ntwo", "kept\n\n\n", " indented\nblock\n", "a\u2028b\nc", strings.Repeat("long ", 60)}
	for range 2 {
		top := w.document()
		for i, key := range texts {
			for j, text := range texts {
				value := w.stringNode(text)
				value.LineComment = "# origin"
				top.in(key).in("mapping").set(fmt.Sprint(text, j), value)
				between(w)
			}
			top.in(key).in("list").push(w.stringNode(texts[i]))
			between(w)
			top.in(key).in("list").push(&yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle, LineComment: "# origin"})
			between(w)
		}
	}
	w.document()
	text, err := w.finish()
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestBatchesJoinIntoTheTextOfOneTree(t *testing.T) {
	whole := writeSample(t, func(*writer) {})
	if got := strings.Count(whole, "---\n"); got != 1 {
		t.Errorf("two documents and an empty one have %d separators", got)
	}
	if diff := cmp.Diff(whole, writeSample(t, (*writer).flush)); diff != "" {
		t.Errorf("text (-whole +batched):\n%s", diff)
	}
}
