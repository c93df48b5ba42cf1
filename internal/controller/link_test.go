package controller

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/juju/juju/api"
	"github.com/juju-bundler/juju-bundler/internal/juju/names"
	"github.com/juju-bundler/juju-bundler/internal/juju/version"

	"github.com/juju-bundler/juju-bundler/internal/model"
)

// fakeConnection is a controller that takes a set time over each call.
type fakeConnection struct {
	api.Connection
	takes time.Duration
	err   error
	// silent makes it answer nothing, pings included.
	silent atomic.Bool

	closed       chan struct{}
	calls, pings atomic.Int32
}

func (f *fakeConnection) APICall(facade string, _ int, _, _ string, _, _ any) error {
	count, takes, err := &f.calls, f.takes, f.err
	if facade == "Pinger" {
		count, takes, err = &f.pings, 0, nil
	}
	count.Add(1)
	select {
	case <-time.After(takes):
		if !f.silent.Load() {
			return err
		}
		<-f.closed
	case <-f.closed:
	}
	return errors.New("connection is shut down")
}

func (f *fakeConnection) Close() error {
	close(f.closed)
	return nil
}

func (f *fakeConnection) isClosed() bool {
	select {
	case <-f.closed:
		return true
	default:
		return false
	}
}

func (*fakeConnection) AuthTag() names.Tag           { return names.NewUserTag("reader") }
func (*fakeConnection) BestFacadeVersion(string) int { return 1 }
func (*fakeConnection) ServerVersion() (version.Number, bool) {
	return version.MustParse("3.6.11"), true
}

func fakeLink(takes time.Duration, slots int) (*link, *fakeConnection) {
	conn := &fakeConnection{takes: takes, closed: make(chan struct{})}
	return newLink(conn, make(chan struct{}, slots)), conn
}

func deployOver(ctx context.Context, l *link) error {
	return l.caller(ctx).APICall("Application", 22, "", "Deploy", nil, nil)
}

func TestSlowCallLastsWhilePingsAreAnswered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, conn := fakeLink(time.Hour, 1)
		if err := deployOver(t.Context(), l); err != nil || conn.isClosed() {
			t.Fatalf("got %v, and closed is %t", err, conn.isClosed())
		}
		synctest.Wait()
		pings := conn.pings.Load()
		time.Sleep(time.Hour)
		if later := conn.pings.Load(); pings == 0 || later != pings {
			t.Errorf("%d pings by the end of the call, and %d an hour later", pings, later)
		}
	})
}

func TestQuickCallSendsNoPing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, conn := fakeLink(time.Second, 1)
		err := deployOver(t.Context(), l)
		time.Sleep(time.Hour)
		if err != nil || conn.pings.Load() != 0 {
			t.Errorf("got %v, after %d pings", err, conn.pings.Load())
		}
	})
}

func TestControllerThatFallsSilentEndsTheCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, conn := fakeLink(time.Hour, 1)
		const silentAfter = 95 * time.Second
		time.AfterFunc(silentAfter, func() { conn.silent.Store(true) })
		start := time.Now()
		err := deployOver(t.Context(), l)
		if !errors.Is(err, model.ErrDisconnected) || !conn.isClosed() {
			t.Errorf("got %v, and closed is %t", err, conn.isClosed())
		}
		if noticed := time.Since(start) - silentAfter; noticed < pingTimeout || noticed > pingAfter+pingTimeout {
			t.Errorf("the silence was noticed after %s", noticed)
		}
	})
}

func TestCallsInFlightAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, conn := fakeLink(time.Second, 3)
		var calls sync.WaitGroup
		for range 7 {
			calls.Go(func() {
				if err := deployOver(t.Context(), l); err != nil {
					t.Error(err)
				}
			})
		}
		for _, want := range []int32{3, 6, 7} {
			synctest.Wait()
			if got := conn.calls.Load(); got != want {
				t.Errorf("%d calls have been sent, want %d", got, want)
			}
			time.Sleep(time.Second)
		}
		calls.Wait()
	})
}

func TestDeadlineEndsEveryCallOnTheLink(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, _ := fakeLink(time.Hour, 2)
		other := make(chan error)
		go func() { other <- deployOver(t.Context(), l) }()
		cause := errors.New("out of time")
		ctx, cancel := context.WithTimeoutCause(t.Context(), time.Second, cause)
		defer cancel()
		if err := deployOver(ctx, l); !errors.Is(err, cause) {
			t.Errorf("got %v, want the context's cause", err)
		}
		if err := <-other; !errors.Is(err, model.ErrDisconnected) {
			t.Errorf("the other call got %v, want a lost connection", err)
		}
	})
}

func TestCancelledCallIsNeverSent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, conn := fakeLink(time.Second, 1)
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		// A select with two ready cases picks either, so one try would prove little.
		for range 50 {
			if err := deployOver(ctx, l); !errors.Is(err, context.Canceled) {
				t.Fatalf("got %v", err)
			}
		}
		if conn.calls.Load() != 0 || conn.isClosed() || len(l.slots) != 0 {
			t.Errorf("%d calls were sent, %d slots are held, and closed is %t", conn.calls.Load(), len(l.slots), conn.isClosed())
		}
	})
}

func TestOnlyALostReplyIsADisconnection(t *testing.T) {
	t.Parallel()
	for err, want := range map[error]bool{refusal("", "no"): false, io.EOF: true} {
		l, conn := fakeLink(0, 1)
		conn.err = err
		if got := deployOver(t.Context(), l); got == nil || errors.Is(got, model.ErrDisconnected) != want {
			t.Errorf("%v became %v", err, got)
		}
	}
}

func TestCallToAMissingFacadeNamesIt(t *testing.T) {
	t.Parallel()
	l, conn := fakeLink(0, 1)
	err := l.caller(t.Context()).APICall("Spaces", 0, "", "ListSpaces", nil, nil)
	if err == nil || !strings.Contains(err.Error(), "no version of the Spaces API") || conn.calls.Load() != 0 {
		t.Errorf("got %v, after %d calls", err, conn.calls.Load())
	}
}
