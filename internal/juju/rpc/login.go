package rpc

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/juju/names"
)

const (
	loginTimeout = 15 * time.Second
	// clientVersion is for controllers from before 2024, which refuse most calls
	// from a client of another major version. Later ones do not look.
	clientVersion = "3.6.11"
	bakeryVersion = 3
)

// ErrLoginExpired means that the controller accepts none of the stored macaroons.
var ErrLoginExpired = errors.New("the stored login is missing or has expired")

// Credentials are a user's name, and either a password or macaroons.
type Credentials struct {
	User     string
	Password string
	// Each of Macaroons is a JSON list: one macaroon, and then its discharges.
	Macaroons []json.RawMessage
}

// tag is empty for an external user, whom the controller knows by the macaroons alone.
func (c Credentials) tag() string {
	if !names.IsLocalUser(c.User) {
		return ""
	}
	return names.UserTag(c.User)
}

// Session is what the controller says at login.
type Session struct {
	ServerVersion  string
	ControllerUUID string
	User           string
	Superuser      bool
	// Facades holds the versions on offer, by name.
	Facades map[string][]int
	// Endpoints are the controller's addresses that another host could use.
	Endpoints []string
}

// Conn is a connection that has logged in. It is safe for concurrent use.
type Conn struct {
	*calls
	Session Session

	route       route
	credentials Credentials
}

// Open logs in to a model, or to the controller itself if modelUUID is empty.
// No credential is sent until the certificate has been verified.
func Open(ctx context.Context, controller Controller, modelUUID string, credentials Credentials) (*Conn, error) {
	socket, won, err := controller.race(ctx, modelUUID)
	if err != nil {
		return nil, err
	}
	c := &Conn{calls: newCalls(socket), route: won, credentials: credentials}
	if c.Session, err = c.login(ctx); err != nil {
		c.Close()
		return nil, err
	}
	logger.Debugf("logged in at %s as %s, to Juju %s", won.root.Host, c.Session.User, c.Session.ServerVersion)
	go c.keepAlive()
	return c, nil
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

type loginResult struct {
	// A demand for a discharge is not an error. It comes in place of all the rest.
	Discharge       *json.RawMessage `json:"discharge-required"`
	BakeryDischarge *json.RawMessage `json:"bakery-discharge-required"`

	ServerVersion string `json:"server-version"`
	ControllerTag string `json:"controller-tag"`
	UserInfo      struct {
		Identity         string `json:"identity"`
		ControllerAccess string `json:"controller-access"`
	} `json:"user-info"`
	Facades []struct {
		Name     string `json:"name"`
		Versions []int  `json:"versions"`
	} `json:"facades"`
	Servers [][]struct {
		Value string `json:"value"`
		Port  int    `json:"port"`
		Scope string `json:"scope"`
	} `json:"servers"`
}

func (c *Conn) login(ctx context.Context) (Session, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, loginTimeout, &ReplyLost{errors.New("it does not answer the login")})
	defer cancel()
	var result loginResult
	err := c.Call(ctx, "Admin", 3, "Login", loginRequest{
		AuthTag: c.credentials.tag(), Password: c.credentials.Password, Macaroons: c.credentials.Macaroons,
		BakeryVersion: bakeryVersion, ClientVersion: clientVersion, Command: "juju-bundler",
	}, &result)
	switch {
	case err != nil:
		return Session{}, err
	case result.Discharge != nil || result.BakeryDischarge != nil:
		return Session{}, ErrLoginExpired
	case len(result.Facades) == 0 || result.UserInfo.Identity == "":
		return Session{}, &Unreadable{Call: "Admin.Login", Cause: errors.New("it names no facades, or no user")}
	}
	return result.session(), nil
}

func (r loginResult) session() Session {
	s := Session{
		ServerVersion:  r.ServerVersion,
		ControllerUUID: strings.TrimPrefix(r.ControllerTag, "controller-"),
		User:           names.UserID(strings.TrimPrefix(r.UserInfo.Identity, "user-")),
		Superuser:      r.UserInfo.ControllerAccess == "superuser",
		Facades:        map[string][]int{},
	}
	for _, facade := range r.Facades {
		s.Facades[facade.Name] = facade.Versions
	}
	for _, server := range r.Servers {
		for _, address := range server {
			if address.Scope != "local-machine" && address.Scope != "link-local" {
				s.Endpoints = append(s.Endpoints, net.JoinHostPort(address.Value, strconv.Itoa(address.Port)))
			}
		}
	}
	return s
}
