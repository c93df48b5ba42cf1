// Package candid is an external identity provider. It discharges macaroons as
// Candid does, and is where a person logs in with a browser.
package candid

import (
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net/http"
	"sync"
	"time"

	"gopkg.in/macaroon.v2"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/bakery"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/certs"
)

// Host is the provider's host, under which a client files its cookie.
const Host = "127.0.0.1"

// cookieLifetime is how long the provider remembers a person. Assumed.
const cookieLifetime = 6 * time.Hour

// Provider serves HTTPS on loopback. It is safe for concurrent use.
type Provider struct {
	// Authority stands for the public CAs. It is unrelated to any controller's.
	Authority *certs.Authority
	url       string
	http      *http.Server
	oven      *bakery.Oven

	mu      sync.Mutex
	caveats map[string]caveat // By payload.
	visits  map[string]*Visit // By ID.
	// awaited holds the visits that a client is waiting for, oldest first.
	awaited []*Visit
	// arrival is closed and replaced when awaited grows.
	arrival chan struct{}
}

// A caveat is one that the provider can discharge.
type caveat struct {
	bakery.Caveat
	// expected is who would log in for it, or "" if that is not known.
	expected string
}

// Start starts a provider under a new CA.
func Start() (*Provider, error) {
	authority, err := certs.NewAuthority()
	if err != nil {
		return nil, err
	}
	certificate, err := authority.Issue(Host)
	if err != nil {
		return nil, err
	}
	listener, err := tls.Listen("tcp", Host+":0", &tls.Config{Certificates: []tls.Certificate{certificate}})
	if err != nil {
		return nil, fmt.Errorf("cannot start the identity provider: %w", err)
	}
	p := &Provider{
		Authority: authority,
		url:       "https://" + listener.Addr().String(),
		oven:      bakery.NewOven("identity", cookieLifetime),
		caveats:   map[string]caveat{},
		visits:    map[string]*Visit{},
		arrival:   make(chan struct{}),
	}
	mux := http.NewServeMux()
	mux.Handle("POST /discharge", endpoint(p.discharge))
	mux.Handle("GET /login", endpoint(p.login))
	mux.Handle("GET /wait-token", endpoint(p.waitToken))
	p.http = &http.Server{Handler: mux, ErrorLog: log.New(io.Discard, "", 0)}
	go func() { _ = p.http.Serve(listener) }() // Ends when the provider is closed.
	return p, nil
}

// URL is the location of the provider's caveats.
func (p *Provider) URL() string { return p.url }

// Close stops listening, and drops every connection.
func (p *Provider) Close() error { return p.http.Close() }

// NewCaveat returns a caveat that the provider discharges for any user. If it
// takes a visit, and no cookie names another user, expected is the one who logs in.
func (p *Provider) NewCaveat(version bakery.Version, expected string) bakery.Caveat {
	c := bakery.NewCaveat(p.url, version)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.caveats[c.Payload] = caveat{c, expected}
	return c
}

// Cookie returns the cookie by which the provider knows user again.
func (p *Provider) Cookie(user string) (*http.Cookie, error) {
	m, err := p.oven.Declare(user)
	if err != nil {
		return nil, err
	}
	return identityCookie(macaroon.Slice{m})
}

// identityCookie has the name that Candid gives it. Read in Candid's source.
func identityCookie(login macaroon.Slice) (*http.Cookie, error) {
	return bakery.NewCookie("identity", login)
}

// Expire makes every cookie and token of user so far invalid.
func (p *Provider) Expire(user string) { p.oven.Expire(user) }
