// Package english words lists and counts.
package english

import (
	"fmt"
	"strings"
)

// MaxListed is how many names a message spells out.
const MaxListed = 12

// Join lists names for a message, cutting a long list short.
func Join[S ~string](names []S) string {
	var first []string
	for _, name := range names[:min(len(names), MaxListed)] {
		first = append(first, string(name))
	}
	return JoinFirst(first, len(names)-len(first))
}

// JoinFirst lists some names, and says how many more there are.
func JoinFirst(first []string, more int) string {
	if more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(first, ", "), more)
	}
	return strings.Join(first, ", ")
}

// Count returns "1 unit" or "3 units".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
