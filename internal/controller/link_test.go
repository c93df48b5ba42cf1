package controller

import (
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/juju/rpc"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// fakeConn is a controller that takes a set time over each call, and gives one answer.
type fakeConn struct {
	takes time.Duration
	err   error
	calls atomic.Int32
}

func (f *fakeConn) Call(context.Context, string, int, string, any, any) error {
	f.calls.Add(1)
	time.Sleep(f.takes)
	return f.err
}

func (*fakeConn) Download(context.Context, string, io.Writer) error { return errors.ErrUnsupported }

func (f *fakeConn) Upload(ctx context.Context, _ rpc.Upload) (rpc.Receipt, error) {
	return rpc.Receipt{}, f.Call(ctx, "", 0, "", nil, nil)
}

func (f *fakeConn) Close() {}

func linkTo(conn *fakeConn, slots int) *link {
	return &link{conn: conn, session: rpc.Session{User: "reader"}, slots: make(chan struct{}, slots)}
}

func TestCallsInFlightAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		conn := &fakeConn{takes: time.Second}
		l := linkTo(conn, 3)
		var calls sync.WaitGroup
		for range 7 {
			calls.Go(func() {
				if err := l.Call(t.Context(), "Application", 22, "Deploy", nil, nil); err != nil {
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

func TestWhichFailuresAreWorthAnotherConnection(t *testing.T) {
	t.Parallel()
	garbled := &rpc.Unreadable{Call: "Client.FullStatus", Cause: io.ErrUnexpectedEOF}
	for name, test := range map[string]struct {
		err  error
		want bool
	}{
		"not sent":                   {&rpc.NotSent{Cause: io.EOF}, true},
		"reply lost":                 {&rpc.ReplyLost{Cause: io.EOF}, true},
		"an upgrade":                 {refusal("Application.Deploy", "upgrade in progress", ""), true},
		"status with no database":    {refusal("Client.FullStatus", "", "while obtaining controller user: EOF"), true},
		"a refusal":                  {refusal("Application.Deploy", "", "no"), false},
		"a name that sounds like it": {refusal("Client.FullStatus", "", "application connection-timeout is broken"), false},
		"reply unreadable":           {garbled, false},
		"not sent after that":        {&rpc.NotSent{Cause: garbled}, false},
	} {
		l := linkTo(&fakeConn{err: test.err}, 1)
		_, uploadErr := l.Upload(t.Context(), rpc.Upload{})
		for _, got := range []error{l.Call(t.Context(), "Client", 8, "FullStatus", nil, nil), uploadErr} {
			if got == nil || errors.Is(got, model.ErrDisconnected) != test.want {
				t.Errorf("%s became %v", name, got)
			}
		}
	}
}
