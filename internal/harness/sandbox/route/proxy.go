package route

import (
	"encoding/base64"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strconv"
)

// Proxy describes an HTTP proxy, which serves only CONNECT.
type Proxy struct {
	// Credentials, unless empty, is the USER:PASSWORD that clients must give.
	Credentials string
	// Deny refuses every request.
	Deny bool
}

// OpenProxy starts a proxy that leads only to the link and the network's own
// ports, and returns its URL.
func (n *Network) OpenProxy(p Proxy, link Link) (string, error) {
	addr, err := n.serveHTTP(loopback, nil, proxyHandler{p, n, link.Addr})
	if err != nil {
		return "", err
	}
	return "http://" + addr.String(), nil
}

type proxyHandler struct {
	Proxy
	network *Network
	link    netip.AddrPort
}

// ServeHTTP implements http.Handler.
func (p proxyHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	server, code := p.connect(r)
	p.network.record("proxy %s %s %d", r.Method, r.URL.Host, code)
	if code == http.StatusProxyAuthRequired {
		w.Header().Set("Proxy-Authenticate", `Basic realm="sandbox"`)
	}
	if server == nil {
		http.Error(w, http.StatusText(code), code)
		return
	}
	client, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		_ = server.Close()
		return
	}
	defer func() { _ = client.Close() }()
	_, _ = io.WriteString(client, "HTTP/1.1 200 Connection established\r\n\r\n")
	splice(client, buffered, server)
}

// connect returns the status that a request earns, and a connection if that is 200.
func (p proxyHandler) connect(r *http.Request) (net.Conn, int) {
	authorization := "Basic " + base64.StdEncoding.EncodeToString([]byte(p.Credentials))
	switch {
	case p.Deny:
		return nil, http.StatusForbidden
	case p.Credentials != "" && r.Header.Get("Proxy-Authorization") != authorization:
		return nil, http.StatusProxyAuthRequired
	case r.Method != http.MethodConnect:
		return nil, http.StatusMethodNotAllowed
	}
	addr, ok := p.target(r.URL.Port())
	if !ok {
		return nil, http.StatusBadGateway
	}
	server, err := dial(addr)
	if err != nil {
		return nil, http.StatusBadGateway
	}
	return server, http.StatusOK
}

// target goes by the port alone, so that no name is ever resolved.
func (p proxyHandler) target(text string) (netip.AddrPort, bool) {
	port, err := strconv.ParseUint(text, 10, 16)
	if err != nil {
		return netip.AddrPort{}, false
	}
	if uint16(port) == p.link.Port() {
		return p.link, true
	}
	return p.network.addrOf(uint16(port))
}
