package server

import (
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/audit"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/jaas"
)

// logins holds a session's added users, and the services through which they log in.
type logins struct {
	log audit.Log

	mu       sync.Mutex
	users    []addedUser // Oldest first.
	services []io.Closer
}

type addedUser struct {
	controller *linkedController
	name       string
	// external says that the user logs in at the identity provider.
	external bool
	// front is nil unless the user logs in at JAAS.
	front *jaas.Front
}

func (l *logins) add(user addedUser) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.users = append(l.users, user)
}

func (l *logins) usersOf(c *linkedController) []addedUser {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(l.users), func(user addedUser) bool { return user.controller != c })
}

// own has a service closed with the session.
func (l *logins) own(service io.Closer) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.services = append(l.services, service)
}

func (l *logins) close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	var errs []error
	for _, service := range l.services {
		errs = append(errs, service.Close())
	}
	l.services = nil
	return errors.Join(errs...)
}
