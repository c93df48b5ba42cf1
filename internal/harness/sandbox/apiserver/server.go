// Package apiserver is the transport of a Juju controller: TLS, websockets and
// the RPC envelope. What a call means is up to a Handler.
package apiserver

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"

	"github.com/gorilla/websocket"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/schema"
)

// Handler is the controller behind a Server.
type Handler interface {
	// Connect is called for each websocket. modelUUID is as the client gave it,
	// and empty for a connection to the controller. Juju accepts the websocket of
	// a model that it does not have, and refuses the login.
	Connect(modelUUID string) Conn
	// Handler serves every other path.
	http.Handler
}

// Conn answers the calls of one websocket. They are concurrent, and go on after
// the client has gone.
type Conn interface {
	// Call gets "{}" for absent params. A nil reply is sent as "{}". An error is
	// sent with the code and info of the first *Error in its tree.
	Call(facade string, version int, method string, params json.RawMessage) (reply any, err error)
}

// Server listens on loopback. A controller can embed it.
type Server struct {
	identity
	handler  Handler
	schema   *schema.Schema
	listener net.Listener
	http     *http.Server
	// hangUp ends the websockets, which the HTTP server no longer tracks.
	hangUp context.CancelFunc
}

// Start makes a new CA, and serves handler under it. A request or reply that violates
// checks ends its connection.
func Start(handler Handler, checks *schema.Schema) (*Server, error) {
	id, err := newIdentity()
	if err != nil {
		return nil, fmt.Errorf("cannot make certificates: %w", err)
	}
	listener, err := tls.Listen("tcp", "127.0.0.1:0", &tls.Config{Certificates: []tls.Certificate{id.server}, MinVersion: tls.VersionTLS12})
	if err != nil {
		return nil, fmt.Errorf("cannot listen: %w", err)
	}
	ctx, hangUp := context.WithCancel(context.Background())
	s := &Server{identity: id, handler: handler, schema: checks, listener: listener, hangUp: hangUp}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /api", s.serveAPI)
	mux.HandleFunc("GET /model/{uuid}/api", s.serveAPI)
	mux.Handle("/", handler)
	s.http = &http.Server{Handler: mux, BaseContext: func(net.Listener) context.Context { return ctx }}
	go func() {
		if err := s.http.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			log.Printf("cannot serve the API: %v", err)
		}
	}()
	return s, nil
}

// Addr is the server's host and port.
func (s *Server) Addr() string { return s.listener.Addr().String() }

// Close stops listening, and drops every connection.
func (s *Server) Close() error {
	s.hangUp()
	return s.http.Close()
}

func (s *Server) serveAPI(w http.ResponseWriter, r *http.Request) {
	upgrader := websocket.Upgrader{CheckOrigin: func(*http.Request) bool { return true }}
	ws, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return // Upgrade has answered.
	}
	modelUUID := r.PathValue("uuid")
	sock := &socket{
		ws:      ws,
		conn:    s.handler.Connect(modelUUID),
		schema:  s.schema,
		onModel: modelUUID != "",
		reports: r.Header.Get(ReportHeader) != "",
	}
	// The request's context also ends when this function returns.
	context.AfterFunc(r.Context(), sock.drop)
	sock.serve()
}
