package controller

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/juju/juju/rpc/params"

	"github.com/juju-bundler/juju-bundler/internal/model"
)

// classed is an error that is also of a kind, and keeps its own words.
type classed struct {
	error
	kind error
}

func (e classed) Unwrap() []error { return []error{e.error, e.kind} }

// conflicts are the ways in which Juju words a lost write conflict. Most come
// with no code, and some name another cause.
var conflicts = []string{
	"state changing too quickly", "inconsistent state", "transaction aborted",
	"no longer exists", "is dying, but not yet removed", "upgrade in progress",
}

// storeFaults mark a failure to talk to Charmhub, as against an answer from it.
var storeFaults = []string{
	"resolving with preferred channel", "retrying:", "server error", "attempt count exceeded", "unexpected charm-hub url", "unexpected content-type",
	"connection refused", "connection reset", "i/o timeout", "EOF", "ContentLength",
	"Bad Gateway", "Service Unavailable", "Gateway Timeout", "Too Many Requests",
}

func mentions(text string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

// classify gives the error of a write the kind that callers react to. A call
// has its own phrases for a passing failure.
func (c *Client) classify(err error, passing ...string) error {
	switch code := codeOf(err); {
	case err == nil || errors.Is(err, model.ErrDisconnected):
		return err
	case code == params.CodeOperationBlocked:
		return classed{fmt.Errorf("changes to model %s are blocked: %w; see juju disabled-commands", c.Model, err), model.ErrDenied}
	case code == params.CodeUnauthorized:
		return classed{fmt.Errorf("user %s may not change model %s; an admin can grant write access, and --dry-run and diff need none", c.user(), c.Model), model.ErrDenied}
	case code == params.CodeExcessiveContention, code == params.CodeTryAgain, mentions(err.Error(), conflicts...), mentions(err.Error(), passing...):
		return classed{err, model.ErrTransient}
	}
	return err
}

// codeOf finds the controller's code for an error, which Juju's own helpers lose
// once it is wrapped.
func codeOf(err error) string {
	var coded interface{ ErrorCode() string }
	if errors.As(err, &coded) {
		return coded.ErrorCode()
	}
	return params.ErrCode(err)
}

// classifyUpload also knows a broken HTTP request, which is safe to repeat.
func (c *Client) classifyUpload(err error) error {
	if _, failed := errors.AsType[*url.Error](err); failed || (err != nil && mentions(err.Error(), "EOF", "connection reset", "broken pipe")) {
		return classed{err, model.ErrDisconnected}
	}
	return c.classify(err)
}

// firstError returns the first error of a bulk reply.
func firstError[T any](results []T, errorOf func(T) *params.Error) error {
	for _, result := range results {
		if err := errorOf(result); err != nil {
			return err
		}
	}
	return nil
}

func resultError(r params.ErrorResult) *params.Error { return r.Error }
