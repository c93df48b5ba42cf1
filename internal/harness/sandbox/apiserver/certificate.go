package apiserver

import (
	"crypto/tls"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/certs"
)

// ServerName is the name that Juju's clients verify, whatever address they dial.
const ServerName = "juju-apiserver"

// identity is a controller's CA, and the certificate that it serves.
type identity struct {
	ca     *certs.Authority
	server tls.Certificate
}

func newIdentity() (identity, error) {
	ca, err := certs.NewAuthority()
	if err != nil {
		return identity{}, err
	}
	// It names no address, so a client that verifies the wrong name fails.
	server, err := ca.Issue(ServerName)
	return identity{ca: ca, server: server}, err
}

// CACert is the controller's CA, in PEM.
func (id identity) CACert() string { return id.ca.PEM() }

// Certificate is what the controller serves, with its key.
func (id identity) Certificate() tls.Certificate { return id.server }

// ClientTLS is how to dial the controller.
func (id identity) ClientTLS() *tls.Config {
	return &tls.Config{RootCAs: id.ca.Pool(), ServerName: ServerName, MinVersion: tls.VersionTLS12}
}
