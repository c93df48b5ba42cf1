package main

import (
	"bufio"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/gorilla/websocket"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/apiserver"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/store"
)

// route runs "sandbox route", and returns the entry that it leaves in the store.
func (sh *shell) route(flags string) store.Controller {
	sh.Helper()
	sh.run("sandbox route " + flags)
	client, err := store.Load(filepath.Join(sh.dir, sh.store))
	if err != nil {
		sh.Fatal(err)
	}
	return client.Controllers[store.ControllerName]
}

// expectSeen checks and clears the record of the routes.
func (sh *shell) expectSeen(events ...string) {
	sh.Helper()
	if got, want := sh.run("sandbox routes --reset"), strings.Join(events, " "); got != want {
		sh.Errorf("the routes saw %q, want %q", got, want)
	}
}

// awaitSeen waits for an event of which the client gets no sign.
func (sh *shell) awaitSeen(event string) {
	sh.Helper()
	for deadline := time.Now().Add(10 * time.Second); !strings.Contains(sh.run("sandbox routes"), event); {
		if time.Now().After(deadline) {
			sh.Fatalf("the routes never saw %q", event)
		}
	}
}

func trustingOnly(caCert, name string) *tls.Config {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(caCert))
	return &tls.Config{RootCAs: roots, ServerName: name}
}

// dialRoute opens the controller's websocket at an endpoint.
func dialRoute(t *testing.T, dialer websocket.Dialer, endpoint string) (connection, error) {
	ws, _, err := dialer.Dial("wss://"+endpoint+"/api", nil) //nolint:bodyclose // The library has already read it.
	if err == nil {
		t.Cleanup(func() { _ = ws.Close() })
	}
	return connection{t, ws}, err
}

func (sh *shell) logInAt(dialer websocket.Dialer, endpoint string) connection {
	sh.Helper()
	c, err := dialRoute(sh.T, dialer, endpoint)
	if err != nil {
		sh.Fatal(err)
	}
	client, err := store.Load(filepath.Join(sh.dir, sh.store))
	if err != nil {
		sh.Fatal(err)
	}
	c.expect("Admin 3 Login", fmt.Sprintf(`{"auth-tag":"user-admin","credentials":%q,"nonce":"","user-data":"","macaroons":null,"client-version":"3.6.11"}`,
		client.Accounts[store.ControllerName].Password), `"facades"`)
	return c
}

func dialerFor(entry store.Controller) websocket.Dialer {
	return websocket.Dialer{TLSClientConfig: trustingOnly(entry.CACert, apiserver.ServerName)}
}

// dialLoopback takes any host to mean 127.0.0.1.
func dialLoopback(_ context.Context, network, addr string) (net.Conn, error) {
	_, port, _ := net.SplitHostPort(addr)
	return net.Dial(network, "127.0.0.1:"+port)
}

func TestRouteWithBadEndpoints(t *testing.T) {
	sh := newShell(t, nil)
	plain := sh.route("")
	endpoints := sh.route("--hang 1 --dead 1").APIEndpoints
	if len(endpoints) != 3 || endpoints[2] != plain.APIEndpoints[0] {
		t.Fatalf("got endpoints %v", endpoints)
	}
	conn, err := net.Dial("tcp", endpoints[0])
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	sh.awaitSeen("hang")
	if _, err := net.Dial("tcp", endpoints[1]); !errors.Is(err, syscall.ECONNREFUSED) {
		t.Errorf("the dead endpoint gave %v", err)
	}
	if diff := cmp.Diff(plain, sh.route("")); diff != "" {
		t.Errorf("the plain route was not restored:\n%s", diff)
	}
}

func TestRouteClosesWithItsSession(t *testing.T) {
	sh := &shell{T: t, dir: newShell(t, nil).dir, store: "brief"}
	sh.run("sandbox open " + shared.server.dir + " brief")
	conn, err := net.Dial("tcp", sh.route("--hang 1").APIEndpoints[0])
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	sh.awaitSeen("hang")
	sh.run("sandbox close")
	_ = conn.SetDeadline(time.Now().Add(10 * time.Second))
	if _, err := io.ReadAll(conn); err != nil {
		t.Errorf("the connection was not closed: %v", err)
	}
}

func TestRouteOverIPv6(t *testing.T) {
	sh := newShell(t, nil)
	probe, err := net.Listen("tcp", "[::1]:0")
	if err != nil {
		t.Skip(err)
	}
	_ = probe.Close()
	entry := sh.route("--ipv6")
	if !strings.HasPrefix(entry.APIEndpoints[0], "[::1]:") {
		t.Fatalf("got endpoints %v", entry.APIEndpoints)
	}
	sh.logInAt(dialerFor(entry), entry.APIEndpoints[0])
	sh.expect("sandbox calls", "Admin.Login")
}

func TestRouteWithPrefix(t *testing.T) {
	sh := newShell(t, nil)
	entry := sh.route("--prefix /juju")
	addr := strings.TrimSuffix(entry.APIEndpoints[0], "/juju")
	for _, endpoint := range []string{addr, addr + "/jujus"} {
		if _, err := dialRoute(t, dialerFor(entry), endpoint); !errors.Is(err, websocket.ErrBadHandshake) {
			t.Errorf("%s gave %v", endpoint, err)
		}
	}
	c := sh.logInAt(dialerFor(entry), entry.APIEndpoints[0])
	sh.run("sandbox link --refuse")
	if reply, err := c.try("Pinger 1 Ping", "{}"); err == nil {
		t.Errorf("the connection outlived the link's: %s", reply)
	}
}

