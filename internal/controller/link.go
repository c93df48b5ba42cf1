package controller

import (
	"context"
	"fmt"
	"io"

	"github.com/juju-bundler/juju-bundler/internal/juju/api"
	"github.com/juju-bundler/juju-bundler/internal/juju/rpc"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// A link is one login. It bounds the calls in flight, and marks the failures that
// only another login can get past.
type link struct {
	conn interface {
		api.Caller
		Close()
	}
	session   rpc.Session
	server    api.Server
	modelUUID string
	// slots holds one value for each call in flight. Links may share it.
	slots chan struct{}
}

func (l *link) api() api.Client {
	return api.Client{Caller: l, Server: l.server, ModelUUID: l.modelUUID}
}

// Call implements api.Caller.
func (l *link) Call(ctx context.Context, facade string, version int, method string, args, reply any) error {
	return l.inTurn(ctx, func() error { return l.conn.Call(ctx, facade, version, method, args, reply) })
}

// Upload implements api.Caller.
func (l *link) Upload(ctx context.Context, upload rpc.Upload) (receipt rpc.Receipt, err error) {
	err = l.inTurn(ctx, func() error {
		receipt, err = l.conn.Upload(ctx, upload)
		return err
	})
	return receipt, err
}

// Download implements api.Caller.
func (l *link) Download(ctx context.Context, path string, to io.Writer) error {
	return l.inTurn(ctx, func() error { return l.conn.Download(ctx, path, to) })
}

// inTurn makes a call once a slot is free.
func (l *link) inTurn(ctx context.Context, call func() error) error {
	select {
	case l.slots <- struct{}{}:
		defer func() { <-l.slots }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	err := call()
	if isLost(err) {
		return fmt.Errorf("%w: %v", model.ErrDisconnected, err)
	}
	return err
}

// isLost reports whether another connection might get further than the one that failed.
func isLost(err error) bool {
	if isA[*rpc.Unreadable](err) {
		return false
	}
	return isA[*rpc.NotSent](err) || isA[*rpc.ReplyLost](err) || means(err, unavailable)
}
