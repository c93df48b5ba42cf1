package link_test

import (
	"crypto/tls"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/link"
)

type message struct {
	ID       int         `json:"request-id"`
	Facade   string      `json:"type,omitempty"`
	Method   string      `json:"request,omitempty"`
	Error    string      `json:"error,omitempty"`
	Response loginResult `json:"response"`
}

type loginResult struct {
	Servers       [][]hostPort     `json:"servers"`
	Facades       []facadeVersions `json:"facades"`
	ServerVersion string           `json:"server-version"`
}

type hostPort struct {
	Port int `json:"port"`
}

type facadeVersions struct {
	Name     string `json:"name"`
	Versions []int  `json:"versions"`
}

// A fixture is a client, a link, and a server that answers every call as a login.
type fixture struct {
	*testing.T
	link    *link.Link
	conn    *websocket.Conn
	handled atomic.Int32
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{T: t}
	f.connect(http.HandlerFunc(f.serve))
	return f
}

// connect starts a server, opens a link to it, and dials the link.
func (f *fixture) connect(handler http.Handler) {
	server := httptest.NewTLSServer(handler)
	f.Cleanup(server.Close)
	clientTLS := &tls.Config{RootCAs: server.Client().Transport.(*http.Transport).TLSClientConfig.RootCAs}
	var err error
	f.link, err = link.Open(link.Config{
		Upstream:    server.Listener.Addr().String(),
		UpstreamTLS: clientTLS,
		Certificate: server.TLS.Certificates[0],
		Wrote:       func() {},
		Target:      func(uuid string) string { return uuid },
	})
	f.must(err)
	f.Cleanup(func() { f.must(f.link.Close()) })
	dialer := websocket.Dialer{TLSClientConfig: clientTLS}
	f.conn, _, err = dialer.Dial("wss://"+f.link.Addr().String()+"/api", nil) //nolint:bodyclose // The library has already read it.
	f.must(err)
	f.must(f.conn.SetReadDeadline(time.Now().Add(20 * time.Second)))
}

func (f *fixture) serve(w http.ResponseWriter, r *http.Request) {
	conn, err := new(websocket.Upgrader).Upgrade(w, r, nil)
	for err == nil {
		var request message
		if err = conn.ReadJSON(&request); err == nil {
			f.handled.Add(1)
			err = conn.WriteJSON(message{ID: request.ID, Response: loginResult{
				Servers: [][]hostPort{{{Port: 17070}}},
				Facades: []facadeVersions{{Name: "MachineManager", Versions: []int{9, 10}}},
			}})
		}
	}
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) trigger(text string) link.Trigger {
	f.Helper()
	trigger, err := link.ParseTrigger(text)
	f.must(err)
	return trigger
}

func (f *fixture) send(id int, call string) {
	f.Helper()
	facade, method, _ := strings.Cut(call, ".")
	f.must(f.conn.WriteJSON(message{ID: id, Facade: facade, Method: method}))
}

func (f *fixture) receive() (reply message) {
	f.Helper()
	f.must(f.conn.ReadJSON(&reply))
	return reply
}

func (f *fixture) call(call string) message {
	f.Helper()
	f.send(1, call)
	return f.receive()
}

func TestLoginNamesOnlyTheLink(t *testing.T) {
	f := newFixture(t)
	f.link.OfferFacade("MachineManager", 11)
	f.link.ClaimVersion("4.9.0")
	result := f.call("Admin.Login").Response
	if result.ServerVersion != "4.9.0" {
		t.Errorf("got version %q", result.ServerVersion)
	}
	if len(result.Servers) != 1 || result.Servers[0][0].Port != f.link.Addr().Port {
		t.Errorf("got servers %v, want only %v", result.Servers, f.link.Addr())
	}
	if got := result.Facades[0].Versions; !slices.Equal(got, []int{11}) {
		t.Errorf("got versions %v, want only 11", got)
	}
}

// answerOnce returns a server that sends one message when it is first called.
func answerOnce(kind int, text string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		conn, err := new(websocket.Upgrader).Upgrade(w, r, nil)
		if err == nil {
			_, _, err = conn.ReadMessage()
		}
		if err == nil {
			_ = conn.WriteMessage(kind, []byte(text)) // The test's own read fails too.
		}
	}
}

