package bakery

import (
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"time"

	"gopkg.in/macaroon.v2"
)

// Oven mints macaroons, and accepts only its own. It is safe for concurrent use.
type Oven struct {
	location string
	lifetime time.Duration
	rootKey  []byte

	mu sync.Mutex
	// minted counts the macaroons. Each has its number as its ID.
	minted int
	// expired holds, by user, the last number that is no longer accepted.
	expired map[string]int
}

// NewOven returns an oven whose macaroons last for lifetime.
func NewOven(location string, lifetime time.Duration) *Oven {
	return &Oven{location: location, lifetime: lifetime, rootKey: []byte(rand.Text()), expired: map[string]int{}}
}

func (o *Oven) mint(version Version, conditions ...string) (*macaroon.Macaroon, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.minted++
	return mint(o.rootKey, []byte(strconv.Itoa(o.minted)), o.location, version, append(conditions, expiryAfter(o.lifetime))...)
}

// Declare returns a macaroon that is a login of user by itself.
func (o *Oven) Declare(user string) (*macaroon.Macaroon, error) {
	return o.mint(Latest, userCondition+user)
}

// Demand returns a macaroon that is a login once the caveat is discharged.
func (o *Oven) Demand(c Caveat) (Macaroon, error) {
	m, err := o.mint(c.version)
	if err != nil {
		return Macaroon{}, err
	}
	return c.addTo(m)
}

// Login returns a macaroon with its bound discharge, as a client holds them once
// the third party at location has vouched for user.
func (o *Oven) Login(location, user string) (macaroon.Slice, error) {
	c := NewCaveat(location, Latest)
	demand, err := o.Demand(c)
	if err != nil {
		return nil, err
	}
	discharge, err := c.Discharge(c.id(), user)
	if err != nil {
		return nil, err
	}
	discharge.M.Bind(demand.M.Signature())
	return macaroon.Slice{demand.M, discharge.M}, nil
}

// Expire makes every macaroon so far invalid as a login of user.
func (o *Oven) Expire(user string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.expired[user] = o.minted
}

// Verify returns the user of the first valid login. Each is a macaroon and its discharges.
func (o *Oven) Verify(logins []macaroon.Slice) (user string, err error) {
	err = errors.New("no macaroons")
	for _, login := range logins {
		if user, err = o.verify(login); err == nil {
			return user, nil
		}
	}
	return "", fmt.Errorf("verification failed: %w", err)
}

func (o *Oven) verify(login macaroon.Slice) (string, error) {
	user := Claimed([]macaroon.Slice{login})
	if user == "" || slices.Contains(login, nil) {
		return "", errors.New("no identity declared")
	}
	if err := login[0].Verify(o.rootKey, func(condition string) error { return check(condition, user) }, login[1:]); err != nil {
		return "", err
	}
	number, _ := strconv.Atoi(string(login[0].Id())) // The signature covers it.
	o.mu.Lock()
	defer o.mu.Unlock()
	if number <= o.expired[user] {
		return "", errExpired
	}
	return user, nil
}
