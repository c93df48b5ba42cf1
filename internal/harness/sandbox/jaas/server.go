// Package jaas imitates JIMM, the server of JAAS, which stands between clients
// and a controller. Front is the present one, and Redirector the old. JIMM's rules
// for offers are in package facades, which applies them to a Front's users.
package jaas

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"

	"github.com/google/uuid"
	"github.com/gorilla/websocket"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/certs"
)

// Upstream is how to reach the controller behind.
type Upstream struct {
	Addr string
	TLS  *tls.Config
}

// A server is what both fronts have: a UUID and a loopback port.
type server struct {
	uuid     string
	upstream Upstream
	addr     string
	http     *http.Server
	// hangUp ends the websockets, which the HTTP server no longer tracks.
	hangUp context.CancelFunc
}

func (s *server) start(authority *certs.Authority, upstream Upstream, handler http.Handler) error {
	const host = "127.0.0.1"
	certificate, err := authority.Issue(host)
	if err != nil {
		return err
	}
	listener, err := tls.Listen("tcp", host+":0", &tls.Config{Certificates: []tls.Certificate{certificate}})
	if err != nil {
		return fmt.Errorf("cannot start JAAS: %w", err)
	}
	ctx, hangUp := context.WithCancel(context.Background())
	s.uuid, s.upstream, s.addr, s.hangUp = uuid.NewString(), upstream, listener.Addr().String(), hangUp
	s.http = &http.Server{
		Handler:     handler,
		BaseContext: func(net.Listener) context.Context { return ctx },
		ErrorLog:    log.New(io.Discard, "", 0),
	}
	go func() { _ = s.http.Serve(listener) }() // Ends when the server is closed.
	return nil
}

// UUID is what a store has as the controller's UUID.
func (s *server) UUID() string { return s.uuid }

// Close stops listening, and drops every connection.
func (s *server) Close() error {
	s.hangUp()
	return s.http.Close()
}

// handleRPC has serve take the websockets of the controller and of its models.
func (s *server) handleRPC(mux *http.ServeMux, serve func(*http.Request, relay)) {
	handle := func(w http.ResponseWriter, r *http.Request) {
		controller := s.dial(w, r)
		if controller == nil {
			return
		}
		defer controller.close()
		upgrader := websocket.Upgrader{CheckOrigin: func(*http.Request) bool { return true }}
		ws, err := upgrader.Upgrade(w, r, nil)
		if err != nil {
			return // Upgrade has answered.
		}
		client := &socket{ws: ws}
		// The request's context also ends when this function returns.
		context.AfterFunc(r.Context(), client.close)
		serve(r, relay{client: client, controller: controller, onModel: r.PathValue("uuid") != ""})
	}
	mux.HandleFunc("GET /api", handle)
	mux.HandleFunc("GET /model/{uuid}/api", handle)
}

// dial returns nil if the controller refuses, and passes the refusal on. So a
// fault behind the front looks the same to a client as it does without one.
func (s *server) dial(w http.ResponseWriter, r *http.Request) *socket {
	dialer := websocket.Dialer{TLSClientConfig: s.upstream.TLS}
	//nolint:bodyclose // The library has already read it.
	ws, resp, err := dialer.DialContext(r.Context(), "wss://"+s.upstream.Addr+r.URL.Path, nil)
	switch {
	case err == nil:
		return &socket{ws: ws}
	case resp == nil:
		panic(http.ErrAbortHandler) // This is how net/http drops a connection.
	}
	w.WriteHeader(resp.StatusCode)
	_, _ = io.Copy(w, resp.Body)
	return nil
}
