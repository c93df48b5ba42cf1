package diag

import (
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// Unknown is a name that was not found, with the names that it was looked for among.
type Unknown struct {
	Name  string
	Known []string
}

// NotAmong returns an Unknown whose known names are in order.
func NotAmong(name string, known []string) Unknown {
	return Unknown{Name: name, Known: natural.Sorted(known)}
}

// Nearest returns the known name that word is most likely a misspelling of.
func Nearest(word string, known []string) (string, bool) {
	best, bestDistance := "", min(len(word)/3, 3)+1
	for _, name := range natural.Sorted(known) {
		if d := distance(strings.ToLower(word), strings.ToLower(name)); d < bestDistance {
			best, bestDistance = name, d
		}
	}
	return best, best != ""
}

// distance counts two letters in the wrong order as one edit.
func distance(a, b string) int {
	d := levenshtein.Distance(a, b, nil)
	if d == 2 && slices.Equal(slices.Sorted(slices.Values([]rune(a))), slices.Sorted(slices.Values([]rune(b)))) {
		return 1
	}
	return d
}
