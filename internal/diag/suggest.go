package diag

import (
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/juju-bundler/juju-bundler/internal/english"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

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

// Suggest hints at the known name nearest to word, or else lists them.
func (p *Problem) Suggest(word string, known []string) {
	if name, ok := Nearest(word, known); ok {
		p.Hintf("did you mean %q?", name)
	} else if len(known) > 0 {
		p.Hintf("choose from %s", english.Join(natural.Sorted(known)))
	}
}
