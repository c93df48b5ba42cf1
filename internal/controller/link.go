package controller

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/juju/juju/api"
	"github.com/juju/juju/rpc"
	"github.com/juju/juju/rpc/params"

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

// A link is a connection to Juju with three things added: calls take a context,
// only so many are in flight, and they fail if the controller stops answering.
type link struct {
	conn api.Connection
	// slots holds one value for each call in flight. Links may share it.
	slots chan struct{}
	// close ends every call. Juju has no way to abandon only one.
	close func()
}

func newLink(conn api.Connection, slots chan struct{}) *link {
	return &link{conn: conn, slots: slots, close: sync.OnceFunc(func() {
		// Nothing can be done about a connection that does not close cleanly.
		_ = within(closeGrace, conn.Close)
	})}
}

var errNoAnswer = errors.New("no answer")

// within returns f's error, or errNoAnswer if f takes longer than limit.
func within(limit time.Duration, f func() error) error {
	done := make(chan error, 1)
	go func() { done <- f() }()
	select {
	case err := <-done:
		return err
	case <-time.After(limit):
		return errNoAnswer
	}
}

// guard runs one call, once a slot is free. If ctx ends or the controller stops
// answering first, it closes the link, which ends every other call too.
func (l *link) guard(ctx context.Context, call func() error) error {
	select {
	case l.slots <- struct{}{}:
		defer func() { <-l.slots }()
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	ctx, abandon := context.WithCancelCause(ctx)
	defer abandon(nil)
	done := make(chan error, 1)
	go func() { done <- call() }()
	pinging := time.AfterFunc(pingAfter, func() { l.pingUntilDone(ctx, abandon) })
	defer pinging.Stop()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		l.close()
		// Wait for the call to end, so that it cannot write its reply while the caller reads it.
		_ = within(closeGrace, func() error { return <-done })
		return context.Cause(ctx)
	}
}

// pingUntilDone abandons a slow call if a ping goes unanswered.
func (l *link) pingUntilDone(call context.Context, abandon context.CancelCauseFunc) {
	ping := func() error {
		return l.conn.APICall("Pinger", l.conn.BestFacadeVersion("Pinger"), "", "Ping", nil, nil)
	}
	for within(pingTimeout, ping) == nil {
		select {
		case <-call.Done():
			return
		case <-time.After(pingAfter):
		}
	}
	abandon(fmt.Errorf("%w: it has stopped answering", model.ErrDisconnected))
}

// caller is what Juju's facade clients are given, so that their calls are guarded.
type caller struct {
	api.Connection
	link *link
	ctx  context.Context
}

func (l *link) caller(ctx context.Context) caller {
	return caller{Connection: l.conn, link: l, ctx: ctx}
}

// APICall returns the controller's own errors as they are. After any other, the
// call may or may not have taken effect, so that is model.ErrDisconnected.
func (c caller) APICall(facade string, version int, id, method string, args, reply any) error {
	if version == 0 {
		return missingFacades(c.Connection, facade)
	}
	return c.link.guard(c.ctx, func() error {
		err := c.Connection.APICall(facade, version, id, method, forEveryVersion(args), reply)
		_, refused := errors.AsType[*rpc.RequestError](err)
		// A login during an upgrade stays restricted, so only a new one can get further.
		if err == nil || (refused && !params.IsCodeUpgradeInProgress(err)) {
			return err
		}
		return fmt.Errorf("%w: %v", model.ErrDisconnected, err)
	})
}
