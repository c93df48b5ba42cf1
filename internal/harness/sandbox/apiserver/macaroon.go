package apiserver

import (
	"sync"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/bakery"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/candid"
)

// How long a login macaroon is good for. Read in Juju's source.
const (
	localLifetime    = 24 * time.Hour
	externalLifetime = time.Hour
)

// Bakery holds what a controller needs for the macaroons that stand in for passwords.
type Bakery struct {
	// Local and External serve the two kinds of user, and refuse each other's macaroons.
	Local, External *bakery.Oven

	mu       sync.Mutex
	provider *candid.Provider
}

// NewBakery returns a bakery that accepts only its own macaroons.
func NewBakery() *Bakery {
	return &Bakery{Local: bakery.NewOven("juju model", localLifetime), External: bakery.NewOven("juju model", externalLifetime)}
}

// Provider returns the identity provider of external users. The first call starts it.
func (b *Bakery) Provider() (_ *candid.Provider, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.provider == nil {
		b.provider, err = candid.Start()
	}
	return b.provider, err
}

// Close stops the identity provider, if it was started.
func (b *Bakery) Close() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.provider == nil {
		return nil
	}
	return b.provider.Close()
}
