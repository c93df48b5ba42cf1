package apiserver

import (
	"encoding/json"
	"fmt"
	"log"
	"runtime/debug"
	"sync"

	"github.com/gorilla/websocket"
)

type request struct {
	ID      uint64          `json:"request-id"`
	Facade  string          `json:"type"`
	Version int             `json:"version"`
	Method  string          `json:"request"`
	Params  json.RawMessage `json:"params"`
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
	writing sync.Mutex
}

// serve starts a call for each request, until the client goes.
func (s *socket) serve() {
	for {
		var req request
		if err := s.ws.ReadJSON(&req); err != nil {
			return
		}
		if req.Params == nil {
			req.Params = json.RawMessage(emptyObject)
		}
		go s.answer(req)
	}
}

func (s *socket) answer(req request) {
	defer func() {
		if r := recover(); r != nil {
			log.Printf("%s.%s panicked: %v\n%s", req.Facade, req.Method, r, debug.Stack())
			s.drop()
		}
	}()
	resp := response{ID: req.ID, Response: json.RawMessage(emptyObject)}
	reply, err := s.conn.Call(req.Facade, req.Version, req.Method, req.Params)
	if err == nil && reply != nil {
		if resp.Response, err = json.Marshal(reply); err != nil {
			err = fmt.Errorf("cannot encode reply: %w", err)
		}
	}
	if e := WireError(err); e != nil {
		resp.Error, resp.ErrorCode, resp.ErrorInfo = e.Message, e.Code, e.Info
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	_ = s.ws.WriteJSON(resp) // A client that has gone needs no answer.
}

func (s *socket) drop() { _ = s.ws.Close() }
