// Package route makes the ways by which a client may reach a link: endpoints
// good and bad, HTTP proxies, and a Kubernetes cluster. All are on loopback.
package route

import (
	"crypto/tls"
	"fmt"
	"io"
	"net/netip"
	"slices"
	"sync"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/cluster"
)

// Link is where every route ends.
type Link struct {
	Addr netip.AddrPort
	// TLS verifies the link, and Certificate is what the link shows.
	TLS         *tls.Config
	Certificate tls.Certificate
}

// Network owns the listeners and connections of some routes, and a record of
// what they have seen. Its zero value is ready for use.
type Network struct {
	mu      sync.Mutex
	closed  bool
	sockets []io.Closer
	addrs   []netip.AddrPort
	events  []string
	cluster *cluster.Cluster
}

// Close frees every port and drops every connection.
func (n *Network) Close() {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, socket := range n.sockets {
		_ = socket.Close() // Most connections are closed already.
	}
	n.closed, n.sockets, n.addrs = true, nil, nil
}

// Events returns what the routes have seen, in order, and forgets it if reset is true.
func (n *Network) Events(reset bool) []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	events := slices.Clone(n.events)
	if reset {
		n.events = nil
	}
	return events
}

// Cluster returns the cluster of the latest route, or nil if that has none.
func (n *Network) Cluster() *cluster.Cluster {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.cluster
}

func (n *Network) setCluster(c *cluster.Cluster) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.cluster = c
}

func (n *Network) record(format string, args ...any) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.events = append(n.events, fmt.Sprintf(format, args...))
}

// own has a socket close with the network.
func (n *Network) own(socket io.Closer) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.closed {
		_ = socket.Close()
		return
	}
	n.sockets = append(n.sockets, socket)
}

// addrOf finds the network's listener that has a port.
func (n *Network) addrOf(port uint16) (netip.AddrPort, bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, addr := range n.addrs {
		if addr.Port() == port {
			return addr, true
		}
	}
	return netip.AddrPort{}, false
}
