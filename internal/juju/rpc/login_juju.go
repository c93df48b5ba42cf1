package rpc

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/juju/bakery"
	"github.com/juju-bundler/juju-bundler/internal/juju/names"
)

// clientVersion is for controllers from before 2024, which refuse most calls
// from a client of another major version. Later ones do not look.
const clientVersion = "3.6.11"

// Cookies is what juju has stored of a user's logins.
type Cookies struct {
	// Macaroons are for the controller. Each is a JSON list of a macaroon and its discharges.
	Macaroons []json.RawMessage
	// Jar holds the cookies of identity providers.
	Jar http.CookieJar
}

// LocalLogin is that of a user whom the controller itself knows.
type LocalLogin struct {
	User string
	// Password is empty after juju login, which leaves a macaroon instead.
	Password string
	// Stored is called for each login, so that a long run can use what juju has renewed.
	Stored func() (Cookies, error)
	// Person is nil if there is nobody to ask.
	Person Person

	mu        sync.Mutex
	macaroons []json.RawMessage
}

// logIn holds no lock over a call, so that logins to several models overlap.
func (l *LocalLogin) logIn(ctx context.Context, c *calls) (Session, error) {
	password, macaroons, err := l.credentials()
	if err != nil {
		return Session{}, err
	}
	session, err := c.login(ctx, names.UserTag(l.User), password, macaroons)
	if _, demanded := errors.AsType[*dischargeRequired](err); !demanded || l.Person == nil {
		return session, err
	}
	// The controller would discharge its own macaroon for the same password.
	if password, err = l.askInPlaceOf(ctx, password); err != nil {
		return Session{}, err
	}
	return c.login(ctx, names.UserTag(l.User), password, nil)
}

func (l *LocalLogin) credentials() (password string, macaroons []json.RawMessage, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.Password == "" {
		stored, err := l.Stored()
		if err != nil {
			return "", nil, err
		}
		l.macaroons = stored.Macaroons
	}
	return l.Password, l.macaroons, nil
}

// askInPlaceOf asks for the password, unless another login has just done so.
func (l *LocalLogin) askInPlaceOf(ctx context.Context, refused string) (string, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.Password == refused {
		typed, err := l.Person.Password(ctx, l.User)
		if err != nil {
			return "", err
		}
		l.Password, l.macaroons = typed, nil
	}
	return l.Password, nil
}

func (l *LocalLogin) authorize(upload *http.Request) {
	l.mu.Lock()
	defer l.mu.Unlock()
	upload.SetBasicAuth(names.UserTag(l.User), l.Password)
	bakery.Authorize(upload, l.macaroons)
}

// ExternalLogin is that of a user whom an identity provider vouches for. The
// controller knows such a user by macaroons alone, each of which lasts an hour.
type ExternalLogin struct {
	// Stored and Person are as for a LocalLogin.
	Stored func() (Cookies, error)
	Person Person

	mu        sync.Mutex
	macaroons []json.RawMessage
	// gained is the last macaroon that this run has had discharged.
	gained []json.RawMessage
	// visited is the jar as it was left when the person logged in at their provider.
	visited http.CookieJar
	// denied is why their visit came to nothing. They are not asked again for the next connection.
	denied error
}

func (l *ExternalLogin) logIn(ctx context.Context, c *calls) (Session, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	stored, err := l.Stored()
	if err != nil {
		return Session{}, err
	}
	l.macaroons = slices.Concat(l.gained, stored.Macaroons)
	session, err := c.login(ctx, "", "", l.macaroons)
	demand, demanded := errors.AsType[*dischargeRequired](err)
	if !demanded || demand.macaroon == nil {
		return session, err
	}
	discharged, err := l.discharge(ctx, demand.macaroon, stored.Jar)
	if err != nil {
		return Session{}, err
	}
	l.gained = []json.RawMessage{discharged}
	l.macaroons = l.gained
	return c.login(ctx, "", "", l.macaroons)
}

func (l *ExternalLogin) discharge(ctx context.Context, m *bakery.Macaroon, jar http.CookieJar) (json.RawMessage, error) {
	if l.denied != nil {
		return nil, l.denied
	}
	if l.visited != nil {
		jar = l.visited
	}
	asked := false
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	// A provider has a limited time to answer, and a person has not.
	limit := time.AfterFunc(silenceLimit, func() { cancel(errSilent) })
	defer limit.Stop()
	discharged, err := bakery.Client{
		HTTP: &http.Client{Transport: PublicTransport, Jar: jar},
		Visit: func(page *url.URL) error {
			if l.Person == nil {
				return ErrLoginExpired
			}
			limit.Stop()
			l.visited, asked = jar, true
			l.Person.Visit(page)
			return nil
		},
	}.Discharge(ctx, m)
	if err == nil {
		return discharged, nil
	}
	refusal := &NotVouchedFor{err}
	if asked {
		l.denied = refusal
	}
	return nil, refusal
}

func (l *ExternalLogin) authorize(upload *http.Request) {
	l.mu.Lock()
	defer l.mu.Unlock()
	bakery.Authorize(upload, l.macaroons)
}

type loginRequest struct {
	AuthTag       string            `json:"auth-tag"`
	Password      string            `json:"credentials"`
	Macaroons     []json.RawMessage `json:"macaroons"`
	Nonce         string            `json:"nonce"`
	UserData      string            `json:"user-data"`
	BakeryVersion int               `json:"bakery-version"`
	ClientVersion string            `json:"client-version"`
	// Command goes to the audit log, so it holds no arguments.
	Command string `json:"cli-args"`
}

// dischargeRequired is the answer to a login with no password and no valid macaroon.
type dischargeRequired struct{ macaroon *bakery.Macaroon }

func (*dischargeRequired) Error() string { return ErrLoginExpired.Error() }
func (*dischargeRequired) Unwrap() error { return ErrLoginExpired }

func (c *calls) login(ctx context.Context, tag, password string, macaroons []json.RawMessage) (Session, error) {
	var result struct {
		loginResult
		// A demand for a discharge is not an error. It comes in place of all the rest.
		Discharge      *bakery.Macaroon `json:"bakery-discharge-required"`
		OlderDischarge *json.RawMessage `json:"discharge-required"`
	}
	err := c.callPatiently(ctx, 3, "Login", loginRequest{
		AuthTag: tag, Password: password, Macaroons: macaroons,
		BakeryVersion: bakery.Version, ClientVersion: clientVersion, Command: "juju-bundler",
	}, &result)
	switch {
	case err != nil:
		return Session{}, err
	case result.Discharge != nil || result.OlderDischarge != nil:
		return Session{}, &dischargeRequired{result.Discharge}
	}
	return result.session()
}
