package rpc

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/gorilla/websocket"
)

const welcome = `{
	"server-version": "3.6.14", "controller-tag": "controller-1111",
	"user-info": {"identity": "user-admin", "controller-access": "superuser"},
	"facades": [{"name": "Client", "versions": [7, 8]}],
	"servers": [[
		{"value": "fd00::5", "port": 17070, "scope": "local-cloud"},
		{"value": "127.0.0.1", "port": 17070, "scope": "local-machine"},
		{"value": "fe80::1", "port": 17070, "scope": "link-local"}
	]]}`

func admin() Login { return &LocalLogin{User: "admin", Password: "hunter2"} }

func stored(macaroons string) func() (Cookies, error) {
	return func() (Cookies, error) { return Cookies{Macaroons: []json.RawMessage{[]byte(macaroons)}}, nil }
}

// fakeController answers one login on each websocket, on loopback.
type fakeController struct {
	Controller
	// logins holds the path and the arguments of each.
	logins chan [2]string
}

func serve(t *testing.T, loginResponse string, uploads http.HandlerFunc) *fakeController {
	t.Helper()
	f := &fakeController{logins: make(chan [2]string, 10)}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !websocket.IsWebSocketUpgrade(r) {
			uploads(w, r)
			return
		}
		socket, err := new(websocket.Upgrader).Upgrade(w, r, nil)
		if err != nil {
			return
		}
		defer socket.Close()
		for login := new(struct{ Params json.RawMessage }); socket.ReadJSON(login) == nil; {
			f.logins <- [2]string{r.URL.Path, string(login.Params)}
			_ = socket.WriteJSON(response{ID: 1, Body: json.RawMessage(loginResponse)}) // The client shows a failure.
		}
	}))
	certificate, caCert := selfSigned(t)
	server.TLS, server.Config.ErrorLog = &tls.Config{Certificates: []tls.Certificate{certificate}}, log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	f.Controller = Controller{Endpoints: []string{server.Listener.Addr().String()}, CACert: caCert}
	return f
}

// selfSigned makes a certificate that, like a controller's, has no address in it.
func selfSigned(t *testing.T) (tls.Certificate, string) {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	template := &x509.Certificate{DNSNames: []string{"juju-apiserver"}, NotAfter: time.Now().Add(time.Hour), IsCA: true, BasicConstraintsValid: true}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		t.Fatal(err)
	}
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}))
}

func (f *fakeController) open(t *testing.T, login Login) *Conn {
	t.Helper()
	conn, err := Open(t.Context(), f.Controller, "1234", login)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(conn.Close)
	return conn
}

func TestLoginTellsOfTheController(t *testing.T) {
	t.Parallel()
	f := serve(t, welcome, nil)
	f.Endpoints[0] += "/jimm"
	want := Session{
		ServerVersion: "3.6.14", ControllerUUID: "1111", User: "admin", Superuser: true,
		Facades: map[string][]int{"Client": {7, 8}}, Endpoints: []string{"[fd00::5]:17070"},
	}
	if diff := cmp.Diff(want, f.open(t, admin()).Session); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if login := <-f.logins; login[0] != "/jimm/model/1234/api" || !strings.Contains(login[1], `"auth-tag":"user-admin","credentials":"hunter2"`) {
		t.Errorf("it logged in with %q", login)
	}
}

func TestExternalUserIsKnownByMacaroonsAlone(t *testing.T) {
	t.Parallel()
	f := serve(t, welcome, nil)
	f.open(t, &ExternalLogin{Stored: stored(`[{"i":"x"}]`)})
	if login := <-f.logins; !strings.Contains(login[1], `"auth-tag":"","credentials":"","macaroons":[[{"i":"x"}]]`) {
		t.Errorf("it logged in with %s", login[1])
	}
}

func TestLoginThatIsNotCompleteFails(t *testing.T) {
	t.Parallel()
	expired := func(err error) bool { return errors.Is(err, ErrLoginExpired) }
	for response, isRight := range map[string]func(error) bool{
		`{"bakery-discharge-required": {"v": 3}}`: expired,
		`{"discharge-required": {"i": "x"}}`:      expired,
		`{}`:                                      is[*Unreadable],
	} {
		if _, err := Open(t.Context(), serve(t, response, nil).Controller, "", admin()); !isRight(err) {
			t.Errorf("%s gave %v", response, err)
		}
	}
}

