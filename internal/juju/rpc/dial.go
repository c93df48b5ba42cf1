package rpc

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/gorilla/websocket"
)

const (
	// dialEvery is the head start that each endpoint has over the next.
	dialEvery = 50 * time.Millisecond
	// dialTimeout bounds reaching one endpoint.
	dialTimeout = 15 * time.Second
)

// Controller says where a controller is, and how to know it.
type Controller struct {
	// Endpoints are "host:port", and may go on with a path.
	Endpoints []string
	// CACert is PEM. If it is empty, the system's roots are trusted.
	CACert         string
	PublicHostname string
	// DNSCache holds addresses by host name, for when the name leads nowhere.
	DNSCache map[string][]string
	// Tunnel, if set, makes every connection, whatever its endpoint.
	Tunnel func(context.Context) (net.Conn, error)
}

// Untrusted means that an endpoint's certificate is not the controller's. Nothing
// was sent to it.
type Untrusted struct {
	Endpoint string
	Cause    error
}

func (e *Untrusted) Error() string {
	return fmt.Sprintf("the certificate at %s cannot be trusted: %v", e.Endpoint, e.Cause)
}

func (e *Untrusted) Unwrap() error { return e.Cause }

// Proxied is a failure to reach an endpoint through a proxy.
type Proxied struct {
	// Proxy is "host:port". Its URL may hold a password.
	Proxy string
	Cause error
}

func (e *Proxied) Error() string { return fmt.Sprintf("through the proxy %s: %v", e.Proxy, e.Cause) }
func (e *Proxied) Unwrap() error { return e.Cause }

// An attempt is how dialling one endpoint ended.
type attempt struct {
	socket *websocket.Conn
	route  route
	err    error
}

// race dials the endpoints side by side, since some of a controller's addresses
// normally drop every packet. It keeps the first websocket to open.
func (c Controller) race(ctx context.Context, modelUUID string) (*websocket.Conn, route, error) {
	if len(c.Endpoints) == 0 {
		return nil, route{}, errors.New("it has no API endpoints")
	}
	// A socket that took on ctx's deadline could fail an instant before ctx ends, and
	// running out of time would then pass for an unreachable controller.
	racing, finish := context.WithCancel(context.WithoutCancel(ctx))
	defer finish()
	attempts := make(chan attempt)
	// Shuffling spreads clients over a controller's machines.
	for turn, i := range rand.Perm(len(c.Endpoints)) {
		go func() {
			select {
			case <-time.After(time.Duration(turn) * dialEvery):
			case <-racing.Done():
				return
			}
			a := c.try(racing, c.Endpoints[i], modelUUID)
			select {
			case attempts <- a:
			case <-racing.Done():
				if a.socket != nil {
					_ = a.socket.Close()
				}
			}
		}()
	}
	var failures []error
	for range c.Endpoints {
		select {
		case a := <-attempts:
			if a.err == nil {
				return a.socket, a.route, nil
			}
			logger.Debugf("cannot connect: %v", a.err)
			failures = append(failures, a.err)
		case <-ctx.Done():
			return nil, route{}, context.Cause(ctx)
		}
	}
	return nil, route{}, mostTelling(failures)
}

// mostTelling prefers what an endpoint said to the silence of another. The result
// is NotSent if any endpoint was out of reach, since that one may yet come back.
func mostTelling(failures []error) error {
	answered := slices.IndexFunc(failures, func(err error) bool { return !isNotSent(err) })
	switch {
	case answered < 0:
		return failures[0]
	case slices.ContainsFunc(failures, isNotSent):
		return &NotSent{failures[answered]}
	}
	return failures[answered]
}

func isNotSent(err error) bool {
	_, ok := errors.AsType[*NotSent](err)
	return ok
}

// try dials one endpoint, under each certificate that the controller may have.
func (c Controller) try(ctx context.Context, endpoint, modelUUID string) attempt {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	routes, err := c.routesTo(endpoint)
	if err != nil {
		return attempt{err: err}
	}
	var untrusted error
	for _, r := range routes {
		socket, err := r.openSocket(ctx, modelUUID)
		if _, ok := errors.AsType[*Untrusted](err); !ok {
			return attempt{socket, r, err}
		}
		untrusted = cmp.Or(untrusted, err)
	}
	return attempt{err: untrusted}
}

func (r route) openSocket(ctx context.Context, modelUUID string) (*websocket.Conn, error) {
	address, header := r.root.JoinPath("api"), http.Header{}
	if modelUUID != "" {
		address = r.root.JoinPath("model", modelUUID, "api")
		// JAAS keeps a client from models of a later major version than this.
		header.Set("X-Juju-ClientVersion", "4.0.13")
	}
	address.Scheme = "wss"
	dialer := websocket.Dialer{NetDialContext: r.dial, TLSClientConfig: r.tls, Proxy: http.ProxyURL(r.proxy)}
	socket, reply, err := dialer.DialContext(ctx, address.String(), header)
	if reply != nil {
		defer reply.Body.Close()
	}
	switch {
	case err != nil && r.proxy != nil:
		return nil, &Proxied{Proxy: r.proxy.Host, Cause: dialFailure(r.root, reply, err)}
	case err != nil:
		return nil, dialFailure(r.root, reply, err)
	}
	socket.SetReadLimit(maxReply)
	return socket, nil
}

func dialFailure(endpoint *url.URL, reply *http.Response, err error) error {
	if unverified, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return &Untrusted{Endpoint: endpoint.Host, Cause: unverified.Err}
	}
	if reply == nil {
		return &NotSent{fmt.Errorf("%s: %w", endpoint.Host, err)}
	}
	err = fmt.Errorf("%s answers %s", endpoint.Host, reply.Status)
	if reply.StatusCode == http.StatusNotFound || reply.StatusCode >= http.StatusInternalServerError {
		// A controller that is starting answers 404 until its API is up, and then 503.
		// A model that does not exist is refused only at login.
		return &NotSent{err}
	}
	return err
}
