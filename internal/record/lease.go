package record

import (
	"encoding/json"
	"strings"
	"time"
)

// leasePrefix differs from keyPrefix because the first release reports any key
// under that prefix which it does not know as damaged.
const leasePrefix = "lease-bundler-"

// Lease is one run's claim to be the only one that changes the model.
type Lease struct {
	// ID is part of the key. It is never used again, so that erasing a lapsed lease
	// cannot erase a later one.
	ID string `json:"-"`
	// Run identifies the holder.
	Run  string `json:"run"`
	User string `json:"user"`
	Host string `json:"host"`
	PID  int    `json:"pid"`
	// Expires is by the controller's clock.
	Expires time.Time `json:"expires"`
	// Tentative marks one whose write may have erased another's, until it is first renewed.
	Tentative bool `json:"tentative,omitempty"`
}

// Claim is how a controller has taken a run's new lease.
type Claim int

const (
	// ClaimMerged means that the lease stands beside any other run's.
	ClaimMerged Claim = iota + 1
	// ClaimReplaced means that the write has replaced all of the model's annotations. It may
	// have erased a lease that came a moment before, and one that comes after may erase it.
	ClaimReplaced
	// ClaimWithheld means that the lease was not written, since that might have undone the
	// work of a run whose lease has just appeared.
	ClaimWithheld
)

// IsLease reports whether an annotation holds a lease.
func IsLease(key string) bool { return strings.HasPrefix(key, leasePrefix) }

// Key returns the annotation that holds the lease.
func (l Lease) Key() string {
	return leasePrefix + l.ID
}

// Value returns the lease as it is stored.
func (l Lease) Value() string {
	value, _ := json.Marshal(l) // Its fields always encode.
	return string(value)
}

// Annotation returns its Key with its Value.
func (l Lease) Annotation() map[string]string {
	return map[string]string{l.Key(): l.Value()}
}

// parseLease takes a lease that cannot be read for one that has expired, so that
// it holds nobody up and the next holder erases it.
func parseLease(id, value string) Lease {
	var l Lease
	if err := json.Unmarshal([]byte(value), &l); err != nil {
		l = Lease{}
	}
	l.ID = id
	return l
}
