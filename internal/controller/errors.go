package controller

import (
	"errors"
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/juju/rpc"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// classed is an error that keeps its own message, and also matches another: one of
// the model package's kinds of error, or the refusal that it rewords.
type classed struct {
	error
	kind error
}

func (e classed) Unwrap() []error { return []error{e.error, e.kind} }

func isA[E error](err error) bool {
	_, is := errors.AsType[E](err)
	return is
}

// classify gives the error of a write, or of a look-up in Charmhub, the kind that
// callers react to.
func (c *connection) classify(err error) error {
	switch {
	case err == nil || errors.Is(err, model.ErrDisconnected):
		return err
	case isA[*rpc.Unreadable](err):
		return classed{err, model.ErrUnreadable}
	case means(err, blocked):
		return classed{fmt.Errorf("changes to model %s are blocked: %w; see juju disabled-commands", c.Model, err), model.ErrDenied}
	case isLoginFailure(err):
		// Each upload logs in anew, and a login can expire while the connection lives.
		return classed{c.logins.failure(c.Controller, err), model.ErrDenied}
	case means(err, unauthorized):
		return classed{fmt.Errorf("user %s may not change model %s; an admin can grant write access, and --dry-run and diff need only read access", c.user(), c.Model), model.ErrDenied}
	case means(err, writeConflict, exposeConflict, charmhubFault):
		return classed{err, model.ErrTransient}
	case means(err, uploadBroken):
		return classed{err, model.ErrDisconnected}
	case means(err, alreadyExists):
		// A call whose reply was lost has landed since the model was read.
		return classed{err, model.ErrStale}
	case means(err, charmGone) && c.server().IsJuju4():
		// Juju 4 drops a charm with its last application, and the next plan adds it again.
		return classed{err, model.ErrStale}
	}
	return err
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
