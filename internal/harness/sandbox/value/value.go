// Package value parses and prints Juju's small values: bases, channels,
// constraints, sizes, storage directives, names, URLs and versions.
//
// The plugin has parsers of its own. These are kept apart from them, so that a
// mistake in one is not hidden by the same mistake in the other.
package value

import (
	"fmt"
	"regexp"
	"slices"
)

// DefaultArchitecture is what Juju assumes when no constraint names one.
const DefaultArchitecture = "amd64"

// Architectures lists the ones that Juju supports.
func Architectures() []string { return []string{"amd64", "arm64", "ppc64el", "s390x", "riscv64"} }

// IsArchitecture reports whether Juju supports an architecture.
func IsArchitecture(s string) bool { return slices.Contains(Architectures(), s) }

// whole compiles a pattern that must match all of a text.
func whole(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)$`) }

// notValid words an error as Juju does.
func notValid(kind, text string) error { return fmt.Errorf("%s %q not valid", kind, text) }
