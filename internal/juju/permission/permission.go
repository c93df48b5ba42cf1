// Package permission names the levels of access that a user can have.
package permission

import (
	"fmt"
	"slices"
)

// Access is a level of access. The zero value is none.
type Access string

// The levels of access to an offer.
const (
	ReadAccess    Access = "read"
	ConsumeAccess Access = "consume"
	AdminAccess   Access = "admin"
)

// Everyone is the user whose access every external user has too.
const Everyone = "everyone@external"

// offerLevels is in rising order. Each level includes those before it.
var offerLevels = []Access{ReadAccess, ConsumeAccess, AdminAccess}

// ValidateOfferAccess returns an error unless a user can be granted the level on an offer.
func ValidateOfferAccess(a Access) error {
	if !slices.Contains(offerLevels, a) {
		return fmt.Errorf("%q is not a level of access to an offer", a)
	}
	return nil
}

// GreaterOfferAccessThan reports whether a allows more on an offer than other does.
// What is not a level of an offer allows nothing.
func (a Access) GreaterOfferAccessThan(other Access) bool {
	return slices.Index(offerLevels, a) > slices.Index(offerLevels, other)
}

// OfferLevelsLost returns the levels that a change of access gives up, highest first.
func OfferLevelsLost(from, to Access) []Access {
	var lost []Access
	for _, level := range slices.Backward(offerLevels) {
		if level.GreaterOfferAccessThan(to) && !level.GreaterOfferAccessThan(from) {
			lost = append(lost, level)
		}
	}
	return lost
}
