package link

import (
	"bytes"
	"net"
	"sync"
	"time"
)

// window is how many reads may be under way in one direction. It is large
// enough that the delay never limits throughput.
const window = 4096

// A wire is a listener whose connections have latency. It sits below TLS, so
// handshakes pay for their round trips like everything else.
type wire struct {
	net.Listener

	mu       sync.Mutex
	delay    time.Duration
	refusing bool
	silent   chan struct{} // Not nil while silent; closed when that ends.
	conns    map[net.Conn]bool
}

func listen() (*wire, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	return &wire{Listener: listener, conns: map[net.Conn]bool{}}, nil
}

func (w *wire) addr() *net.TCPAddr { return w.Addr().(*net.TCPAddr) }

// Accept returns the server's end of the next connection that is not refused.
func (w *wire) Accept() (net.Conn, error) {
	for {
		client, err := w.Listener.Accept()
		if err != nil {
			return nil, err
		}
		if !w.admit(client) {
			_ = client.Close()
			continue
		}
		near, far := net.Pipe()
		// The kernel completed the TCP handshake at once, so charge for it here.
		go w.carry(near, client, w.roundTrip())
		go func() {
			w.carry(client, near, 0)
			w.forget(client)
		}()
		return far, nil
	}
}

// Close stops listening and drops every connection.
func (w *wire) Close() error {
	w.reset()
	w.refuse()
	return w.Listener.Close()
}

type packet struct {
	data []byte
	due  time.Time
}

// carry copies src to dst, each read arriving half a round trip later and the
// first later still by setup. It closes dst when src ends.
func (w *wire) carry(dst, src net.Conn, setup time.Duration) {
	packets := make(chan packet, window)
	go func() {
		defer close(packets)
		buf := make([]byte, 32<<10)
		for {
			n, err := src.Read(buf)
			if n > 0 {
				packets <- packet{bytes.Clone(buf[:n]), time.Now().Add(setup + w.roundTrip()/2)}
				setup = 0
			}
			if err != nil {
				return
			}
		}
	}()
	for p := range packets {
		time.Sleep(time.Until(p.due))
		w.awaitSound()
		// A failed write means that dst is closed. The opposite direction then
		// closes src, and until it does the packets must still be drained.
		_, _ = dst.Write(p.data)
	}
	_ = dst.Close()
}

func (w *wire) admit(conn net.Conn) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.refusing {
		w.conns[conn] = true
	}
	return !w.refusing
}

func (w *wire) forget(conn net.Conn) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.conns, conn)
}

func (w *wire) roundTrip() time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.delay
}

func (w *wire) setDelay(d time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.delay = d
}

func (w *wire) awaitSound() {
	w.mu.Lock()
	silent := w.silent
	w.mu.Unlock()
	if silent != nil {
		<-silent
	}
}

func (w *wire) silence() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.silent == nil {
		w.silent = make(chan struct{})
	}
}

func (w *wire) refuse() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.refusing = true
	for conn := range w.conns {
		_ = conn.Close()
	}
}

func (w *wire) reset() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.silent != nil {
		close(w.silent)
	}
	w.delay, w.refusing, w.silent = 0, false, nil
}
