// Package arch names the processor architectures that Juju runs on.
package arch

import (
	"fmt"
	"slices"
	"strings"
)

// DefaultArchitecture is what Juju gives a machine or a charm for which none is asked.
const DefaultArchitecture = "amd64"

var supported = []string{"amd64", "arm64", "ppc64el", "riscv64", "s390x"}

// IsSupported reports whether name is Juju's name for an architecture. Other
// names for the same one, such as x86_64, are not.
func IsSupported(name string) bool {
	return slices.Contains(supported, name)
}

// Parse reads the value of "arch" in constraints or hardware, which may be empty.
func Parse(text string) (string, error) {
	if text != "" && !IsSupported(text) {
		return "", fmt.Errorf("%q is not one of %s", text, strings.Join(supported, ", "))
	}
	return text, nil
}
