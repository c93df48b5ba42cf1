package controller

import (
	"errors"
	"fmt"
	"io"
	"net"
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
	"connection refused", "connection reset", "i/o timeout", "EOF", "ContentLength", "502", "503", "504", "429",
}

func mentions(text string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

// classify gives the error of a write the kind that callers react to. A call
// has its own phrases for a passing failure.
func (c *Client) classify(err error, passing ...string) error {
	switch {
	case err == nil || errors.Is(err, model.ErrDisconnected):
		return err
	case params.IsCodeOperationBlocked(err):
		return classed{fmt.Errorf("changes to model %s are blocked: %w; see juju disabled-commands", c.Model, err), model.ErrDenied}
	case params.IsCodeUnauthorized(err) || err.Error() == "permission denied":
		return classed{fmt.Errorf("user %s may not change model %s; an admin can grant write access, and --dry-run and diff need none", c.user(), c.Model), model.ErrDenied}
	case params.IsCodeExcessiveContention(err), params.IsCodeTryAgain(err), mentions(err.Error(), conflicts...), mentions(err.Error(), passing...):
		return classed{err, model.ErrTransient}
	}
	return err
}

// classifyUpload also knows a broken HTTP request, which is safe to repeat.
func (c *Client) classifyUpload(err error) error {
	if netErr := net.Error(nil); errors.As(err, &netErr) || errors.Is(err, io.EOF) || (err != nil && mentions(err.Error(), "EOF", "connection reset", "broken pipe")) {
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
