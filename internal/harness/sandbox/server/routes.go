package server

import "github.com/juju-bundler/juju-bundler/internal/harness/sandbox/route"

// routes holds the ways to the link that a session has opened.
type routes struct{ route.Network }

func (r *routes) close() error {
	r.Close()
	return nil
}

// routeEnd is the session's link, as its routes need it.
func (s *session) routeEnd() route.Link {
	return route.Link{Addr: s.link.Addr().AddrPort(), TLS: s.shared.ClientTLS(), Certificate: s.shared.Certificate()}
}
