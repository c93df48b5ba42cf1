package controller

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/juju/juju/api"
	"github.com/juju/juju/rpc"

	"github.com/juju-bundler/juju-bundler/internal/model"
)

const (
	// A call may take any time, as long as the controller answers a ping that is
	// sent every pingAfter, within pingTimeout.
	pingAfter   = 10 * time.Second
	pingTimeout = 20 * time.Second
	// closeGrace is how long closing a connection, and ending its calls, may take.
	closeGrace = time.Second
)

// link gives Juju's connection what it lacks: a context, a bound on the calls
// in flight, and an end to waiting on a silent controller.
type link struct {
	conn  api.Connection
	slots chan struct{}
	// close ends every call. It is the only way that Juju has to abandon one.
	close func()
}

func newLink(conn api.Connection, slots chan struct{}) *link {
	return &link{conn: conn, slots: slots, close: sync.OnceFunc(func() {
		// Nothing can be done about a connection that does not close cleanly.
		_ = within(closeGrace, conn.Close)
	})}
}

var errSilent = errors.New("no answer")

// within waits for f, but only for so long.
func within(limit time.Duration, f func() error) error {
	done := make(chan error, 1)
	go func() { done <- f() }()
	select {
	case err := <-done:
		return err
	case <-time.After(limit):
		return errSilent
	}
}

// guard runs one exchange with the controller.
func (l *link) guard(ctx context.Context, exchange func() error) error {
	select {
	case l.slots <- struct{}{}:
		defer func() { <-l.slots }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	finished, finish := context.WithCancelCause(ctx)
	defer finish(nil)
	done := make(chan error, 1)
	go func() { done <- exchange() }()
	watch := time.AfterFunc(pingAfter, func() { l.watch(finished, finish) })
	defer watch.Stop()
	select {
	case err := <-done:
		return err
	case <-finished.Done():
		l.close()
		// Let the exchange end, so that it writes to no reply that is being read.
		_ = within(closeGrace, func() error { return <-done })
		return context.Cause(finished)
	}
}

// watch pings until the exchange has finished, and ends it if a ping goes unanswered.
func (l *link) watch(finished context.Context, finish context.CancelCauseFunc) {
	ping := func() error {
		return l.conn.APICall("Pinger", l.conn.BestFacadeVersion("Pinger"), "", "Ping", nil, nil)
	}
	for within(pingTimeout, ping) == nil {
		select {
		case <-finished.Done():
			return
		case <-time.After(pingAfter):
		}
	}
	finish(fmt.Errorf("%w: it has stopped answering", model.ErrDisconnected))
}

// caller is a connection whose calls go through its link.
type caller struct {
	api.Connection
	link *link
	ctx  context.Context
}

// APICall tells the controller's refusal from the loss of its reply.
func (c caller) APICall(facade string, version int, id, method string, args, reply any) error {
	return c.link.guard(c.ctx, func() error {
		err := c.Connection.APICall(facade, version, id, method, args, reply)
		if refusal := (*rpc.RequestError)(nil); err == nil || errors.As(err, &refusal) {
			return err
		}
		return fmt.Errorf("%w: %v", model.ErrDisconnected, err)
	})
}
