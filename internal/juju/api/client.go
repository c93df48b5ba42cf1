// Package api holds Juju's wire types, and a method for each call that Bundler
// makes. A request has every field that Juju's own client always sends. A reply
// has only the fields that Bundler reads, and any other is passed over.
package api

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/juju/rpc"
)

// Caller is a connection that has logged in.
type Caller interface {
	Call(ctx context.Context, facade string, version int, method string, args, reply any) error
	Upload(ctx context.Context, upload rpc.Upload) (rpc.Receipt, error)
	Download(ctx context.Context, path string, to io.Writer) error
}

// Client makes calls on one connection.
type Client struct {
	Caller Caller
	Server Server
	// ModelUUID is empty on a connection to the controller itself.
	ModelUUID string
}

// call makes the call "Facade.Method", at the best version of the facade.
func (c Client) call(ctx context.Context, name string, args, reply any) error {
	facade, method, _ := strings.Cut(name, ".")
	if err := c.Server.Require(facade); err != nil {
		return err
	}
	return c.Caller.Call(ctx, facade, c.Server.FacadeVersion(facade), method, args, reply)
}

// outcome is the part that every result of a bulk call has.
type outcome struct {
	Error *rpc.Refusal `json:"error"`
}

// errorIn returns the result's error, marked with the call that gave it.
func (o outcome) errorIn(call string) error {
	if o.Error == nil {
		return nil
	}
	o.Error.Call = call
	return o.Error
}

type result interface{ errorIn(call string) error }

// each makes a bulk call about a number of items, and returns a result for each.
func each[R any](ctx context.Context, c Client, call string, args any, asked int) ([]R, error) {
	var reply struct {
		Results []R `json:"results"`
	}
	if err := c.call(ctx, call, args, &reply); err != nil {
		return nil, err
	}
	if err := checkCount(call, asked, len(reply.Results)); err != nil {
		return nil, err
	}
	return reply.Results, nil
}

// all is each for a call that is of no use unless every item succeeds.
func all[R result](ctx context.Context, c Client, call string, args any, asked int) ([]R, error) {
	results, err := each[R](ctx, c, call, args, asked)
	if err != nil {
		return nil, err
	}
	return results, firstError(call, results)
}

// one makes a bulk call about one item.
func one[R result](ctx context.Context, c Client, call string, args any) (R, error) {
	results, err := all[R](ctx, c, call, args, 1)
	if err != nil {
		var none R
		return none, err
	}
	return results[0], nil
}

// do makes a bulk call about one item, which only succeeds or fails.
func (c Client) do(ctx context.Context, call string, args any) error {
	_, err := one[outcome](ctx, c, call, args)
	return err
}

// doEach makes a bulk call, and returns each item's error, or nil.
func (c Client) doEach(ctx context.Context, call string, args any, asked int) ([]error, error) {
	results, err := each[outcome](ctx, c, call, args, asked)
	return convert(results, func(o outcome) error { return o.errorIn(call) }), err
}

func firstError[R result](call string, results []R) error {
	for _, r := range results {
		if err := r.errorIn(call); err != nil {
			return err
		}
	}
	return nil
}

func checkCount(call string, asked, got int) error {
	if got == asked {
		return nil
	}
	return unreadable(call, "it has %d results, and should have %d", got, asked)
}

func unreadable(call, format string, args ...any) error {
	return &rpc.Unreadable{Call: call, Cause: fmt.Errorf(format, args...)}
}

// convert never returns nil, so that a list of nothing goes out as a list.
func convert[From, To any](items []From, f func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = f(item)
	}
	return converted
}

func convertValues[From, To any](items map[string]From, f func(From) To) map[string]To {
	converted := make(map[string]To, len(items))
	for key, item := range items {
		converted[key] = f(item)
	}
	return converted
}

type entity struct {
	Tag string `json:"tag"`
}

type entities struct {
	Entities []entity `json:"entities"`
}

// tagged lists some names as entities.
func tagged(tag func(name string) string, names ...string) entities {
	return entities{convert(names, func(name string) entity { return entity{tag(name)} })}
}

// list is the arguments of a bulk call: one list, under a key of the call's own.
func list[T any](key string, items ...T) map[string][]T {
	return map[string][]T{key: items}
}
