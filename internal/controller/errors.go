package controller

import (
	"errors"
	"fmt"
	"net/url"

	"github.com/juju/juju/rpc"
	"github.com/juju/juju/rpc/params"

	"github.com/juju-bundler/juju-bundler/internal/model"
)

// classed is an error that keeps its own message, and also matches one of the
// model package's kinds of error.
type classed struct {
	error
	kind error
}

func (e classed) Unwrap() []error { return []error{e.error, e.kind} }

// classify gives the error of a write the kind that callers react to. The
// caller lists what else counts as transient for its particular call.
func (c *connection) classify(err error, transient ...meaning) error {
	switch {
	case err == nil || errors.Is(err, model.ErrDisconnected):
		return err
	case means(err, blocked):
		return classed{fmt.Errorf("changes to model %s are blocked: %w; see juju disabled-commands", c.Model, err), model.ErrDenied}
	case means(err, unauthorized):
		return classed{fmt.Errorf("user %s may not change model %s; an admin can grant write access, and --dry-run and diff need none", c.user(), c.Model), model.ErrDenied}
	case means(err, writeConflict), means(err, transient...):
		return classed{err, model.ErrTransient}
	case means(err, alreadyExists):
		// A call whose reply was lost has landed since the model was read.
		return classed{err, model.ErrStale}
	}
	return err
}

// classifyUpload is classify for an HTTP request, which is safe to repeat if it broke off.
func (c *connection) classifyUpload(err error) error {
	_, requestFailed := errors.AsType[*url.Error](err)
	if requestFailed || means(err, uploadBroken) {
		return classed{err, model.ErrDisconnected}
	}
	return c.classify(err)
}

// readError describes a failed read. If the thing was removed after status
// listed it, the error is transient: reading the model again will succeed.
func readError(what string, err error) error {
	described := fmt.Errorf("cannot read %s: %w", what, err)
	if means(err, gone, writeConflict) {
		return classed{described, model.ErrTransient}
	}
	return described
}

// statusError describes a failed status call. A controller that has lost its database
// goes on answering for a moment before it drops its connections, and is as good as lost.
func statusError(err error) error {
	described := fmt.Errorf("cannot read the model's status: %w", err)
	if _, answered := errors.AsType[*rpc.RequestError](err); answered && means(err, unreachable) {
		return classed{described, model.ErrDisconnected}
	}
	return described
}

// dialError says what to do about a failure to connect or log in.
func dialError(controller string, err error) error {
	switch {
	case means(err, loginNeeded):
		return fmt.Errorf("cannot log in to controller %s: %w; run: juju login -c %s", controller, err, controller)
	case means(err, unauthorized):
		return fmt.Errorf("cannot open the model on controller %s: %w; ask its admin for access", controller, err)
	case means(err, unreachable):
		return classed{fmt.Errorf("cannot reach controller %s: %w", controller, err), model.ErrDisconnected}
	}
	return err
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
