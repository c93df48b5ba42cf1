package testbed

import (
	"errors"
	"sync"
)

// sessionsPerServer is kept low because a server never forgets a model, and slows
// down with each one that it has held.
const sessionsPerServer = 40

// Pool opens sessions on a series of servers, and stops each one once a later one
// has taken over and its own sessions have closed. The zero value is ready to use.
type Pool struct {
	mu      sync.Mutex
	current *pooled
}

type pooled struct {
	*Server
	// opened counts all its sessions, and open those that have not closed.
	opened, open int
}

// Open starts a session that keeps its files in dir.
func (p *Pool) Open(dir string) (*Session, error) {
	server, err := p.take()
	if err != nil {
		return nil, err
	}
	session, err := server.Open(dir)
	if err != nil {
		return nil, errors.Join(err, p.release(server))
	}
	session.closed = func() error { return p.release(server) }
	return session, nil
}

func (p *Pool) take() (*pooled, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.current == nil {
		server, err := Start()
		if err != nil {
			return nil, err
		}
		p.current = &pooled{Server: server}
	}
	server := p.current
	server.opened++
	server.open++
	if server.opened == sessionsPerServer {
		p.current = nil
	}
	return server, nil
}

func (p *Pool) release(server *pooled) error {
	p.mu.Lock()
	server.open--
	finished := server.open == 0 && server != p.current
	p.mu.Unlock()
	if !finished {
		return nil
	}
	return server.Stop()
}

// Close stops the last server. Every session must have closed.
func (p *Pool) Close() error {
	if p.current == nil {
		return nil
	}
	return p.current.Stop()
}
