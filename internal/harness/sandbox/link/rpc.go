package link

import (
	"encoding/json"
	"io"
	"log"
	"net/http"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/apiserver"
)

const (
	// frameSize is Juju's own, so that messages are not cut any finer.
	frameSize = 64 << 10
	// drainTime bounds the wait for replies to a client that has gone.
	// Watchers never reply.
	drainTime = 30 * time.Second
)

// header is the part of an RPC message that the link reads or makes up.
type header struct {
	ID        uint64 `json:"request-id"`
	Facade    string `json:"type,omitempty"`
	Method    string `json:"request,omitempty"`
	Error     string `json:"error,omitempty"`
	ErrorCode string `json:"error-code,omitempty"`
}

type pendingCall struct {
	id    uint64
	call  Call
	fault *fault
	// partReplies takes the server's replies if the call is being served slowly.
	partReplies chan []byte
}

// A relay carries one RPC connection.
type relay struct {
	link       *Link
	target     string
	client     *websocket.Conn
	server     *websocket.Conn
	clientGone chan struct{}
	serverGone chan struct{}

	writingClient, writingServer sync.Mutex
	slowCalls                    sync.WaitGroup

	mu      sync.Mutex
	pending map[uint64]pendingCall
}

func (l *Link) serveRPC(w http.ResponseWriter, req *http.Request) {
	server, ok := l.dial(w, req)
	if !ok {
		return
	}
	defer func() { _ = server.Close() }()
	upgrader := websocket.Upgrader{
		ReadBufferSize:  frameSize,
		WriteBufferSize: frameSize,
		CheckOrigin:     func(*http.Request) bool { return true },
	}
	client, err := upgrader.Upgrade(w, req, nil)
	if err != nil {
		return // Upgrade has answered the client.
	}
	r := &relay{
		link:       l,
		target:     l.targetOf(req),
		client:     client,
		server:     server,
		clientGone: make(chan struct{}),
		serverGone: make(chan struct{}),
		pending:    map[uint64]pendingCall{},
	}
	go r.forwardRequests()
	r.forwardReplies()
	close(r.serverGone)
	_ = client.Close()
	<-r.clientGone
	r.slowCalls.Wait()
	for _, p := range r.pending {
		l.end(p.call)
	}
}

// dial opens the server's side of a connection, or passes on its refusal.
func (l *Link) dial(w http.ResponseWriter, req *http.Request) (*websocket.Conn, bool) {
	// The server builds the URLs that it gives to clients from Host.
	headers := http.Header{"Host": {req.Host}, apiserver.ReportHeader: {"true"}}
	for _, name := range []string{"Origin", "Authorization", "Cookie", "X-Juju-Clientversion"} {
		if values := req.Header.Values(name); len(values) > 0 {
			headers[name] = values
		}
	}
	dialer := websocket.Dialer{TLSClientConfig: l.config.UpstreamTLS, ReadBufferSize: frameSize, WriteBufferSize: frameSize}
	//nolint:bodyclose // The library has already read it.
	server, resp, err := dialer.DialContext(req.Context(), "wss://"+l.config.Upstream+req.URL.RequestURI(), headers)
	switch {
	case err == nil:
		return server, true
	case resp != nil:
		w.WriteHeader(resp.StatusCode)
		_, _ = io.Copy(w, resp.Body)
	default:
		http.Error(w, err.Error(), http.StatusBadGateway)
	}
	return nil, false
}

func (r *relay) forwardRequests() {
	for {
		_, message, err := r.client.ReadMessage()
		if err != nil || r.request(message) != nil {
			break
		}
	}
	close(r.clientGone)
	// The server goes on with the calls that it has. Stay for their replies,
	// which are how the simulation learns of their effects.
	r.slowCalls.Wait()
	r.hangUpIfDrained()
	select {
	case <-r.serverGone:
	case <-time.After(drainTime):
		_ = r.server.Close()
	}
}

