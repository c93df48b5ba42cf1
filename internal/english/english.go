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

// Named returns "unit db/0" or "units db/0, db/1", cutting a long list short.
func Named[S ~string](noun string, names []S) string {
	return Plural(len(names), noun) + " " + Join(names)
}

// Count returns "1 unit" or "3 units".
func Count(n int, noun string) string {
	return fmt.Sprintf("%d %s", n, Plural(n, noun))
}

// Plural returns the form of a noun for a number of them. Juju's "saas" has only one.
func Plural(n int, noun string) string {
	if n == 1 || noun == "saas" {
		return noun
	}
	return noun + "s"
}
