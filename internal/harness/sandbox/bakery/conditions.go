package bakery

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"gopkg.in/macaroon.v2"
)

const (
	userCondition   = "declared username "
	expiryCondition = "time-before "
)

var errExpired = errors.New("macaroon has expired")

func expiryAfter(lifetime time.Duration) string {
	return expiryCondition + time.Now().Add(lifetime).UTC().Format(time.RFC3339Nano)
}

// arguments returns what follows prefix in each condition that has it.
func arguments(ms macaroon.Slice, prefix string) []string {
	var found []string
	for _, m := range ms {
		if m == nil {
			continue
		}
		for _, caveat := range m.Caveats() {
			if argument, ok := strings.CutPrefix(string(caveat.Id), prefix); ok {
				found = append(found, argument)
			}
		}
	}
	return found
}

// Claimed returns the first user whom the macaroons name, or "". It verifies nothing.
func Claimed(logins []macaroon.Slice) string {
	if users := arguments(slices.Concat(logins...), userCondition); len(users) > 0 {
		return users[0]
	}
	return ""
}

// expiry returns the earliest time at which one of the macaroons expires, or
// the end of the longest login if that is sooner.
func expiry(ms macaroon.Slice) time.Time {
	earliest := time.Now().Add(dischargeLifetime)
	for _, text := range arguments(ms, expiryCondition) {
		if t, err := time.Parse(time.RFC3339Nano, text); err == nil && t.Before(earliest) {
			earliest = t
		}
	}
	return earliest.UTC()
}

// check reports whether a condition holds now for user.
func check(condition, user string) error {
	if condition == userCondition+user {
		return nil
	}
	text, isExpiry := strings.CutPrefix(condition, expiryCondition)
	deadline, err := time.Parse(time.RFC3339Nano, text)
	switch {
	case !isExpiry || err != nil:
		return fmt.Errorf("caveat %q not satisfied", condition)
	case !time.Now().Before(deadline):
		return errExpired
	}
	return nil
}
