package controller

import (
	"fmt"
	"strings"
	"time"

	"gopkg.in/macaroon.v2"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/facades"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// AddUser creates a user who can log in and nothing more. It adds a number to a
// name that is taken, and returns the name used.
func (c *Controller) AddUser(name, password string) (string, error) {
	if !value.IsUser(name) || strings.Contains(name, "@") {
		return "", fmt.Errorf("cannot add user %q: that is not a local user's name", name)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for candidate, n := name, 2; ; candidate, n = fmt.Sprintf("%s%d", name, n), n+1 {
		if _, taken := c.users[candidate]; !taken {
			c.users[candidate] = facades.User{Name: candidate, Password: password, Created: time.Now()}
			return candidate, nil
		}
	}
}

// User finds a user.
func (c *Controller) User(name string) (facades.User, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	user, ok := c.users[name]
	return user, ok
}

// Users lists the users by name.
func (c *Controller) Users() []facades.User {
	c.mu.Lock()
	defer c.mu.Unlock()
	return state.Sorted(c.users)
}

// Macaroons returns what "juju login" would leave in a user's cookie jar.
func (c *Controller) Macaroons(user string) (macaroon.Slice, error) { return c.bakery.Mint(user) }
