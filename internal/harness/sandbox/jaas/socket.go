package jaas

import (
	"encoding/json"
	"sync"

	"github.com/gorilla/websocket"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/apiserver"
)

// A message is a request or a reply.
type message struct {
	ID        uint64          `json:"request-id"`
	Facade    string          `json:"type,omitempty"`
	Version   int             `json:"version,omitempty"`
	Method    string          `json:"request,omitempty"`
	Params    json.RawMessage `json:"params,omitempty"`
	Error     string          `json:"error,omitempty"`
	ErrorCode string          `json:"error-code,omitempty"`
	Response  json.RawMessage `json:"response,omitempty"`

	// raw is the message as it came.
	raw []byte
}

func (m message) decodeParams(params any) error {
	if m.Params == nil {
		return nil
	}
	return json.Unmarshal(m.Params, params)
}

// An object is a JSON object whose other fields must pass through unchanged.
type object = map[string]any

// A socket is one side of a relayed connection. Its writes return no error: if
// one fails, so does the next read.
type socket struct {
	ws      *websocket.Conn
	writing sync.Mutex
}

// each handles messages in order, until the peer goes or sends what is not JSON.
func (s *socket) each(handle func(message)) {
	for {
		var m message
		var err error
		if _, m.raw, err = s.ws.ReadMessage(); err != nil || json.Unmarshal(m.raw, &m) != nil {
			return
		}
		handle(m)
	}
}

func (s *socket) forward(m message) {
	s.writing.Lock()
	defer s.writing.Unlock()
	_ = s.ws.WriteMessage(websocket.TextMessage, m.raw)
}

func (s *socket) send(m message) {
	m.raw = encode(m)
	s.forward(m)
}

func (s *socket) answer(id uint64, result any) { s.send(message{ID: id, Response: encode(result)}) }

func (s *socket) refuse(id uint64, err error) {
	e := apiserver.WireError(err)
	s.send(message{ID: id, Error: e.Message, ErrorCode: e.Code, Response: encode(object{})})
}

func (s *socket) close() { _ = s.ws.Close() }

// A relay is a client's connection, and the one to the controller that it leads to.
type relay struct {
	client, controller *socket
	onModel            bool
}

// run hands on each side's messages, until either side goes.
func (r relay) run(onRequest, onReply func(message)) {
	go func() {
		r.controller.each(onReply)
		r.client.close()
	}()
	r.client.each(onRequest)
}

// encode is for values that cannot fail: plain data, and what was decoded from JSON.
func encode(v any) json.RawMessage {
	data, _ := json.Marshal(v)
	return data
}