func TestRouteCarriesUploads(t *testing.T) {
	sh := newShell(t, nil)
	entry := sh.route("--prefix /juju")
	conn, err := tls.Dial("tcp", strings.TrimSuffix(entry.APIEndpoints[0], "/juju"), dialerFor(entry).TLSClientConfig)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(10 * time.Second))
	sh.run("sandbox link --fail 1") // The link reads the whole body before it fails the call.
	fmt.Fprint(conn, "PUT /juju/model-x/charms/a-1234567 HTTP/1.1\r\nHost: h\r\nExpect: 100-continue\r\nContent-Length: 3\r\n\r\n")
	replies := bufio.NewReader(conn)
	status := func() int {
		resp, err := http.ReadResponse(replies, nil)
		if err != nil {
			t.Fatal(err)
		}
		defer resp.Body.Close()
		return resp.StatusCode
	}
	if got := status(); got != http.StatusContinue {
		t.Fatalf("got %d before the body", got)
	}
	fmt.Fprint(conn, "zip")
	// The ingress may say "continue" itself as well as pass the link's on. HTTP allows
	// any number of interim replies.
	got := status()
	for got == http.StatusContinue {
		got = status()
	}
	if got != http.StatusInternalServerError {
		t.Errorf("got %d after the body", got)
	}
	sh.expect("sandbox calls", "HTTP.PUT charms")
}

func TestRouteWithPublicCA(t *testing.T) {
	for _, test := range []struct {
		flags, name string
		keepsCA     bool
	}{
		{"", "127.0.0.1", false},
		{"--host ctl.test", "ctl.test", false},
		{"--host ctl.test --public-hostname public.test", "public.test", true},
	} {
		t.Run(test.name, func(t *testing.T) {
			sh := newShell(t, nil)
			entry := sh.route("--public-ca ca.pem " + test.flags)
			if keepsCA := entry.CACert != ""; keepsCA != test.keepsCA {
				t.Errorf("got ca-cert %q", entry.CACert)
			}
			caCert, err := os.ReadFile(filepath.Join(sh.dir, "ca.pem"))
			if err != nil {
				t.Fatal(err)
			}
			dialer := websocket.Dialer{NetDialContext: dialLoopback, TLSClientConfig: trustingOnly(string(caCert), test.name)}
			sh.logInAt(dialer, entry.APIEndpoints[0])
			dialer.TLSClientConfig.ServerName = apiserver.ServerName
			if _, err := dialRoute(t, dialer, entry.APIEndpoints[0]); !errors.As(err, new(x509.HostnameError)) {
				t.Errorf("another name gave %v", err)
			}
		})
	}
}

func TestRouteWithDNSCache(t *testing.T) {
	entry := newShell(t, nil).route("--host ctl.test --dns-cache")
	if !strings.HasPrefix(entry.APIEndpoints[0], "ctl.test:") || !cmp.Equal(entry.DNSCache, map[string][]string{"ctl.test": {"127.0.0.1"}}) {
		t.Errorf("got endpoints %v and dns-cache %v", entry.APIEndpoints, entry.DNSCache)
	}
}

func TestRouteToImpostor(t *testing.T) {
	sh := newShell(t, nil)
	entry := sh.route("--impostor")
	if _, err := dialRoute(t, dialerFor(entry), entry.APIEndpoints[0]); !errors.As(err, new(x509.UnknownAuthorityError)) {
		t.Errorf("a careful client got %v", err)
	}
	sh.expectSeen("impostor handshake")
	conn, err := tls.Dial("tcp", entry.APIEndpoints[0], &tls.Config{InsecureSkipVerify: true})
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	fmt.Fprint(conn, "secret")
	_, _ = io.ReadAll(conn)
	sh.expectSeen("impostor handshake", "impostor got 6 bytes")
}

func TestRouteRefusesSenselessFlags(t *testing.T) {
	sh := newShell(t, nil)
	sh.expectFailure("sandbox route --dns-cache", "needs --host")
	sh.expectFailure("sandbox route --no-ca", "needs --kubernetes")
	sh.expectFailure("sandbox route --prefix juju/", "not a path")
	sh.expectFailure("sandbox proxy --auth ann", "USER:PASSWORD")
	sh.expectFailure("sandbox cluster --no-pod", "cannot find a cluster")
}

func TestRouteThroughProxy(t *testing.T) {
	sh := newShell(t, nil)
	entry := sh.route("--host ctl.test")
	endpoint := entry.APIEndpoints[0]
	through := func(proxy string, user *url.Userinfo) websocket.Dialer {
		dialer := dialerFor(entry)
		dialer.Proxy = http.ProxyURL(&url.URL{Scheme: "http", User: user, Host: strings.TrimPrefix(proxy, "http://")})
		return dialer
	}
	guarded, ann := sh.run("sandbox proxy --auth ann:secret"), url.UserPassword("ann", "secret")
	sh.logInAt(through(guarded, ann), endpoint)
	sh.expectSeen("proxy CONNECT " + endpoint + " 200")

	other := &shell{T: t, dir: sh.dir, store: "other"}
	other.run("sandbox open " + shared.server.dir + " other")
	defer other.run("sandbox close")
	for _, test := range []struct {
		dialer           websocket.Dialer
		endpoint, status string
	}{
		{through(guarded, nil), endpoint, "407"},
		{through(guarded, url.UserPassword("ann", "wrong")), endpoint, "407"},
		{through(guarded, ann), other.route("").APIEndpoints[0], "502"},
		{through(sh.run("sandbox proxy --deny"), nil), endpoint, "403"},
	} {
		if _, err := dialRoute(t, test.dialer, test.endpoint); err == nil {
			t.Errorf("got a connection, want %s", test.status)
		}
		sh.expectSeen("proxy CONNECT", test.endpoint, test.status)
	}
}
