// Package english words lists and counts.
package english

import (
	"fmt"
	"strings"
)

// maxListed is how many names a message spells out.
const maxListed = 12

// Join lists names for a message, cutting a long list short.
func Join(names []string) string {
	if len(names) > maxListed {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxListed], ", "), len(names)-maxListed)
	}
	return strings.Join(names, ", ")
}

// Count returns "1 unit" or "3 units".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