func TestNoCredentialGoesToAnotherCAsController(t *testing.T) {
	t.Parallel()
	f := serve(t, welcome, nil)
	_, other := selfSigned(t)
	// With no CA, the system's are trusted.
	for _, f.CACert = range []string{other, ""} {
		_, err := Open(t.Context(), f.Controller, "", admin())
		if !is[*Untrusted](err) || is[*NotSent](err) || len(f.logins) > 0 {
			t.Errorf("got %v, after %d logins", err, len(f.logins))
		}
	}
}

func TestEndpointThatIsAnothersDoesNotStopTheLogin(t *testing.T) {
	t.Parallel()
	ours, theirs := serve(t, welcome, nil), serve(t, welcome, nil)
	ours.Endpoints = append(ours.Endpoints, theirs.Endpoints...)
	// The endpoints are tried in a random order.
	for range 8 {
		ours.open(t, admin())
	}
	if len(ours.logins) != 8 || len(theirs.logins) != 0 {
		t.Errorf("ours had %d logins, and theirs %d", len(ours.logins), len(theirs.logins))
	}
}

func TestControllerThatIsStartingIsWorthAnotherTry(t *testing.T) {
	t.Parallel()
	for status, want := range map[int]bool{http.StatusNotFound: true, http.StatusServiceUnavailable: true, http.StatusForbidden: false} {
		err := dialFailure(&url.URL{Host: "192.0.2.1:17070"}, &http.Response{StatusCode: status}, websocket.ErrBadHandshake)
		if is[*NotSent](err) != want {
			t.Errorf("%d gave %T", status, err)
		}
	}
}

func TestDeadlineWhileDiallingIsNotAnUnreachableController(t *testing.T) {
	t.Parallel()
	silent := httptest.NewUnstartedServer(nil)
	defer silent.Close()
	cause := errors.New("out of time")
	// Two timers would race, so one try would prove little.
	for range 50 {
		ctx, cancel := context.WithTimeoutCause(t.Context(), 5*time.Millisecond, cause)
		_, err := Open(ctx, Controller{Endpoints: []string{silent.Listener.Addr().String()}}, "", admin())
		cancel()
		if !errors.Is(err, cause) {
			t.Fatalf("got %v", err)
		}
	}
}

func TestDamagedControllerEntryIsNamed(t *testing.T) {
	t.Parallel()
	for want, controller := range map[string]Controller{
		"no API endpoints":             {},
		"is not an address":            {Endpoints: []string{"127.0.0.1:port"}},
		"ca-cert is not a certificate": {Endpoints: []string{"127.0.0.1:1"}, CACert: "CERTIFICATE"},
	} {
		if _, err := Open(t.Context(), controller, "", admin()); err == nil || !strings.Contains(err.Error(), want) || is[*NotSent](err) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestProxyIsChosenAsJujuDoes(t *testing.T) {
	for _, test := range []struct{ host, env, want string }{
		{"192.0.2.1:17070", "http_proxy=http://plain", "plain"},
		{"192.0.2.1:17070", "http_proxy=http://plain HTTPS_PROXY=http://upper", "upper"},
		{"192.0.2.1:17070", "https_proxy=http://lower HTTPS_PROXY=http://upper", "lower"},
		{"192.0.2.1:17070", "https_proxy=http://lower no_proxy=192.0.2.0/24", ""},
		{"127.0.0.1:17070", "https_proxy=http://lower", ""},
	} {
		for _, name := range []string{"http_proxy", "https_proxy", "no_proxy"} {
			t.Setenv(name, "")
			t.Setenv(strings.ToUpper(name), "")
		}
		for setting := range strings.FieldsSeq(test.env) {
			name, value, _ := strings.Cut(setting, "=")
			t.Setenv(name, value)
		}
		proxy, err := proxyFor(&url.URL{Scheme: "https", Host: test.host})
		if err != nil || (proxy == nil) != (test.want == "") || (proxy != nil && proxy.Host != test.want) {
			t.Errorf("%+v: got %v, %v", test, proxy, err)
		}
	}
}
