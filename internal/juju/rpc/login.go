package rpc

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/juju/names"
)

// loginTimeout is long because a controller that has just restarted takes a user's
// login only among those of all its agents.
const loginTimeout = 5 * time.Minute

// ErrLoginExpired means that the stored login will not do, and that there is nobody
// to ask for another.
var ErrLoginExpired = errors.New("the stored login is missing or has expired")

// NotVouchedFor means that an identity provider did not confirm who the user is.
type NotVouchedFor struct{ Cause error }

func (e *NotVouchedFor) Error() string { return e.Cause.Error() }
func (e *NotVouchedFor) Unwrap() error { return e.Cause }

// A Login is a way to prove who the user is. It keeps whatever it gains in doing so
// in memory, for later connections and uploads, which may use it concurrently.
type Login interface {
	logIn(ctx context.Context, c *calls) (Session, error)
	authorize(upload *http.Request)
}

// Person is whoever is at the terminal, and so can renew a login.
type Person interface {
	// Password asks for a local user's.
	Password(ctx context.Context, user string) (string, error)
	// Visit tells them to log in at a page.
	Visit(page *url.URL)
	// EnterCode tells them to confirm a login at a page, by its code.
	EnterCode(page, code string)
}

// Session is what the controller says at login.
type Session struct {
	ServerVersion  string
	ControllerUUID string
	User           string
	Superuser      bool
	// ModelAccess is empty on a connection to the controller itself.
	ModelAccess string
	// Facades holds the versions on offer, by name.
	Facades map[string][]int
	// Endpoints are the controller's addresses that another host could use.
	Endpoints []string
}

type loginResult struct {
	ServerVersion string `json:"server-version"`
	ControllerTag string `json:"controller-tag"`
	UserInfo      struct {
		Identity         string `json:"identity"`
		ControllerAccess string `json:"controller-access"`
		ModelAccess      string `json:"model-access"`
	} `json:"user-info"`
	Facades []struct {
		Name     string `json:"name"`
		Versions []int  `json:"versions"`
	} `json:"facades"`
	Servers servers `json:"servers"`
}

func (r loginResult) session() (Session, error) {
	if len(r.Facades) == 0 || r.UserInfo.Identity == "" {
		return Session{}, &Unreadable{Call: "Admin.Login", Cause: errors.New("it names no facades, or no user")}
	}
	s := Session{
		ServerVersion:  r.ServerVersion,
		ControllerUUID: strings.TrimPrefix(r.ControllerTag, "controller-"),
		User:           names.UserID(strings.TrimPrefix(r.UserInfo.Identity, "user-")),
		Superuser:      r.UserInfo.ControllerAccess == "superuser",
		ModelAccess:    r.UserInfo.ModelAccess,
		Facades:        map[string][]int{},
		Endpoints:      r.Servers.endpoints(routable),
	}
	for _, facade := range r.Facades {
		s.Facades[facade.Name] = facade.Versions
	}
	return s, nil
}

// callPatiently calls the Admin facade, before there are pings to tell a busy
// controller from a lost one.
func (c *calls) callPatiently(ctx context.Context, version int, method string, args, reply any) error {
	ctx, cancel := context.WithTimeoutCause(ctx, loginTimeout, &ReplyLost{errors.New("it does not answer the login")})
	defer cancel()
	return c.Call(ctx, "Admin", version, method, args, reply)
}
