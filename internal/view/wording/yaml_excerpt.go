package wording

import (
	"fmt"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/diag"
)

func joinShortList(list diag.ShortList) string {
	first := strings.Join(list.First, ", ")
	if list.More > 0 {
		return fmt.Sprintf("%s and %d more", first, list.More)
	}
	return first
}

// suggestAlternatives hints at the nearest known name, or else lists the choices.
func (t text) suggestAlternatives(alternatives diag.Alternatives) text {
	switch {
	case alternatives.Nearest != "":
		return t.hintf("did you mean %q?", alternatives.Nearest)
	case len(alternatives.Choices.First) > 0:
		return t.hintf("choose from %s", joinShortList(alternatives.Choices))
	}
	return t
}
