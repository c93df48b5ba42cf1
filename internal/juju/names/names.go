// Package names checks the names and IDs of what a Juju model holds, and converts
// them to and from tags, by which the API refers to them.
package names

import (
	"regexp"
	"strings"
)

// DefaultSpace is the space that every model has, and that an endpoint is bound
// to unless something says otherwise.
const DefaultSpace = "alpha"

const (
	number = `(?:0|[1-9][0-9]*)`
	// Each part after a hyphen holds a letter, so that a name cannot be taken for
	// one with a unit's number or a charm's revision after it.
	name     = `[a-z][a-z0-9]*(?:-[0-9]*[a-z][a-z0-9]*)*`
	numbered = name + `/` + number
	machine  = number + `(?:/[a-z]+/` + number + `)*`
	userPart = `[a-zA-Z0-9][a-zA-Z0-9.+-]*[a-zA-Z0-9]`

	localDomain = "@local"
)

var (
	namePattern     = whole(name)
	numberedPattern = whole(numbered)
	machinePattern  = whole(machine)
	diskPattern     = whole(`(?:(?:` + machine + `|` + numbered + `)/)?` + number)
	userPattern     = whole(userPart + `(?:@` + userPart + `)?`)
	modelPattern    = whole(`[a-z0-9][a-z0-9-]*`)
	uuidPattern     = whole(`[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	spacePattern    = whole(`[a-z0-9]+(?:-[a-z0-9]+)*`)
	endpointPattern = whole(`[a-z][a-z0-9]*(?:[_-][a-z0-9]+)*`)
)

func whole(pattern string) *regexp.Regexp {
	return regexp.MustCompile(`^(?:` + pattern + `)$`)
}

// IsValidApplication reports whether name can be an application's. The names of
// charms, offers, storage and devices follow the same rule.
func IsValidApplication(name string) bool { return namePattern.MatchString(name) }

// IsValidUnit reports whether name can be a unit's, such as db/0.
func IsValidUnit(name string) bool { return numberedPattern.MatchString(name) }

// IsValidMachine reports whether id can be a machine's, such as 3 or 3/lxd/0.
func IsValidMachine(id string) bool { return machinePattern.MatchString(id) }

// IsContainerMachine reports whether a valid machine ID is a container's.
func IsContainerMachine(id string) bool { return strings.Contains(id, "/") }

// IsValidStorage reports whether id can be a storage instance's, such as data/0.
func IsValidStorage(id string) bool { return numberedPattern.MatchString(id) }

// IsValidSpace reports whether name can be a space's.
func IsValidSpace(name string) bool { return spacePattern.MatchString(name) }

// IsValidEndpoint reports whether name can be that of a charm's endpoint.
func IsValidEndpoint(name string) bool { return endpointPattern.MatchString(name) }

// IsValidModelName reports whether name can be a model's, without its owner.
func IsValidModelName(name string) bool { return modelPattern.MatchString(name) }

// IsValidUUID reports whether id can be a model's or a controller's.
func IsValidUUID(id string) bool { return uuidPattern.MatchString(id) }

// IsValidUser reports whether name can be a user's, such as ann or ann@external.
func IsValidUser(name string) bool { return userPattern.MatchString(name) }

// UserID returns a user's name as Juju reports it, which is without "@local".
func UserID(name string) string { return strings.TrimSuffix(name, localDomain) }

// IsLocalUser reports whether the controller itself keeps the user's account.
func IsLocalUser(name string) bool { return !strings.Contains(UserID(name), "@") }
