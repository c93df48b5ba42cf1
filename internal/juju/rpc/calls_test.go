package rpc

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/bundletest"
)

// fakeSocket lets a test play the controller.
type fakeSocket struct {
	requests chan request
	replies  chan io.Reader
	closed   chan struct{}
}

func (f *fakeSocket) NextReader() (int, io.Reader, error) {
	select {
	case reply, open := <-f.replies:
		if !open {
			return 0, nil, io.ErrUnexpectedEOF
		}
		return 0, reply, nil
	case <-f.closed:
		return 0, nil, net.ErrClosed
	}
}

func (f *fakeSocket) WriteMessage(_ int, message []byte) error {
	var r request
	err := json.Unmarshal(message, &r)
	f.requests <- r
	return err
}

func (f *fakeSocket) Close() error {
	close(f.closed)
	return nil
}

func (f *fakeSocket) answer(r request, fields string) {
	f.replies <- strings.NewReader(fmt.Sprintf(`{"request-id": %d, %s}`, r.ID, fields))
}

// inBubble runs a test of one connection on a fake clock.
func inBubble(t *testing.T, test func(t *testing.T, c *calls, controller *fakeSocket)) {
	synctest.Test(t, func(t *testing.T) {
		socket := &fakeSocket{requests: make(chan request, 100), replies: make(chan io.Reader), closed: make(chan struct{})}
		c := newCalls(socket)
		defer c.Close()
		test(t, c, socket)
	})
}

type echo struct {
	Word string `json:"word"`
}

// start makes a call in the background, and returns a way to wait for its end.
func start(ctx context.Context, c *calls) (wait func() (string, error)) {
	var reply echo
	done := make(chan error, 1)
	go func() { done <- c.Call(ctx, "Client", 8, "FullStatus", nil, &reply) }()
	synctest.Wait()
	return func() (string, error) {
		err := <-done
		return reply.Word, err
	}
}

func is[E error](err error) bool {
	_, is := errors.AsType[E](err)
	return is
}

func TestRepliesFindTheirCallsInAnyOrder(t *testing.T) {
	inBubble(t, func(t *testing.T, c *calls, controller *fakeSocket) {
		first, second := start(t.Context(), c), start(t.Context(), c)
		one, two := <-controller.requests, <-controller.requests
		controller.answer(two, `"response": {"word": "two", "unknown": 1}`)
		controller.answer(one, `"response": {"word": "one"}`)
		a, aErr := first()
		b, bErr := second()
		if a != "one" || b != "two" || aErr != nil || bErr != nil || one.ID != 1 {
			t.Errorf("got %q, %v and %q, %v; the first ID is %d", a, aErr, b, bErr, one.ID)
		}
	})
}

func TestEachFailureHasItsType(t *testing.T) {
	for name, test := range map[string]struct {
		answer func(*fakeSocket, request)
		is     func(error) bool
		want   string
	}{
		"refused": {
			func(f *fakeSocket, r request) {
				f.answer(r, `"error": "no", "error-code": "not valid", "response": {"word": 1}`)
			}, is[*Refusal], "no (not valid)",
		},
		"connection dropped": {func(f *fakeSocket, _ request) { close(f.replies) }, is[*ReplyLost], "unexpected EOF"},
		"silence":            {func(*fakeSocket, request) {}, is[*ReplyLost], "it has stopped answering"},
		"wrong type": {
			func(f *fakeSocket, r request) { f.answer(r, `"response": {"word": ["hunter2"]}`) },
			is[*Unreadable], "cannot understand the controller's reply to Client.FullStatus: word has a value of the wrong type",
		},
		"not JSON": {
			func(f *fakeSocket, _ request) { f.replies <- strings.NewReader("<html>hunter2") },
			is[*Unreadable], "cannot understand the controller's reply to Client.FullStatus: it is not JSON",
		},
		"no ID": {
			func(f *fakeSocket, _ request) { f.replies <- strings.NewReader("{}") },
			is[*Unreadable], "cannot understand the controller's reply to Client.FullStatus: it has no request-id",
		},
	} {
		t.Run(name, func(t *testing.T) {
			inBubble(t, func(t *testing.T, c *calls, controller *fakeSocket) {
				c.watched.Store(true)
				wait := start(t.Context(), c)
				test.answer(controller, <-controller.requests)
				if _, err := wait(); !test.is(err) || err.Error() != test.want {
					t.Errorf("got %T: %v", err, err)
				}
			})
		})
	}
}

func TestPublishedRedirectSaysWhereTheModelIs(t *testing.T) {
	data, err := os.ReadFile(bundletest.CorpusPath(t, "captured/rpc/login-redirect-migrated.json"))
	var frames []json.RawMessage
	if err := errors.Join(err, json.Unmarshal(data, &frames)); err != nil {
		t.Fatal(err)
	}
	inBubble(t, func(t *testing.T, c *calls, controller *fakeSocket) {
		wait := start(t.Context(), c)
		controller.replies <- strings.NewReader(string(frames[0]))
		_, err := wait()
		if refusal, ok := errors.AsType[*Refusal](err); !ok || refusal.Code != "redirection required" {
			t.Errorf("got %v", err)
		}
		// It names no controller, so only its addresses can tell which is meant.
		moved, _ := errors.AsType[*Migrated]((&Conn{calls: c}).explainRedirection(t.Context(), err))
		if moved == nil || moved.ControllerUUID != "" || strings.Join(moved.Endpoints, " ") != "192.0.2.42:17070 192.0.2.42:4242" {
			t.Errorf("got %+v", moved)
		}
	})
}

