package testbed

import "sync"

// Shared is one server for many tests, which starts when the first of them opens a
// session.
type Shared struct {
	// Release is that of the Juju which it imitates.
	Release string

	once   sync.Once
	server *Server
	err    error
}

// Open starts a session that keeps its files in dir.
func (s *Shared) Open(dir string) (*Session, error) {
	s.once.Do(func() { s.server, s.err = Start(s.Release) })
	if s.err != nil {
		return nil, s.err
	}
	return s.server.Open(dir)
}

// Stop ends the server, if it has started. Every session must have closed.
func (s *Shared) Stop() error {
	if s.server == nil {
		return nil
	}
	return s.server.Stop()
}
