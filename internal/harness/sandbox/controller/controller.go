// Package controller puts together a Juju controller that lives in memory: its
// users and models, behind the facades and a TLS server.
package controller

import (
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"
	"gopkg.in/macaroon.v2"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/apiserver"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/facades"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// The administrator's login.
const (
	AdminUser     = "admin"
	AdminPassword = "dummy-secret"
)

// Controller is a running controller. It is safe for concurrent use.
type Controller struct {
	*apiserver.Server
	uuid    string
	release facades.Release
	bakery  *apiserver.Bakery

	mu     sync.Mutex
	users  map[string]facades.User // By name.
	models map[string]*state.Model // By UUID.
}

// Start starts a controller that imitates a release, such as "3.6".
func Start(release string) (*Controller, error) {
	c := &Controller{
		uuid:   uuid.NewString(),
		bakery: apiserver.NewBakery(),
		users:  map[string]facades.User{AdminUser: {Name: AdminUser, Password: AdminPassword, Superuser: true, Created: time.Now()}},
		models: map[string]*state.Model{},
	}
	var err error
	if c.release, err = facades.FindRelease(release); err != nil {
		return nil, err
	}
	if c.Server, err = apiserver.Start(facades.New(c, c.release, c.bakery)); err != nil {
		return nil, fmt.Errorf("cannot start controller: %w", err)
	}
	return c, nil
}

// UUID identifies the controller.
func (c *Controller) UUID() string { return c.uuid }

// Version is that of the Juju which it imitates.
func (c *Controller) Version() string { return c.release.Version.String() }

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
