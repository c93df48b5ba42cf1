package cluster

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"sync"
)

// A response records its status before the client can see it, and drops an
// upgraded connection when its lifetime ends.
type response struct {
	http.ResponseWriter
	lifetime context.Context
	record   func(code int)

	recorded sync.Once
	// unwatch is set once the connection has been hijacked.
	unwatch func() bool
}

// WriteHeader implements http.ResponseWriter.
func (w *response) WriteHeader(code int) {
	w.recorded.Do(func() { w.record(code) })
	w.ResponseWriter.WriteHeader(code)
}

func (w *response) writeJSON(code int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	_ = json.NewEncoder(w).Encode(body) // A client that has gone needs no answer.
}

// Hijack implements http.Hijacker.
func (w *response) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffered, err := http.NewResponseController(w.ResponseWriter).Hijack()
	if err != nil {
		return nil, nil, err
	}
	w.unwatch = context.AfterFunc(w.lifetime, func() { _ = conn.Close() })
	return conn, bufio.NewReadWriter(buffered.Reader, bufio.NewWriter(statusSniffer{w, conn})), nil
}

func (w *response) finish() {
	if w.unwatch != nil {
		w.unwatch()
	}
}

// A statusSniffer records the status line that a websocket server writes for itself.
type statusSniffer struct {
	response *response
	conn     net.Conn
}

// Write implements io.Writer.
func (s statusSniffer) Write(data []byte) (int, error) {
	s.response.recorded.Do(func() {
		var code int
		_, _ = fmt.Sscanf(string(data), "HTTP/1.1 %d", &code)
		s.response.record(code)
	})
	return s.conn.Write(data)
}
