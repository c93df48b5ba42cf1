package apiserver_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/apiserver"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/schema"
)

// A controller answers every call, on any connection, with one function.
type controller func(modelUUID, method string) (any, error)

type conn struct {
	answer    controller
	modelUUID string
}

func (c controller) Connect(modelUUID string) apiserver.Conn        { return conn{c, modelUUID} }
func (controller) ServeHTTP(w http.ResponseWriter, r *http.Request) { http.NotFound(w, r) }

func (c conn) Call(_ string, _ int, method string, _ json.RawMessage) (any, error) {
	return c.answer(c.modelUUID, method)
}

type client struct {
	*testing.T
	ws *websocket.Conn
}

func dial(t *testing.T, header http.Header, c controller) client {
	t.Helper()
	checks, err := schema.FromEnvironment("3.6")
	if err != nil {
		t.Fatal(err)
	}
	server, err := apiserver.Start(c, checks)
	must(t, err)
	t.Cleanup(func() { must(t, server.Close()) })
	dialer := websocket.Dialer{TLSClientConfig: server.ClientTLS()}
	ws, _, err := dialer.Dial("wss://"+server.Addr()+"/model/m/api", header) //nolint:bodyclose // The library has already read it.
	must(t, err)
	return client{t, ws}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (c client) send(id int, method string) {
	c.Helper()
	must(c.T, c.ws.WriteMessage(websocket.TextMessage, fmt.Appendf(nil, `{"request-id":%d,"type":"Pinger","version":1,"request":%q}`, id, method)))
}

func (c client) expect(wantKind int, want string) {
	c.Helper()
	if kind, got, err := c.ws.ReadMessage(); err != nil || kind != wantKind || !strings.HasPrefix(string(got), want) {
		c.Errorf("got %s of kind %d and error %v, want %s", got, kind, err, want)
	}
}

func TestErrorKeepsItsCodeWhenWrapped(t *testing.T) {
	c := dial(t, nil, func(modelUUID, _ string) (any, error) {
		return nil, fmt.Errorf("cannot ping: %w", apiserver.Errorf("not found", "model %s not found", modelUUID))
	})
	c.send(1, "Ping")
	c.expect(websocket.TextMessage, `{"request-id":1,"error":"cannot ping: model m not found","error-code":"not found","response":{}}`)
}

func TestCallBlocksNoOtherAndOutlivesItsClient(t *testing.T) {
	release := make(chan struct{})
	c := dial(t, nil, func(_, method string) (any, error) {
		if method == "Stop" {
			<-release
		}
		return nil, nil
	})
	c.send(1, "Stop")
	c.send(2, "Ping")
	c.expect(websocket.TextMessage, `{"request-id":2,"response":{}}`)
	must(t, c.ws.Close())
	release <- struct{}{} // Only a call that is still running takes this.
}

func TestViolationIsNeverAReply(t *testing.T) {
	if os.Getenv(schema.Variable) == "" {
		t.Skipf("%s is not set", schema.Variable)
	}
	misspell := func(string, string) (any, error) { return struct{ Pong bool }{}, nil }
	c := dial(t, nil, misspell)
	c.send(1, "Ping")
	if _, reply, err := c.ws.ReadMessage(); err == nil {
		t.Errorf("got reply %s", reply)
	}
	c = dial(t, http.Header{apiserver.ReportHeader: {"true"}}, misspell)
	c.send(1, "Ping")
	c.expect(websocket.BinaryMessage, `Pinger(1).Ping reply: "Pong": unknown field`)
}

func TestPanicIsReported(t *testing.T) {
	c := dial(t, http.Header{apiserver.ReportHeader: {"true"}}, func(string, string) (any, error) { panic("broken") })
	c.send(1, "Ping")
	c.expect(websocket.BinaryMessage, "the controller panicked: broken")
}