func (r *relay) request(message []byte) error {
	var h header
	if err := json.Unmarshal(message, &h); err != nil {
		return err
	}
	if h.Facade == "Pinger" {
		return r.sendToServer(message)
	}
	call := Call(h.Facade + "." + h.Method)
	f := r.link.begin(call, r.target)
	switch {
	case f != nil && f.failure != nil:
		r.link.end(call)
		r.sendToClient(encode(header{ID: h.ID, Error: f.failure.Message, ErrorCode: f.failure.Code}))
		return nil
	case f != nil && f.ignore && pretences[call] != nil:
		r.link.end(call)
		r.sendToClient(r.link.inventor.pretend(call, h.ID, message))
		return nil
	case f != nil && f.drop != "":
		message = askToDrop(message, f.drop)
	}
	return r.forward(pendingCall{id: h.ID, call: call, fault: f}, message)
}

func (r *relay) forward(p pendingCall, message []byte) error {
	if r.link.goesSlowly(p.call, p.fault) {
		p.partReplies = make(chan []byte, 1)
	}
	r.mu.Lock()
	r.pending[p.id] = p
	r.mu.Unlock()
	if p.partReplies == nil {
		return r.sendToServer(message)
	}
	r.slowCalls.Go(func() { r.serveSlowly(p, message) })
	return nil
}

func (r *relay) forwardReplies() {
	for {
		kind, message, err := r.server.ReadMessage()
		if err != nil {
			return
		}
		if kind == websocket.BinaryMessage {
			r.link.recordViolation(string(message))
			return
		}
		if err := r.reply(message); err != nil {
			log.Printf("cannot relay reply: %v", err)
			return
		}
		r.hangUpIfDrained()
	}
}

func (r *relay) reply(message []byte) error {
	var h header
	if err := json.Unmarshal(message, &h); err != nil {
		return err
	}
	r.mu.Lock()
	p, recorded := r.pending[h.ID]
	r.mu.Unlock()
	switch {
	case !recorded:
		r.sendToClient(message)
	case p.partReplies != nil:
		p.partReplies <- message
	default:
		return r.deliver(p, h, message)
	}
	return nil
}

// deliver ends a call, and passes its reply on unless a fault strikes that.
func (r *relay) deliver(p pendingCall, h header, reply []byte) (err error) {
	r.mu.Lock()
	delete(r.pending, p.id)
	r.mu.Unlock()
	r.link.end(p.call)
	if h.Error == "" {
		if reply, err = r.link.editReply(p.call, reply); err != nil {
			return err
		}
	}
	switch {
	case p.fault == nil || p.fault.midway:
		r.sendToClient(reply)
	case p.fault.garble:
		r.sendToClient(garbled(reply))
	case p.fault.rewrite != nil:
		r.sendToClient(rewritten(reply, p.fault.rewrite))
	case p.fault.lose:
		_ = r.client.Close()
	case p.fault.pad > 0:
		go r.sendPadded(reply, p.fault.pad)
	case p.fault.hold != nil:
		go func() {
			p.fault.hold.keep(r.clientGone)
			r.sendToClient(reply)
		}()
	default:
		r.sendToClient(reply)
	}
	return nil
}

// sendToClient returns no error: if it fails, so does the next read from the client.
func (r *relay) sendToClient(message []byte) {
	r.writingClient.Lock()
	defer r.writingClient.Unlock()
	_ = r.client.WriteMessage(websocket.TextMessage, message)
}

func (r *relay) sendToServer(message []byte) error {
	r.writingServer.Lock()
	defer r.writingServer.Unlock()
	return r.server.WriteMessage(websocket.TextMessage, message)
}

func (r *relay) hangUpIfDrained() {
	select {
	case <-r.clientGone:
	default:
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, p := range r.pending {
		if p.call.Writes() {
			return
		}
	}
	_ = r.server.Close()
}
