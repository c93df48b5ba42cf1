package rpc

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"

	"golang.org/x/net/http/httpproxy"
)

// serverName is in every certificate that a controller's own CA gives it. Its
// address need not be.
const serverName = "juju-apiserver"

// A route is one way to one endpoint. Calls and uploads take the same.
type route struct {
	root *url.URL
	tls  *tls.Config
	dial func(ctx context.Context, network, address string) (net.Conn, error)
	// proxy is nil if there is none on the way.
	proxy *url.URL
}

// routesTo returns a route for each certificate that the endpoint may show: that
// of the controller's own CA, and a public one.
func (c Controller) routesTo(endpoint string) ([]route, error) {
	root, err := url.Parse("https://" + endpoint)
	if err != nil || root.Hostname() == "" {
		return nil, fmt.Errorf("its API endpoint %q is not an address", endpoint)
	}
	r := route{root: root, dial: c.dial}
	if c.Tunnel == nil {
		if r.proxy, err = proxyFor(root); err != nil {
			return nil, err
		}
	}
	var routes []route
	if c.CACert != "" {
		roots := x509.NewCertPool()
		if !roots.AppendCertsFromPEM([]byte(c.CACert)) {
			return nil, errors.New("its ca-cert is not a certificate")
		}
		r.tls = &tls.Config{RootCAs: roots, ServerName: serverName}
		routes = append(routes, r)
	}
	if c.CACert == "" || c.PublicHostname != "" {
		r.tls = &tls.Config{ServerName: cmp.Or(c.PublicHostname, root.Hostname())}
		routes = append(routes, r)
	}
	return routes, nil
}

func (c Controller) dial(ctx context.Context, network, address string) (net.Conn, error) {
	if c.Tunnel != nil {
		return c.Tunnel(ctx)
	}
	var dialer net.Dialer
	conn, err := dialer.DialContext(ctx, network, address)
	if err == nil {
		return conn, nil
	}
	host, port, _ := net.SplitHostPort(address) // If it has no port, the cache has nothing for it.
	for _, cached := range c.DNSCache[host] {
		if conn, err := dialer.DialContext(ctx, network, net.JoinHostPort(cached, port)); err == nil {
			return conn, nil
		}
	}
	return nil, err
}

// PublicTransport is for the services beside a controller: Charmhub, and identity providers.
var PublicTransport = &http.Transport{
	Proxy:             func(request *http.Request) (*url.URL, error) { return proxyFor(request.URL) },
	ForceAttemptHTTP2: true,
}

// proxyFor chooses a proxy as juju does. Unlike in Go's own rule, a variable in lower
// case wins, and http_proxy serves for HTTPS too.
func proxyFor(address *url.URL) (*url.URL, error) {
	plain := cmp.Or(os.Getenv("http_proxy"), os.Getenv("HTTP_PROXY"))
	config := httpproxy.Config{
		HTTPProxy:  plain,
		HTTPSProxy: cmp.Or(os.Getenv("https_proxy"), os.Getenv("HTTPS_PROXY"), plain),
		NoProxy:    cmp.Or(os.Getenv("no_proxy"), os.Getenv("NO_PROXY")),
	}
	return config.ProxyFunc()(address)
}