func TestCallIsNotSentOnceItsContextOrConnectionHasEnded(t *testing.T) {
	inBubble(t, func(t *testing.T, c *calls, controller *fakeSocket) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		// A select with two ready cases picks either, so one try would prove little.
		for range 50 {
			if _, err := start(ctx, c)(); !errors.Is(err, context.Canceled) {
				t.Fatalf("got %v", err)
			}
		}
		c.Close()
		if _, err := start(t.Context(), c)(); !is[*NotSent](err) || len(controller.requests) > 0 {
			t.Errorf("got %v, and %d calls were sent", err, len(controller.requests))
		}
	})
}

func TestAbandonedCallLeavesTheOthersAlone(t *testing.T) {
	inBubble(t, func(t *testing.T, c *calls, controller *fakeSocket) {
		cause := errors.New("out of time")
		ctx, cancel := context.WithTimeoutCause(t.Context(), time.Second, cause)
		defer cancel()
		abandoned, other := start(ctx, c), start(t.Context(), c)
		if _, err := abandoned(); !errors.Is(err, cause) {
			t.Errorf("got %v, want the context's cause", err)
		}
		controller.answer(<-controller.requests, `"response": {"word": "late"}`)
		controller.answer(<-controller.requests, `"response": {"word": "mine"}`)
		if word, err := other(); word != "mine" || err != nil {
			t.Errorf("the other call got %q, %v", word, err)
		}
	})
}

func TestSlowCallLastsWhilePingsAreAnswered(t *testing.T) {
	inBubble(t, func(t *testing.T, c *calls, controller *fakeSocket) {
		go c.keepAlive()
		wait, slow := start(t.Context(), c), <-controller.requests
		for began := time.Now(); time.Since(began) < time.Hour; {
			ping := <-controller.requests
			if ping.Facade != "Pinger" || ping.Method != "Ping" {
				t.Fatalf("got %+v", ping)
			}
			controller.answer(ping, `"response": {}`)
		}
		controller.answer(slow, `"response": {"word": "at last"}`)
		if word, err := wait(); word != "at last" || err != nil {
			t.Errorf("got %q, %v", word, err)
		}
	})
}

// trickle gives one byte every so often.
type trickle struct{ io.Reader }

func (r trickle) Read(p []byte) (int, error) {
	time.Sleep(silenceLimit / 2)
	return r.Reader.Read(p[:1])
}

func TestReplyThatArrivesSlowlyIsNotSilence(t *testing.T) {
	inBubble(t, func(t *testing.T, c *calls, controller *fakeSocket) {
		c.watched.Store(true)
		wait := start(t.Context(), c)
		controller.replies <- trickle{strings.NewReader(`{"request-id": 1, "response": {"word": "whole"}}`)}
		if word, err := wait(); word != "whole" || err != nil {
			t.Errorf("got %q, %v", word, err)
		}
	})
}

func TestLoginWaitsLongForABusyControllerButNotForEver(t *testing.T) {
	for delay, answered := range map[time.Duration]bool{2 * time.Minute: true, time.Hour: false} {
		inBubble(t, func(t *testing.T, c *calls, controller *fakeSocket) {
			failure := make(chan error)
			go func() { failure <- c.callPatiently(t.Context(), 3, "Login", nil, nil) }()
			login := <-controller.requests
			time.Sleep(delay)
			controller.answer(login, `"response": {}`)
			if err := <-failure; (err == nil) != answered || (err != nil && !is[*ReplyLost](err)) {
				t.Errorf("after %s, got %v", delay, err)
			}
		})
	}
}

// patient is a person who is shown a code.
type patient struct{ Person }

func (patient) EnterCode(_, _ string) {}

func TestDeviceLoginWaitsForAPersonAndPingsMeanwhile(t *testing.T) {
	inBubble(t, func(t *testing.T, c *calls, controller *fakeSocket) {
		got := make(chan sessionToken)
		go func() {
			token, _ := (&SessionLogin{Person: patient{}}).askPerson(t.Context(), c)
			got <- token
		}()
		controller.answer(<-controller.requests, `"response": {"verification-uri": "https://id.example", "user-code": "1234"}`)
		waiting, ping := <-controller.requests, <-controller.requests
		// JAAS relays a model's calls one at a time, so it may answer no ping until then.
		time.Sleep(time.Hour)
		controller.answer(waiting, `"response": {"session-token": "fresh"}`)
		if token := <-got; token.Token != "fresh" || ping.Method != "Ping" {
			t.Errorf("got %q, after %s", token.Token, ping.Method)
		}
	})
}

// stuckSocket is one whose peer has gone with its buffers full: nothing can be
// written, not even the goodbye of TLS.
type stuckSocket chan struct{}

func (s stuckSocket) NextReader() (int, io.Reader, error) { return 0, nil, s.Close() }
func (s stuckSocket) WriteMessage(int, []byte) error      { return s.Close() }

func (s stuckSocket) Close() error {
	<-s
	return net.ErrClosed
}

func TestClosingWaitsForNoSocket(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		socket := make(stuckSocket)
		defer close(socket)
		c := newCalls(socket)
		writing, queued := start(t.Context(), c), start(t.Context(), c)
		c.Close()
		if _, err := writing(); !is[*ReplyLost](err) {
			t.Errorf("the call that was being written ends with %v", err)
		}
		if _, err := queued(); !is[*NotSent](err) {
			t.Errorf("the call behind it ends with %v", err)
		}
	})
}
