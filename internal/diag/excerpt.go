package diag

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/english"
)

// How much of a file a reason holds. One long name, or one long list, can be in a
// great many problems.
const (
	maxExcerpt     = 80
	maxLongExcerpt = 200
)

// Excerpt returns as much of a name as a message shows.
func Excerpt(name string) string { return firstRunes(name, maxExcerpt) }

// LongExcerpt is Excerpt for a path, a URL or the text of an error.
func LongExcerpt(text string) string { return firstRunes(text, maxLongExcerpt) }

func firstRunes(text string, n int) string {
	for i := range text {
		if n == 0 {
			return text[:i]
		}
		n--
	}
	return text
}

// ShortList is the start of a list of names, and the number that it leaves out.
type ShortList struct {
	First []string
	More  int
}

// Shorten returns a copy of as many of the names as a message shows.
func Shorten(names []string) ShortList {
	n := min(len(names), english.MaxListed)
	return ShortList{First: slices.Clone(names[:n]), More: len(names) - n}
}
