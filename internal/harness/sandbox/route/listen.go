package route

import (
	"crypto/tls"
	"io"
	"log"
	"net"
	"net/http"
	"net/netip"
)

var loopback = netip.MustParseAddr("127.0.0.1")

// A listener's connections close with its network, even hijacked ones.
type listener struct {
	net.Listener
	network *Network
	addr    netip.AddrPort
}

func (n *Network) listen(ip netip.Addr) (listener, error) {
	tcp, err := net.Listen("tcp", netip.AddrPortFrom(ip, 0).String())
	if err != nil {
		return listener{}, err
	}
	n.own(tcp)
	addr := netip.AddrPortFrom(ip, tcp.Addr().(*net.TCPAddr).AddrPort().Port())
	n.mu.Lock()
	defer n.mu.Unlock()
	n.addrs = append(n.addrs, addr)
	return listener{Listener: tcp, network: n, addr: addr}, nil
}

// Accept implements net.Listener.
func (l listener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err == nil {
		l.network.own(conn)
	}
	return conn, err
}

// serveTCP handles each connection, and then closes it, until the network is closed.
func (n *Network) serveTCP(ip netip.Addr, handle func(net.Conn)) (netip.AddrPort, error) {
	l, err := n.listen(ip)
	if err != nil {
		return netip.AddrPort{}, err
	}
	go func() {
		for {
			conn, err := l.Accept()
			if err != nil {
				return
			}
			go func() {
				defer func() { _ = conn.Close() }()
				handle(conn)
			}()
		}
	}()
	return l.addr, nil
}

// quiet is the log of the HTTP servers, to which broken connections are routine.
var quiet = log.New(io.Discard, "", 0)

// serveHTTP serves until the network is closed, without TLS if config is nil.
func (n *Network) serveHTTP(ip netip.Addr, config *tls.Config, handler http.Handler) (netip.AddrPort, error) {
	l, err := n.listen(ip)
	if err != nil {
		return netip.AddrPort{}, err
	}
	var conns net.Listener = l
	if config != nil {
		conns = tls.NewListener(l, config)
	}
	server := &http.Server{Handler: handler, ErrorLog: quiet}
	go func() { _ = server.Serve(conns) }()
	return l.addr, nil
}

func dial(addr netip.AddrPort) (net.Conn, error) { return net.Dial("tcp", addr.String()) }

// splice copies both ways until either side ends, and closes server. The
// client's bytes are read from in, which may hold some that were buffered.
func splice(client io.Writer, in io.Reader, server net.Conn) {
	defer func() { _ = server.Close() }()
	go func() {
		_, _ = io.Copy(server, in)
		_ = server.Close()
	}()
	_, _ = io.Copy(client, server)
}
