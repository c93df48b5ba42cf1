// Package rpc is a logged-in connection to a Juju controller: JSON calls over a
// TLS websocket, and uploads over HTTPS. Of the calls it knows only the logins and Ping.
//
// A call has no timeout, since a slow cloud can take minutes. Instead every connection is
// pinged, and ends when it falls silent. A call fails in four ways, each a type: not sent,
// refused, reply lost, or reply unreadable.
package rpc

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"
	"github.com/juju/loggo"
)

// Nothing that a call carries is ever logged, since any of it may be secret.
var logger = loggo.GetLogger("bundler.rpc")

const (
	// A call may take any time, as long as the controller sends something within
	// every silenceLimit. Pings give it a reason to.
	pingEvery    = 10 * time.Second
	silenceLimit = 30 * time.Second

	maxReply = 256 << 20
)

var (
	errClosed = errors.New("the connection has been closed")
	errSilent = errors.New("it has stopped answering")
)

// socket is what calls need of a websocket.
type socket interface {
	NextReader() (kind int, message io.Reader, err error)
	WriteMessage(kind int, message []byte) error
	Close() error
}

type request struct {
	// ID counts from 1, because 0 selects an older envelope.
	ID      uint64 `json:"request-id"`
	Facade  string `json:"type"`
	Version int    `json:"version"`
	Method  string `json:"request"`
	Params  any    `json:"params,omitempty"`
}

type response struct {
	ID        uint64          `json:"request-id"`
	Error     string          `json:"error"`
	ErrorCode string          `json:"error-code"`
	ErrorInfo json.RawMessage `json:"error-info"`
	Body      json.RawMessage `json:"response"`
}

// calls sends requests over one socket, and matches the replies, which come in any order.
type calls struct {
	socket   socket
	outgoing chan []byte
	// open ends when the connection does, and its cause says why.
	open context.Context
	end  context.CancelCauseFunc
	// silence fires when nothing has been heard for silenceLimit. That ends the
	// connection only once it is watched, since a login may wait for a person.
	silence *time.Timer
	watched atomic.Bool

	mu      sync.Mutex
	lastID  uint64
	waiting map[uint64]chan<- response
}

func newCalls(s socket) *calls {
	c := &calls{socket: s, outgoing: make(chan []byte), waiting: map[uint64]chan<- response{}}
	c.open, c.end = context.WithCancelCause(context.Background())
	c.silence = time.AfterFunc(silenceLimit, func() {
		if c.watched.Load() {
			c.end(errSilent)
		}
	})
	// Nothing can be done about a socket that does not close cleanly.
	context.AfterFunc(c.open, func() { _ = s.Close() })
	go func() { c.end(c.read()) }()
	go func() { c.end(c.write()) }()
	return c
}

// Close ends the connection, and every call on it.
func (c *calls) Close() { c.end(errClosed) }

// Call makes one call, and decodes its response into reply, which may be nil. If
// ctx ends first, the controller still goes on with the call.
func (c *calls) Call(ctx context.Context, facade string, version int, method string, args, reply any) error {
	name := facade + "." + method
	id, answered := c.expect()
	defer c.forget(id)
	message, err := json.Marshal(request{ID: id, Facade: facade, Version: version, Method: method, Params: args})
	if err != nil {
		return fmt.Errorf("cannot encode the arguments of %s: %w", name, err)
	}
	if err := c.send(ctx, message); err != nil {
		return err
	}
	logger.Debugf("call %d: %s, version %d", id, name, version)
	select {
	case r := <-answered:
		return r.into(name, reply)
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-c.open.Done():
	}
	// The reply may have come just before the end.
	select {
	case r := <-answered:
		return r.into(name, reply)
	default:
		return c.unanswered(name)
	}
}

func (r response) into(call string, reply any) error {
	if r.Error != "" || r.ErrorCode != "" {
		return &Refusal{Call: call, Message: r.Error, Code: r.ErrorCode, Info: r.ErrorInfo, OfWholeCall: true}
	}
	if reply == nil || r.Body == nil {
		return nil
	}
	if err := decode(r.Body, reply); err != nil {
		return &Unreadable{Call: call, Cause: err}
	}
	return nil
}

// unanswered is the failure of a call that was in flight when the connection ended.
func (c *calls) unanswered(call string) error {
	cause := context.Cause(c.open)
	if garbled, ok := errors.AsType[*Unreadable](cause); ok {
		return &Unreadable{Call: call, Cause: garbled.Cause}
	}
	return &ReplyLost{cause}
}

func (c *calls) expect() (id uint64, answered <-chan response) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastID++
	reply := make(chan response, 1)
	c.waiting[c.lastID] = reply
	return c.lastID, reply
}

// forget returns where a call's reply was to go, or nil if nobody awaits it.
func (c *calls) forget(id uint64) chan<- response {
	c.mu.Lock()
	defer c.mu.Unlock()
	reply := c.waiting[id]
	delete(c.waiting, id)
	return reply
}

func (c *calls) send(ctx context.Context, message []byte) error {
	// A select picks any case that is ready, so it alone could send a cancelled call.
	if ctx.Err() == nil && c.open.Err() == nil {
		select {
		case c.outgoing <- message:
			return nil
		case <-ctx.Done():
		case <-c.open.Done():
		}
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return &NotSent{context.Cause(c.open)}
}

func (c *calls) write() error {
	for {
		select {
		case message := <-c.outgoing:
			Tap(Sent, message)
			if err := c.socket.WriteMessage(websocket.TextMessage, message); err != nil {
				return err
			}
		case <-c.open.Done():
			return nil
		}
	}
}

// read hands each reply to its call, until the socket fails.
func (c *calls) read() error {
	defer c.silence.Stop()
	for {
		r, err := c.nextResponse()
		if errors.Is(err, websocket.ErrReadLimit) {
			return &Unreadable{Call: "a call", Cause: fmt.Errorf("it is larger than %d MiB", maxReply>>20)}
		}
		if err != nil {
			return err
		}
		if reply := c.forget(r.ID); reply != nil {
			reply <- r
		}
	}
}

func (c *calls) nextResponse() (response, error) {
	_, message, err := c.socket.NextReader()
	if err != nil {
		return response{}, err
	}
	data, err := io.ReadAll(heard{message, c.silence})
	if err != nil {
		return response{}, err
	}
	Tap(Received, data)
	var r response
	if err = decode(data, &r); err == nil && r.ID == 0 {
		err = errors.New("it has no request-id")
	}
	if err != nil {
		// There is no telling whose reply it was, so every call has to fail.
		return response{}, &Unreadable{Call: "a call", Cause: err}
	}
	return r, nil
}

// heard counts each piece of a message as a sign of life. On a slow link, the
// reply to a ping can wait a long time behind a large status.
type heard struct {
	io.Reader
	silence *time.Timer
}

func (h heard) Read(p []byte) (int, error) {
	h.silence.Reset(silenceLimit)
	return h.Reader.Read(p)
}

// keepAlive pings until the connection ends, and ends it if it falls silent.
func (c *calls) keepAlive() {
	c.silence.Reset(silenceLimit)
	c.watched.Store(true)
	c.ping(c.open)
}

// ping goes on until ctx ends. Gateways close a connection that is idle, and JAAS
// one that is not pinged.
func (c *calls) ping(ctx context.Context) {
	for {
		select {
		case <-time.After(pingEvery):
			// Any answer will do.
			_ = c.Call(ctx, "Pinger", 1, "Ping", nil, nil)
		case <-ctx.Done():
			return
		}
	}
}
