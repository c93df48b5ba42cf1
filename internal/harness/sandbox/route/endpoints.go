package route

import (
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"net/netip"
	"strings"
	"time"
)

// hanging opens a port that takes connections and never answers.
func (n *Network) hanging() (netip.AddrPort, error) {
	return n.serveTCP(loopback, func(conn net.Conn) {
		n.record("hang")
		_, _ = io.Copy(io.Discard, conn)
	})
}

// dead reserves a port that refuses connections. One connection outlives the
// listener, so that the kernel gives the port to no other session.
func (n *Network) dead() (netip.AddrPort, error) {
	l, err := n.listen(loopback)
	if err != nil {
		return netip.AddrPort{}, err
	}
	defer func() { _ = l.Close() }()
	conn, err := dial(l.addr)
	if err != nil {
		return netip.AddrPort{}, err
	}
	n.own(conn)
	_, err = l.Accept()
	return l.addr, err
}

// impostor opens a port that shows a certificate of a new CA. It hangs up on a
// client that trusts it, after the first bytes.
func (n *Network) impostor(ip netip.Addr, name string) (netip.AddrPort, error) {
	_, cert, err := newIdentity(name)
	if err != nil {
		return netip.AddrPort{}, err
	}
	config := &tls.Config{GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
		n.record("impostor handshake")
		return &cert, nil
	}}
	return n.serveTCP(ip, func(conn net.Conn) {
		if size, _ := tls.Server(conn, config).Read(make([]byte, 16<<10)); size > 0 {
			n.record("impostor got %d bytes", size)
		}
	})
}

// relay opens a port that passes TCP on to the link.
func (n *Network) relay(ip netip.Addr, link Link) (netip.AddrPort, error) {
	return n.serveTCP(ip, func(conn net.Conn) {
		if server, err := dial(link.Addr); err == nil {
			splice(conn, conn, server)
		}
	})
}

// ingress opens a port that ends TLS, and passes the requests under prefix on to the link.
func (n *Network) ingress(ip netip.Addr, link Link, cert tls.Certificate, prefix string) (netip.AddrPort, error) {
	proxy := &httputil.ReverseProxy{
		// Host stays as the client sent it, since the controller builds URLs from it.
		Rewrite: func(r *httputil.ProxyRequest) { r.Out.URL.Scheme, r.Out.URL.Host = "https", link.Addr.String() },
		Transport: &http.Transport{
			TLSClientConfig:    link.TLS,
			DisableCompression: true,
			// On a reused connection, the transport would hide a fault by trying again.
			DisableKeepAlives: true,
			// The link decides whether a client may continue.
			ExpectContinueTimeout: time.Hour,
		},
		// A connection that the link drops is dropped here too.
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
		ErrorLog:     quiet,
	}
	return n.serveHTTP(ip, &tls.Config{Certificates: []tls.Certificate{cert}}, under(prefix, proxy))
}

// under serves the paths below prefix, with that removed, and no others.
func under(prefix string, handler http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.URL.Path, prefix+"/") {
			http.NotFound(w, r)
			return
		}
		http.StripPrefix(prefix, handler).ServeHTTP(w, r)
	})
}