func TestViolationIsKeptFromTheClient(t *testing.T) {
	f := &fixture{T: t}
	f.connect(answerOnce(websocket.BinaryMessage, "unknown field"))
	f.send(1, "A.Write")
	if _, reply, err := f.conn.ReadMessage(); err == nil {
		t.Errorf("got reply %q", reply)
	}
	f.link.Reset()
	if got := f.link.Violations(); !slices.Equal(got, []string{"unknown field"}) {
		t.Errorf("got violations %q", got)
	}
}

func TestRacedStatusKeepsItsOtherFields(t *testing.T) {
	f := &fixture{T: t}
	f.connect(answerOnce(websocket.TextMessage, `{"request-id":1,"response":{"applications":{"a":{"life":"dying"}},"machines":null}}`))
	f.link.RaceStatus(1)
	f.send(1, "Client.FullStatus")
	_, reply, err := f.conn.ReadMessage()
	f.must(err)
	const want = `{"request-id":1,"response":{"applications":{"a":{"err":{"message":"workload not found","code":"not found"},"life":"dying"}},"machines":null}}`
	if string(reply) != want {
		t.Errorf("got %s", reply)
	}
}

func TestRecord(t *testing.T) {
	f := newFixture(t)
	for _, call := range []string{"Client.FullStatus", "Pinger.Ping", "Charms.AddCharm"} {
		f.call(call)
	}
	if got := f.link.Record(true); !slices.Equal(got.Calls, []link.Call{"Client.FullStatus", "Charms.AddCharm"}) || got.Peak != 1 {
		t.Errorf("got %v", got)
	}
	if got := f.link.Record(false); len(got.Calls) > 0 {
		t.Errorf("got %v after a reset", got)
	}
}

func TestWrites(t *testing.T) {
	for call, want := range map[link.Call]bool{
		"Client.FullStatus": false, "HTTP.GET charms": false, "HTTP.POST auth": false,
		"Charms.AddCharm": true, "HTTP.PUT charms": true, "Never.HeardOf": true,
	} {
		if call.Writes() != want {
			t.Errorf("%s: want %v", call, want)
		}
	}
}

func TestDelayPipelines(t *testing.T) {
	const delay, calls = 200 * time.Millisecond, 50
	f := newFixture(t)
	f.link.SetDelay(delay)
	start := time.Now()
	for id := range calls {
		f.send(id, "Client.FullStatus")
	}
	for range calls {
		f.receive()
	}
	if took := time.Since(start); took < delay || took > calls*delay/2 {
		t.Errorf("%d calls at once took %v, with a round trip of %v", calls, took, delay)
	}
}

func TestLoseReply(t *testing.T) {
	f := newFixture(t)
	f.link.LoseReply(f.trigger("A.Write:2"))
	f.call("A.Write")
	f.call("A.Other")
	f.send(1, "A.Write")
	if _, reply, err := f.conn.ReadMessage(); err == nil || f.handled.Load() != 3 {
		t.Errorf("got reply %q after %d calls were handled", reply, f.handled.Load())
	}
}

func TestGarble(t *testing.T) {
	f := newFixture(t)
	f.link.Garble(f.trigger("A.Read"))
	f.send(1, "A.Read")
	_, reply, err := f.conn.ReadMessage()
	f.must(err)
	if want := `"response":{"facades":"garbled","server-version":0,"servers":"garbled"}`; !strings.Contains(string(reply), want) {
		t.Errorf("got %s, want it to have %s", reply, want)
	}
	if next := f.call("A.Read"); len(next.Response.Facades) != 1 {
		t.Errorf("the next reply is %+v, and should be whole", next)
	}
}

func TestFail(t *testing.T) {
	f := newFixture(t)
	f.link.Fail(f.trigger("2"), 2, link.Failure{Message: "no"})
	var got []string
	for range 4 {
		got = append(got, f.call("A.Write").Error)
	}
	if !slices.Equal(got, []string{"", "no", "no", ""}) || f.handled.Load() != 2 {
		t.Errorf("got errors %q, and %d calls were handled", got, f.handled.Load())
	}
}

func TestHoldLetsOtherRepliesPass(t *testing.T) {
	f := newFixture(t)
	f.link.Hold(f.trigger("A.Write"))
	f.send(1, "A.Write")
	f.must(f.link.Await(t.Context()))
	f.send(2, "A.Other")
	first := f.receive().ID
	f.link.Release()
	if second := f.receive().ID; first != 2 || second != 1 {
		t.Errorf("got replies %d then %d", first, second)
	}
}

func TestBadTriggers(t *testing.T) {
	for _, text := range []string{"", "0", "Deploy", "Application.Deploy:x"} {
		if _, err := link.ParseTrigger(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}
