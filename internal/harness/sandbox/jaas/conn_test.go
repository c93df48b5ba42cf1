package jaas

import (
	"bufio"
	"net"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gorilla/websocket"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/audit"
)

// A pipeWriter lets a websocket take over one end of a pipe.
type pipeWriter struct {
	http.ResponseWriter
	conn net.Conn
}

func (w pipeWriter) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	return w.conn, bufio.NewReadWriter(bufio.NewReader(w.conn), bufio.NewWriter(w.conn)), nil
}

// socketPair is in memory, so that a bubble's clock can run while it waits.
func socketPair(t *testing.T) (near, far *socket) {
	t.Helper()
	nearEnd, farEnd := net.Pipe()
	near, far = &socket{}, &socket{}
	go func() {
		r, err := http.ReadRequest(bufio.NewReader(farEnd))
		if err == nil {
			far.ws, err = new(websocket.Upgrader).Upgrade(pipeWriter{conn: farEnd}, r, nil)
		}
		if err != nil {
			t.Error(err)
		}
	}()
	dialer := websocket.Dialer{NetDial: func(string, string) (net.Conn, error) { return nearEnd, nil }}
	var err error
	//nolint:bodyclose // The library has already read it.
	if near.ws, _, err = dialer.Dial("ws://127.0.0.1", nil); err != nil {
		t.Fatal(err)
	}
	synctest.Wait()
	t.Cleanup(near.close)
	return near, far
}

// connect returns a client of a front, whose controller answers any call as a login.
func connect(t *testing.T, onModel bool) (client *socket, login message) {
	t.Helper()
	client, fromClient := socketPair(t)
	toController, controller := socketPair(t)
	go controller.each(func(call message) {
		controller.answer(call.ID, object{"server-version": "3.6.14", "facades": ownFacades})
	})
	f := &Front{config: Config{Idle: DefaultIdle, Log: &audit.Log{}}, sessions: map[string]bool{}}
	go f.serveRPC(&http.Request{}, relay{client: fromClient, controller: toController, onModel: onModel})
	return client, message{Facade: "Admin", Version: 4, Method: "LoginWithSessionToken", Params: encode(object{"session-token": f.NewSessionToken()})}
}

func TestOnlyPingsKeepAConnection(t *testing.T) {
	const step = DefaultIdle * 2 / 3
	ping := message{Facade: "Pinger", Version: 1, Method: "Ping"}
	work := message{Facade: "ModelManager", Version: 10, Method: "ListModels"}
	for name, onModel := range map[string]bool{"controller": false, "model": true} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				client, login := connect(t, onModel)
				if onModel {
					time.Sleep(2 * DefaultIdle) // A model's limit counts from its login.
				}
				for _, call := range []message{login, ping, ping, work} {
					client.send(call)
					var reply message
					if err := client.ws.ReadJSON(&reply); err != nil || reply.Error != "" {
						t.Fatalf("%s: %v %s", call.Method, err, reply.Error)
					}
					time.Sleep(step)
				}
				client.send(ping)
				if _, reply, err := client.ws.ReadMessage(); err == nil {
					t.Errorf("a connection with no pings still answers: %s", reply)
				}
			})
		})
	}
}
