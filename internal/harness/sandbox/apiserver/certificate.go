package apiserver

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"time"
)

// ServerName is the name that Juju's clients verify, whatever address they dial.
const ServerName = "juju-apiserver"

// identity is a controller's CA, and the certificate that it serves.
type identity struct {
	ca, server tls.Certificate
}

func newIdentity() (identity, error) {
	ca, err := issue(&x509.Certificate{
		Subject:               pkix.Name{Organization: []string{"Juju"}, CommonName: "juju-ca"},
		KeyUsage:              x509.KeyUsageCertSign,
		IsCA:                  true,
		BasicConstraintsValid: true,
	}, nil)
	if err != nil {
		return identity{}, err
	}
	// It names no address, so a client that verifies the wrong name fails.
	server, err := issue(&x509.Certificate{
		Subject:     pkix.Name{Organization: []string{"Juju"}, CommonName: ServerName},
		DNSNames:    []string{ServerName},
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}, &ca)
	return identity{ca: ca, server: server}, err
}

// issue makes a key and its certificate, which signs itself if ca is nil.
func issue(template *x509.Certificate, ca *tls.Certificate) (tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return tls.Certificate{}, err
	}
	if ca == nil {
		ca = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	template.NotBefore, template.NotAfter = time.Now().Add(-time.Hour), time.Now().AddDate(1, 0, 0)
	der, err := x509.CreateCertificate(rand.Reader, template, ca.Leaf, key.Public(), ca.PrivateKey)
	if err != nil {
		return tls.Certificate{}, err
	}
	leaf, err := x509.ParseCertificate(der)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}, err
}

// CACert is the controller's CA, in PEM.
func (id identity) CACert() string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: id.ca.Leaf.Raw}))
}

// Certificate is what the controller serves, with its key.
func (id identity) Certificate() tls.Certificate { return id.server }

// ClientTLS is how to dial the controller.
func (id identity) ClientTLS() *tls.Config {
	roots := x509.NewCertPool()
	roots.AddCert(id.ca.Leaf)
	return &tls.Config{RootCAs: roots, ServerName: ServerName, MinVersion: tls.VersionTLS12}
}
