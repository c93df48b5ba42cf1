// Package link is the network between Juju clients and the API server: a
// proxy that adds latency, records calls and injects faults.
package link

import (
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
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
}

// Link is a proxy on a loopback port of its own.
type Link struct {
	config    Config
	wire      *wire
	server    *http.Server
	transport *http.Transport
	inventor  inventor

	mu       sync.Mutex
	calls    []Call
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
	w, err := listen()
	if err != nil {
		return nil, fmt.Errorf("cannot open link: %w", err)
	}
	l := &Link{
		config:      config,
		wire:        w,
		transport:   &http.Transport{TLSClientConfig: config.UpstreamTLS},
		facades:     map[string]int{},
		constraints: map[string]string{},
	}
	l.server = &http.Server{
		Handler: http.HandlerFunc(l.route),
		// Broken connections are this package's business, not news.
		ErrorLog: log.New(io.Discard, "", 0),
	}
	listener := tls.NewListener(w, &tls.Config{Certificates: []tls.Certificate{config.Certificate}})
	go func() { _ = l.server.Serve(listener) }() // Ends when the link is closed.
	return l, nil
}

// Addr is the address that clients dial.
func (l *Link) Addr() *net.TCPAddr { return l.wire.addr() }

// Close drops every connection and frees the port.
func (l *Link) Close() error {
	l.Release()
	l.transport.CloseIdleConnections()
	return l.server.Close()
}

// SetDelay sets the round-trip time, for open connections too.
func (l *Link) SetDelay(d time.Duration) { l.wire.setDelay(d) }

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
	l.wire.reset()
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
