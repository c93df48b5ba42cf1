// Package server puts a controller, links, catalogues and simulations together
// as sessions, and runs the commands that act on them.
package server

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"strconv"
	"sync"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charmhub"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/controller"
)

// Server is a controller and its sessions.
type Server struct {
	controller *controller.Controller
	config     controller.Config
	http       *http.Server
	// root is the URL under which commands and catalogues are served.
	root   string
	secret string

	mu       sync.Mutex
	sessions map[string]*session
	opened   int
}

// Start starts a server and its controller.
func Start(config controller.Config) (*Server, error) {
	c, err := controller.Start(config)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot listen: %w", err), c.Close())
	}
	mux := http.NewServeMux()
	s := &Server{
		controller: c,
		config:     config,
		http:       &http.Server{Handler: mux},
		root:       "http://" + listener.Addr().String(),
		secret:     rand.Text(),
		sessions:   map[string]*session{},
	}
	mux.HandleFunc("POST /commands/"+s.secret, s.serveCommand)
	mux.HandleFunc("/charmhub/{session}/", s.serveCatalogue)
	go func() { log.Print(s.http.Serve(listener)) }()
	return s, nil
}

// Close stops taking commands, and closes the open sessions and the controller.
func (s *Server) Close() error {
	errs := []error{s.http.Close()}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, session := range s.sessions {
		errs = append(errs, session.close())
	}
	clear(s.sessions)
	return errors.Join(append(errs, s.controller.Close())...)
}

// URL is where to post a Request. Commands read files, so it holds a secret
// that keeps the host's other users out.
func (s *Server) URL() string { return s.root + "/commands/" + s.secret }

func (s *Server) catalogueURL(sessionID string) string { return s.root + "/charmhub/" + sessionID }

func (s *Server) serveCommand(w http.ResponseWriter, r *http.Request) {
	var req Request
	if err := json.NewDecoder(r.Body).Decode(&req); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	_ = json.NewEncoder(w).Encode(s.run(r.Context(), req)) // A client that has gone needs no answer.
}

func (s *Server) serveCatalogue(w http.ResponseWriter, r *http.Request) {
	id := r.PathValue("session")
	catalogue := charmhub.NewCatalogue(s.catalogueURL(id))
	if session, err := s.session(id); err == nil {
		catalogue = session.catalogue
	}
	http.StripPrefix("/charmhub/"+id, catalogue.Handler()).ServeHTTP(w, r)
}

func (s *Server) session(id string) (*session, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if session := s.sessions[id]; session != nil {
		return session, nil
	}
	return nil, fmt.Errorf("cannot find session %s: it is closed", id)
}

func (s *Server) openSession() (*session, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.opened++
	id := strconv.Itoa(s.opened)
	session, err := newSession(id, s.controller, s.catalogueURL(id))
	if err != nil {
		return nil, err
	}
	s.sessions[id] = session
	return session, nil
}

func (s *Server) closeSession(session *session) error {
	s.mu.Lock()
	delete(s.sessions, session.id)
	s.mu.Unlock()
	return session.close()
}
