package route

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"path"
	"slices"
	"strconv"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/apiserver"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/certs"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/cluster"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/store"
)

// Route describes a way to a link. The zero value is the link's own port. Each
// field is a flag of "sandbox route", and is described in package help.
type Route struct {
	Hang, Dead     int
	IPv6           bool
	Prefix         string
	Host           string
	DNSCache       bool
	PublicCAFile   string
	PublicHostname string
	Impostor       bool
	Kubernetes     bool
	NoCA           bool
}

func (r Route) validate() error {
	switch {
	case r.Prefix != "" && (r.Prefix == "/" || r.Prefix != path.Join("/", r.Prefix)):
		return fmt.Errorf("--prefix %q is not a path like /juju", r.Prefix)
	case r.DNSCache && r.Host == "":
		return errors.New("--dns-cache needs --host")
	case r.NoCA && !r.Kubernetes:
		return errors.New("--no-ca needs --kubernetes")
	case r.Impostor && r.PublicCAFile != "":
		return errors.New("--impostor and --public-ca exclude each other")
	}
	return nil
}

func (r Route) ip() netip.Addr {
	if r.IPv6 {
		return netip.IPv6Loopback()
	}
	return loopback
}

func (r Route) host() string { return cmp.Or(r.Host, r.ip().String()) }

// endpoint is how a client store names the route's listener.
func (r Route) endpoint(addr netip.AddrPort) string {
	return net.JoinHostPort(r.host(), strconv.Itoa(int(addr.Port()))) + r.Prefix
}

// Open opens a route, and changes a controller's plain entry to take it. Earlier
// routes stay open, for the clients that are using them.
func (n *Network) Open(r Route, link Link, entry *store.Controller) error {
	if err := r.validate(); err != nil {
		return err
	}
	n.setCluster(nil)
	entry.APIEndpoints, entry.PublicHostname = nil, r.PublicHostname
	if r.DNSCache {
		entry.DNSCache = map[string][]string{r.Host: {r.ip().String()}}
	}
	openers := slices.Concat(slices.Repeat([]opener{n.hanging}, r.Hang), slices.Repeat([]opener{n.dead}, r.Dead))
	if r.Kubernetes {
		openers = append(openers, n.dead) // In place of an address inside the cluster.
	}
	for _, open := range openers {
		addr, err := open()
		if err != nil {
			return err
		}
		entry.APIEndpoints = append(entry.APIEndpoints, addr.String())
	}
	if r.Kubernetes {
		return n.openCluster(r, link, entry)
	}
	return n.openEndpoint(r, link, entry)
}

type opener func() (netip.AddrPort, error)

func (n *Network) openEndpoint(r Route, link Link, entry *store.Controller) (err error) {
	cert := link.Certificate
	if r.PublicCAFile != "" {
		if _, cert, err = r.identity(cmp.Or(r.PublicHostname, r.host())); err != nil {
			return err
		}
		if r.PublicHostname == "" {
			entry.CACert = ""
		}
	}
	addr := link.Addr
	switch {
	case r.Impostor:
		addr, err = n.impostor(r.ip(), apiserver.ServerName)
	case r.PublicCAFile != "" || r.Prefix != "":
		addr, err = n.ingress(r.ip(), link, cert, r.Prefix)
	case r.IPv6:
		addr, err = n.relay(r.ip(), link)
	}
	if err != nil {
		return err
	}
	entry.APIEndpoints = append(entry.APIEndpoints, r.endpoint(addr))
	return nil
}

func (n *Network) openCluster(r Route, link Link, entry *store.Controller) error {
	caCert, cert, err := r.identity(r.host())
	if err != nil {
		return err
	}
	if r.NoCA || r.PublicCAFile != "" {
		caCert = ""
	}
	c := cluster.New(cluster.Config{Dial: func() (net.Conn, error) { return dial(link.Addr) }, Record: n.record})
	var addr netip.AddrPort
	if r.Impostor {
		addr, err = n.impostor(r.ip(), r.host())
	} else {
		config := &tls.Config{Certificates: []tls.Certificate{cert}, NextProtos: []string{"h2", "http/1.1"}}
		addr, err = n.serveHTTP(r.ip(), config, under(r.Prefix, c))
	}
	if err != nil {
		return err
	}
	n.setCluster(c)
	entry.Proxy = c.ProxyConfig("https://"+r.endpoint(addr), caCert)
	return nil
}

// identity is newIdentity, but also writes the CA to the route's file if it has one.
func (r Route) identity(name string) (caCert string, cert tls.Certificate, err error) {
	caCert, cert, err = newIdentity(name)
	if err == nil && r.PublicCAFile != "" {
		err = os.WriteFile(r.PublicCAFile, []byte(caCert), 0o600)
	}
	return caCert, cert, err
}

// newIdentity returns a new CA in PEM, and its certificate for one name.
func newIdentity(name string) (caCert string, cert tls.Certificate, err error) {
	ca, err := certs.NewAuthority()
	if err != nil {
		return "", tls.Certificate{}, err
	}
	cert, err = ca.Issue(name)
	return ca.PEM(), cert, err
}
