package jaas

import (
	"crypto/rand"
	"encoding/base64"
	"net/http"
	"sync"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/apiserver"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/audit"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/candid"
)

// DefaultIdle is how long JIMM waits for a ping. Read in JIMM's source.
const DefaultIdle = 90 * time.Second

const pathPrefix = "/jimm"

// JIMM's error codes.
const (
	fatalLogin     = "fatal login error"
	notFound       = "not found"
	notImplemented = "not implemented"
	notSupported   = "not supported"
	tokenInvalid   = "session token invalid"
	unauthorized   = "unauthorized access"
)

// Account is a user of a Front.
type Account struct {
	Name string
	// Token is what the controller takes from the front as this user's login.
	Token string
}

// Config describes a Front.
type Config struct {
	Upstream Upstream
	// Provider is where a device login takes place. Its CA certifies the front.
	Provider *candid.Provider
	Log      *audit.Log
	// Idle is how long a connection lasts without a ping.
	Idle time.Duration
	// Person logs in with a session token, and Service with the client credentials.
	Person, Service        Account
	ClientID, ClientSecret string
}

// Front is a JIMM with one person and one service account.
type Front struct {
	server
	config Config

	mu sync.Mutex
	// sessions says of each session token whether it is still valid.
	sessions map[string]bool
}

// StartFront starts a front.
func StartFront(config Config) (*Front, error) {
	f := &Front{config: config, sessions: map[string]bool{}}
	mux := http.NewServeMux()
	f.handleRPC(mux, f.serveRPC)
	mux.HandleFunc("/", f.serveUpload)
	return f, f.start(config.Provider.Authority, config.Upstream, http.StripPrefix(pathPrefix, mux))
}

// Endpoint is the front's address, with its path.
func (f *Front) Endpoint() string { return f.addr + pathPrefix }

// NewSessionToken returns a token of the person. A real one is a JWT, in base64.
func (f *Front) NewSessionToken() string {
	token := base64.StdEncoding.EncodeToString([]byte(rand.Text()))
	f.mu.Lock()
	defer f.mu.Unlock()
	f.sessions[token] = true
	return token
}

// Expire makes every session token so far invalid.
func (f *Front) Expire() {
	f.mu.Lock()
	defer f.mu.Unlock()
	for token := range f.sessions {
		f.sessions[token] = false
	}
}

// A proof is what came of checking a client's credentials.
type proof struct {
	kind    audit.Kind
	account Account
	err     error
}

func (f *Front) record(p proof, ok bool) {
	f.config.Log.Record(audit.Attempt{Kind: p.kind, User: p.account.Name, OK: ok})
}

// checkSessionToken gives the code that starts a device login only for a token
// that is missing or expired. VerifySessionToken gives any other no code, and its
// caller makes that fatal. Read in JIMM's source. That an unknown token in base64
// is a JWT with a bad signature is assumed.
func (f *Front) checkSessionToken(token string) proof {
	f.mu.Lock()
	defer f.mu.Unlock()
	p := proof{kind: audit.SessionToken, account: f.config.Person}
	_, undecodable := base64.StdEncoding.DecodeString(token)
	switch valid, known := f.sessions[token]; {
	case token == "":
		p.err = apiserver.Errorf(tokenInvalid, "no token presented")
	case undecodable != nil:
		p.err = apiserver.Errorf(fatalLogin, "failed to decode token: %v", undecodable)
	case !known:
		p.err = apiserver.Errorf(fatalLogin, "could not verify message using any of the signatures or keys")
	case !valid:
		p.err = apiserver.Errorf(tokenInvalid, "JIMM session token expired")
	}
	return p
}

// checkClientCredentials was read in JIMM's source.
func (f *Front) checkClientCredentials(id, secret string) proof {
	p := proof{kind: audit.ClientCredentials, account: f.config.Service}
	if id != f.config.ClientID || secret != f.config.ClientSecret {
		p.err = apiserver.Errorf(unauthorized, "invalid client credentials")
	}
	return p
}
