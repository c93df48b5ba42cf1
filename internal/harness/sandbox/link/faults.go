package link

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
)

// Trigger picks the call that a fault strikes.
type Trigger struct {
	name string // Empty for any call.
	nth  int
}

// ParseTrigger reads "N", "Facade.Method" or "Facade.Method:N".
func ParseTrigger(s string) (Trigger, error) {
	name, count := "", s
	if strings.Contains(s, ".") {
		var counted bool
		if name, count, counted = strings.Cut(s, ":"); !counted {
			count = "1"
		}
	}
	nth, err := strconv.Atoi(count)
	if err != nil || nth < 1 {
		return Trigger{}, fmt.Errorf("cannot parse call %q: want N, Facade.Method or Facade.Method:N", s)
	}
	return Trigger{name: name, nth: nth}, nil
}

// ParseWriteTrigger is ParseTrigger for Ignore: a call that it names must be Ignorable.
func ParseWriteTrigger(s string) (Trigger, error) {
	t, err := ParseTrigger(s)
	if err != nil || Call(t.name).Ignorable() {
		return t, err
	}
	for upload := range uploadPretences {
		if t.matches(upload) {
			return t, nil
		}
	}
	return Trigger{}, fmt.Errorf("%s is not a write that the sandbox serves", t.name)
}

func (t Trigger) matches(call Call) bool {
	// "HTTP.PUT" stands for any PUT.
	return t.name == "" || t.name == string(call) || strings.HasPrefix(string(call), t.name+" ")
}

// Failure is an error that the link gives in place of the server's answer.
type Failure struct {
	Message string
	Code    string
}

// A fault has one effect: lose, garble, rewrite, ignore, drop, pad, hold or failure.
type fault struct {
	trigger Trigger
	times   int
	seen    int

	lose    bool
	garble  bool
	rewrite *strings.Replacer
	ignore  bool
	drop    string // The name of a field.
	pad     int64  // The size of the reply, in bytes.
	hold    *hold
	failure *Failure
	// midway makes lose or hold strike when half of the call's items are done, and
	// not when its reply comes.
	midway bool
}

func (f *fault) strikes(call Call) bool {
	if !f.trigger.matches(call) {
		return false
	}
	f.seen++
	return f.seen >= f.trigger.nth && f.seen < f.trigger.nth+f.times
}

type hold struct {
	reached  chan struct{}
	released chan struct{}
	release  func()
}

func newHold() *hold {
	h := &hold{reached: make(chan struct{}), released: make(chan struct{})}
	h.release = sync.OnceFunc(func() { close(h.released) })
	return h
}

// keep announces that the call has got this far, and blocks until it may go on.
func (h *hold) keep(abandoned <-chan struct{}) {
	close(h.reached)
	select {
	case <-h.released:
	case <-abandoned:
	}
}

// LoseReply lets the server handle a call, then drops the client's connection.
func (l *Link) LoseReply(t Trigger) {
	l.arm(&fault{trigger: t, times: 1, lose: true})
}

// Garble lets the server handle an RPC call, then gives each field of the reply a
// value of the wrong JSON type.
func (l *Link) Garble(t Trigger) {
	l.arm(&fault{trigger: t, times: 1, garble: true})
}

// Cut drops the client's connection halfway through a call. The server goes on with it.
func (l *Link) Cut(t Trigger) {
	l.arm(&fault{trigger: t, times: 1, lose: true, midway: true})
}

// Fail answers a call, and the next times-1 like it, without forwarding them.
func (l *Link) Fail(t Trigger, times int, failure Failure) {
	l.arm(&fault{trigger: t, times: times, failure: &failure})
}

// Ignore answers a write, and the next times-1 like it, with a success and without
// forwarding them. It lets any call through that is not Ignorable.
func (l *Link) Ignore(t Trigger, times int) {
	l.arm(&fault{trigger: t, times: times, ignore: true})
}

// Drop has the server handle an RPC call, and the next times-1 like it, as if their
// params had no field of that name at any depth.
func (l *Link) Drop(t Trigger, times int, field string) {
	l.arm(&fault{trigger: t, times: times, drop: field})
}

// Pad lets the server handle an RPC call, then grows the reply to size bytes with a
// field that no client knows.
func (l *Link) Pad(t Trigger, size int64) {
	l.arm(&fault{trigger: t, times: 1, pad: size})
}

// Hold lets the server handle a call, then withholds the reply until Release.
// It releases any earlier hold.
func (l *Link) Hold(t Trigger) {
	l.Release()
	l.arm(&fault{trigger: t, times: 1, hold: newHold()})
}

// Stall stops the server halfway through a call until Release. It then goes on, even
// if the client has gone. It releases any earlier hold.
func (l *Link) Stall(t Trigger) {
	l.Release()
	l.arm(&fault{trigger: t, times: 1, hold: newHold(), midway: true})
}

// Await blocks until the call given to Hold or Stall is being kept waiting.
func (l *Link) Await(ctx context.Context) error {
	h := l.currentHold()
	if h == nil {
		return errors.New("cannot await call: none is to be held")
	}
	select {
	case <-h.reached:
		return nil
	case <-h.released:
		select {
		case <-h.reached:
			return nil
		default:
			return errors.New("cannot await call: it was released before it came")
		}
	case <-ctx.Done():
		return fmt.Errorf("cannot await call: %w", ctx.Err())
	}
}

// Release lets a held reply or a stalled call go on.
func (l *Link) Release() {
	if h := l.currentHold(); h != nil {
		h.release()
	}
}

func (l *Link) currentHold() *hold {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.hold
}

func (l *Link) arm(f *fault) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.faults = append(l.faults, f)
	if f.hold != nil {
		l.hold = f.hold
	}
}
