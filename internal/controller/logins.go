package controller

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/juju/clientstore"
	"github.com/juju-bundler/juju-bundler/internal/juju/names"
	"github.com/juju-bundler/juju-bundler/internal/juju/rpc"
)

// Person is whoever is at the terminal, and so can renew a login that has expired.
type Person = rpc.Person

// logins chooses how to log in to each controller, as juju would. It keeps its
// choices, so that nobody is asked the same thing twice in a run.
type logins struct {
	store *clientstore.Store
	// personFor is as for OpenStore.
	personFor func(controller string) Person

	mu     sync.Mutex
	chosen map[string]rpc.Login
}

func (l *logins) at(controller string) (rpc.Login, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.chosen[controller] == nil {
		login, err := l.choose(controller)
		if err != nil {
			return nil, err
		}
		l.chosen[controller] = login
	}
	return l.chosen[controller], nil
}

func (l *logins) choose(controller string) (rpc.Login, error) {
	if service, given := l.serviceAccount(controller); given {
		if service.ID == "" || service.Secret == "" {
			// To go on with the stored login would be to act as someone else.
			return nil, fmt.Errorf("cannot log in to controller %s: only one of JUJU_CLIENT_ID and JUJU_CLIENT_SECRET is set", controller)
		}
		return service, nil
	}
	cookies := func() (stored rpc.Cookies, err error) {
		stored.Macaroons, stored.Jar, err = l.store.Cookies(controller, time.Now())
		return stored, err
	}
	account, loggedIn := l.store.Account(controller)
	switch person := l.personFor(controller); {
	case !loggedIn:
		return nil, l.failure(controller, errors.New("the client store has no account for it"))
	case l.store.IsJAAS(controller):
		return &rpc.SessionLogin{Stored: func() (string, error) { return l.store.AccessToken(controller) }, Person: person}, nil
	case names.IsLocalUser(account.User):
		return &rpc.LocalLogin{User: account.User, Password: account.Password, Stored: cookies, Person: person}, nil
	default:
		return &rpc.ExternalLogin{Stored: cookies, Person: person}, nil
	}
}

// serviceAccount returns that of the environment, which is only for JAAS.
func (l *logins) serviceAccount(controller string) (service rpc.ServiceLogin, given bool) {
	service = rpc.ServiceLogin{ID: os.Getenv("JUJU_CLIENT_ID"), Secret: os.Getenv("JUJU_CLIENT_SECRET")}
	return service, service != rpc.ServiceLogin{} && l.store.IsJAAS(controller)
}

// owner returns the user whose model is meant by a name with no owner.
func (l *logins) owner(controller string) string {
	account, loggedIn := l.store.Account(controller)
	if service, given := l.serviceAccount(controller); given && !loggedIn {
		const domain = "@serviceaccount"
		return strings.TrimSuffix(service.ID, domain) + domain
	}
	return account.User
}

// isLoginFailure reports whether other credentials might get further.
func isLoginFailure(err error) bool {
	return errors.Is(err, rpc.ErrLoginExpired) || isA[*rpc.NotVouchedFor](err) || means(err, loginNeeded)
}

// failure says how to come by credentials that a controller will take.
func (l *logins) failure(controller string, cause error) error {
	cure := "run: juju login -c " + controller
	if _, given := l.serviceAccount(controller); given {
		cure = "check JUJU_CLIENT_ID and JUJU_CLIENT_SECRET"
	}
	if errors.Is(cause, rpc.ErrLoginExpired) {
		cause = rpc.ErrLoginExpired
	}
	return fmt.Errorf("cannot log in to controller %s: %w; %s", controller, cause, cure)
}
