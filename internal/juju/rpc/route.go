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
	root     *url.URL
	tls      *tls.Config
	dnsCache map[string][]string
}

// routesTo returns a route for each certificate that the endpoint may show: that
// of the controller's own CA, and a public one.
func (c Controller) routesTo(endpoint string) ([]route, error) {
	root, err := url.Parse("https://" + endpoint)
	if err != nil || root.Hostname() == "" {
		return nil, fmt.Errorf("its API endpoint %q is not an address", endpoint)
	}
	var routes []route
	if c.CACert != "" {
		roots := x509.NewCertPool()
		if !roots.AppendCertsFromPEM([]byte(c.CACert)) {
			return nil, errors.New("its ca-cert is not a certificate")
		}
		routes = append(routes, route{root, &tls.Config{RootCAs: roots, ServerName: serverName}, c.DNSCache})
	}
	if c.CACert == "" || c.PublicHostname != "" {
		routes = append(routes, route{root, &tls.Config{ServerName: cmp.Or(c.PublicHostname, root.Hostname())}, c.DNSCache})
	}
	return routes, nil
}

func (r route) dial(ctx context.Context, network, address string) (net.Conn, error) {
	var dialer net.Dialer
	conn, err := dialer.DialContext(ctx, network, address)
	if _, unresolved := errors.AsType[*net.DNSError](err); !unresolved {
		return conn, err
	}
	host, port, _ := net.SplitHostPort(address) // The dialer has split it already.
	for _, cached := range r.dnsCache[host] {
		if conn, err = dialer.DialContext(ctx, network, net.JoinHostPort(cached, port)); err == nil {
			break
		}
	}
	return conn, err
}

// Proxy chooses a request's proxy as juju does. Unlike in Go's own rule, a variable
// in lower case wins, and http_proxy serves for HTTPS too.
func Proxy(request *http.Request) (*url.URL, error) {
	plain := cmp.Or(os.Getenv("http_proxy"), os.Getenv("HTTP_PROXY"))
	config := httpproxy.Config{
		HTTPProxy:  plain,
		HTTPSProxy: cmp.Or(os.Getenv("https_proxy"), os.Getenv("HTTPS_PROXY"), plain),
		NoProxy:    cmp.Or(os.Getenv("no_proxy"), os.Getenv("NO_PROXY")),
	}
	return config.ProxyFunc()(request.URL)
}
