// Package link is the network between Juju clients and the API server: a
// proxy that adds latency, records calls and injects faults.
package link

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gorilla/websocket"
)

// Config says what a link leads to, and whom it tells about the traffic.
type Config struct {
	// Upstream is the API server's address, and UpstreamTLS verifies it.
	Upstream    string
	UpstreamTLS *tls.Config
	// Certificate is presented to clients.
	Certificate tls.Certificate
	// Wrote is called when the server has handled a write, before the client
	// hears of it.
	Wrote func()
	// Target names a model for the record, or the controller if the UUID is empty.
	Target func(modelUUID string) string
}

// Link is a proxy on a loopback port of its own.
type Link struct {
	config    Config
	wire      *wire
	server    *http.Server
	transport *http.Transport
	*trunk
}

// A trunk is what a link shares with its branches: one record, and one set of faults.
type trunk struct {
	inventor inventor

	mu       sync.Mutex
	branches []*Link // The first link is one of them.
	calls    []Call
	targets  []string
	inFlight int
	peak     int
	writing  int // How many of the calls in flight are writes.
	itemTime time.Duration
	faults   []*fault
	hold     *hold
	facades  map[string]int
	version  string
	// constraints are added to those in replies.
	constraints map[string]string
	// statusRaces is how many more statuses lose a race.
	statusRaces int
	// starting is how many more requests find the API not yet up.
	starting   int
	violations []string
}

// Open starts a link.
func Open(config Config) (*Link, error) {
	return open(config, &trunk{facades: map[string]int{}, constraints: map[string]string{}})
}

// Branch starts a link to another server, which has l's delay, record and faults. Only
// Addr, Silence and Refuse tell the two apart.
func (l *Link) Branch(config Config) (*Link, error) {
	branch, err := open(config, l.trunk)
	if err == nil {
		branch.wire.setDelay(l.wire.roundTrip())
	}
	return branch, err
}

func open(config Config, t *trunk) (*Link, error) {
	w, err := listen()
	if err != nil {
		return nil, fmt.Errorf("cannot open link: %w", err)
	}
	l := &Link{config: config, wire: w, transport: &http.Transport{TLSClientConfig: config.UpstreamTLS}, trunk: t}
	l.server = &http.Server{
		Handler: http.HandlerFunc(l.route),
		// Broken connections are this package's business, not news.
		ErrorLog: log.New(io.Discard, "", 0),
	}
	listener := tls.NewListener(w, &tls.Config{Certificates: []tls.Certificate{config.Certificate}})
	go func() { _ = l.server.Serve(listener) }() // Ends when the link is closed.
	t.mu.Lock()
	defer t.mu.Unlock()
	t.branches = append(t.branches, l)
	return l, nil
}

func (t *trunk) allBranches() []*Link {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.branches)
}

// Addr is the address that clients dial.
func (l *Link) Addr() *net.TCPAddr { return l.wire.addr() }

// Close drops every connection and frees the ports.
func (l *Link) Close() error {
	l.Release()
	var errs []error
	for _, branch := range l.allBranches() {
		branch.transport.CloseIdleConnections()
		errs = append(errs, branch.server.Close())
	}
	return errors.Join(errs...)
}

// SetDelay sets the round-trip time, for open connections too.
func (l *Link) SetDelay(d time.Duration) {
	for _, branch := range l.allBranches() {
		branch.wire.setDelay(d)
	}
}

// Silence makes the link accept connections but carry nothing.
func (l *Link) Silence() { l.wire.silence() }

// Refuse closes every connection, and each new one as it arrives.
func (l *Link) Refuse() { l.wire.refuse() }

// StartUp answers the next n requests with 404, as a controller does between opening
// its port and starting its API. Read in Juju's source.
func (l *Link) StartUp(n int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.starting = n
}

func (l *Link) isStarting() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.starting == 0 {
		return false
	}
	l.starting--
	return true
}

// OfferFacade makes logins offer only that version of the facade.
func (l *Link) OfferFacade(name string, version int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.facades[name] = version
}

// ClaimVersion makes logins report that version of Juju.
func (l *Link) ClaimVersion(version string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.version = version
}

// Reset removes the delays and every fault. It keeps the record of calls.
func (l *Link) Reset() {
	l.SetItemTime(0)
	l.Release()
	for _, branch := range l.allBranches() {
		branch.wire.reset()
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.faults, l.hold = nil, nil
	clear(l.facades)
	clear(l.constraints)
	l.version, l.statusRaces, l.starting = "", 0, 0
}

// Violations returns what the server has reported as breaking Juju's schema, on
// any of the link's connections. Reset does not forget them.
func (l *Link) Violations() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.violations)
}

func (l *Link) recordViolation(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.violations = append(l.violations, text)
}

var modelInPath = regexp.MustCompile(`^/model[/-]([^/]+)`)

func (l *Link) targetOf(req *http.Request) string {
	if match := modelInPath.FindStringSubmatch(req.URL.Path); match != nil {
		return l.config.Target(match[1])
	}
	return l.config.Target("")
}

func (l *Link) route(w http.ResponseWriter, r *http.Request) {
	if l.isStarting() {
		http.NotFound(w, r)
		return
	}
	if websocket.IsWebSocketUpgrade(r) && strings.HasSuffix(r.URL.Path, "/api") {
		l.serveRPC(w, r)
		return
	}
	l.serveHTTP(w, r)
}
