package controller

import (
	"fmt"
	"strings"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/audit"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/facades"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// AddUser creates a local user who can log in and nothing more. It adds a number
// to a name that is taken, and returns the name used.
func (c *Controller) AddUser(name, password string) (string, error) {
	return c.addUser(name, "", facades.User{Password: password})
}

// AddExternalUser is AddUser for NAME@DOMAIN. A user of JAAS has a token, and one
// of the identity provider has none.
func (c *Controller) AddExternalUser(name, domain, token string) (string, error) {
	return c.addUser(name, "@"+domain, facades.User{Token: token})
}

func (c *Controller) addUser(name, suffix string, user facades.User) (string, error) {
	if !value.IsUser(name) || strings.Contains(name, "@") {
		return "", fmt.Errorf("cannot add user %q: want a user's name, with no domain", name)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	user.Name, user.Created = name+suffix, time.Now()
	for n := 2; c.users[user.Name].Name != ""; n++ {
		user.Name = fmt.Sprintf("%s%d%s", name, n, suffix)
	}
	c.users[user.Name] = user
	return user.Name, nil
}

// AuditUser has a user's attempts to log in recorded in log.
func (c *Controller) AuditUser(name string, log *audit.Log) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if user, ok := c.users[name]; ok {
		user.Logins = log
		c.users[name] = user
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
