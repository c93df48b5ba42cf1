package apiserver

import (
	"encoding/json"
	"fmt"
	"log"
	"runtime/debug"
	"sync"

	"github.com/gorilla/websocket"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/schema"
)

// ReportHeader, in the request for a websocket, asks to be told of a violation.
// The server then sends its text in a binary message, which RPC never uses, and
// leaves it to the receiver to hang up. It is for a proxy, and not for a client.
const ReportHeader = "Sandbox-Report-Violations"

type request struct {
	ID      uint64          `json:"request-id"`
	Facade  string          `json:"type"`
	Version int             `json:"version"`
	Method  string          `json:"request"`
	Params  json.RawMessage `json:"params"`
	// dropped is the field that DropKey named, if any.
	dropped string
}

type response struct {
	ID        uint64          `json:"request-id"`
	Error     string          `json:"error,omitempty"`
	ErrorCode string          `json:"error-code,omitempty"`
	ErrorInfo map[string]any  `json:"error-info,omitempty"`
	Response  json.RawMessage `json:"response"`
}

const emptyObject = "{}"

// A socket is one client's websocket.
type socket struct {
	ws      *websocket.Conn
	conn    Conn
	schema  *schema.Schema
	onModel bool
	// reports says that the peer sent ReportHeader.
	reports bool

	writing sync.Mutex
}

// serve starts a call for each request, until the client goes.
func (s *socket) serve() {
	for {
		_, message, err := s.ws.ReadMessage()
		if err != nil {
			return
		}
		go s.handle(message)
	}
}

func (s *socket) handle(message []byte) {
	defer func() {
		if r := recover(); r != nil {
			s.abort(fmt.Errorf("the controller panicked: %v\n%s", r, debug.Stack()))
		}
	}()
	reply, err := s.answer(message)
	if err != nil {
		s.abort(err)
		return
	}
	s.send(websocket.TextMessage, reply)
}

// answer makes a call. Its error is a violation: the call's own is in the reply.
func (s *socket) answer(message []byte) ([]byte, error) {
	req, err := s.decode(message)
	if err != nil {
		return nil, err
	}
	call := schema.Call{Facade: req.Facade, Version: req.Version, Method: req.Method, OnModel: s.onModel}
	if err := s.schema.CheckRequest(call, req.Params); err != nil {
		return nil, err
	}
	if req.dropped != "" {
		if req.Params, err = withoutField(req.Params, req.dropped); err != nil {
			return nil, fmt.Errorf("cannot drop %q from %s: %w", req.dropped, call, err)
		}
	}
	resp := response{ID: req.ID, Response: json.RawMessage(emptyObject)}
	result, err := s.conn.Call(req.Facade, req.Version, req.Method, req.Params)
	if e := WireError(err); e != nil {
		resp.Error, resp.ErrorCode, resp.ErrorInfo = e.Message, e.Code, e.Info
		return json.Marshal(resp)
	}
	if result != nil {
		if resp.Response, err = json.Marshal(result); err != nil {
			return nil, fmt.Errorf("cannot encode the reply to %s: %w", call, err)
		}
	}
	if err := s.schema.CheckReply(call, resp.Response); err != nil {
		return nil, err
	}
	return json.Marshal(resp)
}

func (s *socket) decode(message []byte) (req request, err error) {
	if s.reports {
		message, req.dropped, err = cutDropKey(message)
	}
	if err == nil {
		err = json.Unmarshal(message, &req)
	}
	if err != nil {
		return req, fmt.Errorf("cannot decode request: %w", err)
	}
	if req.Params == nil || string(req.Params) == "null" {
		req.Params = json.RawMessage(emptyObject)
	}
	return req, s.schema.CheckEnvelope(message)
}

// abort ends the connection over a violation. An error in a reply would not do,
// since a client might tolerate that.
func (s *socket) abort(violation error) {
	log.Printf("dropping a connection: %v", violation)
	if !s.reports {
		s.drop()
		return
	}
	s.send(websocket.BinaryMessage, []byte(violation.Error()))
}

func (s *socket) send(messageType int, message []byte) {
	s.writing.Lock()
	defer s.writing.Unlock()
	_ = s.ws.WriteMessage(messageType, message) // A client that has gone needs no answer.
}

func (s *socket) drop() { _ = s.ws.Close() }
