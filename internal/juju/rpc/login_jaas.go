package rpc

import (
	"context"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"sync"
)

// jaasAdmin is the version of the Admin facade that only JAAS has.
const jaasAdmin = 4

var badToken = regexp.MustCompile(`session token expired|failed to decode token|could not verify message`)

// ServiceLogin is that of a service account of JAAS.
type ServiceLogin struct {
	ID     string `json:"client-id"`
	Secret string `json:"client-secret"`
}

func (l ServiceLogin) logIn(ctx context.Context, c *calls) (Session, error) {
	return c.loginToJAAS(ctx, "LoginWithClientCredentials", l)
}

func (l ServiceLogin) authorize(upload *http.Request) { upload.SetBasicAuth(l.ID, l.Secret) }

// SessionLogin is that of a person who uses JAAS.
type SessionLogin struct {
	// Stored returns the token that juju has stored. It is called for each login,
	// so that a long run can use what juju has renewed.
	Stored func() (string, error)
	// Person is nil if there is nobody to ask.
	Person Person

	mu      sync.Mutex
	current sessionToken
	// denied is why the person gave no token. They are not asked again for the next connection.
	denied *NotVouchedFor
}

type sessionToken struct {
	Token string `json:"session-token"`
}

func (l *SessionLogin) logIn(ctx context.Context, c *calls) (Session, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	stored, err := l.Stored()
	if err != nil {
		return Session{}, err
	}
	for _, token := range slices.Compact([]string{l.current.Token, stored}) {
		if token == "" {
			continue
		}
		session, err := l.logInWith(ctx, c, sessionToken{token})
		if !refusesToken(err) {
			return session, err
		}
	}
	if l.Person == nil {
		return Session{}, ErrLoginExpired
	}
	if l.denied != nil {
		return Session{}, l.denied
	}
	token, err := l.askPerson(ctx, c)
	if err != nil {
		l.denied, _ = errors.AsType[*NotVouchedFor](err)
		return Session{}, err
	}
	return l.logInWith(ctx, c, token)
}

// refusesToken goes by words too, since JAAS has no code of its own for a token that it
// cannot verify, as after it has changed its key.
func refusesToken(err error) bool {
	refusal, refused := errors.AsType[*Refusal](err)
	return refused && (refusal.Code == "session token invalid" || badToken.MatchString(refusal.Message))
}

func (l *SessionLogin) logInWith(ctx context.Context, c *calls, token sessionToken) (Session, error) {
	l.current = token
	return c.loginToJAAS(ctx, "LoginWithSessionToken", token)
}

// askPerson gets a token by OAuth's device flow.
func (l *SessionLogin) askPerson(ctx context.Context, c *calls) (token sessionToken, err error) {
	var device struct {
		Page string `json:"verification-uri"`
		Code string `json:"user-code"`
	}
	if err := c.callPatiently(ctx, jaasAdmin, "LoginDevice", nil, &device); err != nil {
		return token, err
	}
	l.Person.EnterCode(device.Page, device.Code)
	waiting, done := context.WithCancel(ctx)
	defer done()
	go c.ping(waiting)
	if err := c.Call(ctx, "Admin", jaasAdmin, "GetDeviceSessionToken", nil, &token); err != nil {
		return token, &NotVouchedFor{err}
	}
	return token, nil
}

func (l *SessionLogin) authorize(upload *http.Request) {
	l.mu.Lock()
	defer l.mu.Unlock()
	upload.SetBasicAuth("", l.current.Token)
}

func (c *calls) loginToJAAS(ctx context.Context, method string, args any) (Session, error) {
	var result loginResult
	if err := c.callPatiently(ctx, jaasAdmin, method, args, &result); err != nil {
		return Session{}, err
	}
	return result.session()
}
