package value

import (
	"strconv"
	"strings"
)

const (
	numberSyntax  = `(?:0|[1-9][0-9]*)`
	nameSyntax    = `[a-z][a-z0-9]*(?:-[a-z0-9]*[a-z][a-z0-9]*)*`
	unitSyntax    = nameSyntax + `/` + numberSyntax
	machineSyntax = numberSyntax + `(?:/[a-z]+/` + numberSyntax + `)*`
	userSyntax    = `[a-zA-Z0-9][a-zA-Z0-9.+-]*[a-zA-Z0-9]`
)

var (
	namePattern     = whole(nameSyntax)
	unitPattern     = whole(unitSyntax)
	machinePattern  = whole(machineSyntax)
	userPattern     = whole(userSyntax + `(?:@` + userSyntax + `)?`)
	modelPattern    = whole(`[a-z0-9][a-z0-9-]*`)
	uuidPattern     = whole(`[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	spacePattern    = whole(`[a-z0-9]+(?:-[a-z0-9]+)*`)
	endpointPattern = whole(`[a-z][a-z0-9]*(?:[_-][a-z0-9]+)*`)
	volumePattern   = whole(`(?:(?:` + machineSyntax + `|` + unitSyntax + `)/)?` + numberSyntax)
)

// IsName reports whether s can name an application, charm, offer, store or device.
func IsName(s string) bool { return namePattern.MatchString(s) }

// IsUnit reports whether s is a unit's name, such as "db/0". A storage
// instance's ID has the same form.
func IsUnit(s string) bool { return unitPattern.MatchString(s) }

// IsMachine reports whether s is the ID of a machine or a container.
func IsMachine(s string) bool { return machinePattern.MatchString(s) }

// IsUser reports whether s is a user's name, with or without a domain.
func IsUser(s string) bool { return userPattern.MatchString(s) }

// IsModelName reports whether s can name a model.
func IsModelName(s string) bool { return modelPattern.MatchString(s) }

// IsUUID reports whether s is a UUID in lower case.
func IsUUID(s string) bool { return uuidPattern.MatchString(s) }

// IsSpace reports whether s can name a space.
func IsSpace(s string) bool { return spacePattern.MatchString(s) }

// IsEndpoint reports whether s can name a charm's endpoint.
func IsEndpoint(s string) bool { return endpointPattern.MatchString(s) }

// SplitUnit returns the application and number of a unit.
func SplitUnit(unit string) (application string, number int, err error) {
	application, digits, _ := strings.Cut(unit, "/")
	if number, err = strconv.Atoi(digits); err != nil || !IsUnit(unit) {
		return "", 0, notValid("unit name", unit)
	}
	return application, number, nil
}

// SplitEndpoint reads one end of a relation: APP or APP:ENDPOINT.
func SplitEndpoint(s string) (application, endpoint string, err error) {
	application, endpoint, named := strings.Cut(s, ":")
	if !IsName(application) || named && !IsEndpoint(endpoint) {
		return "", "", notValid("endpoint", s)
	}
	return application, endpoint, nil
}
