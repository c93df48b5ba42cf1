package diag

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agext/levenshtein"

	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// Unknown is a name that was not found, with what to offer in its place.
type Unknown struct {
	Name string
	Alternatives
}

// NotAmong returns the Unknown for a name that is none of the known ones.
func NotAmong(name string, known []string) Unknown {
	return Unknown{Name: name, Alternatives: AlternativesTo(name, known)}
}

// Alternatives is what to offer for a name that was not found: the nearest known
// name, or else some to choose from. The zero value offers nothing.
type Alternatives struct {
	Nearest string
	Choices ShortList
}

// AlternativesTo returns the alternatives to a name among the known ones.
func AlternativesTo(name string, known []string) Alternatives {
	if nearest, ok := Nearest(name, known); ok {
		return Alternatives{Nearest: nearest}
	}
	return Alternatives{Choices: Shorten(natural.Sorted(known))}
}

// Nearest returns the known name that word is most likely a misspelling of.
func Nearest(word string, known []string) (string, bool) {
	best, bestDistance := "", min(utf8.RuneCountInString(word)/3, 3)+1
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
