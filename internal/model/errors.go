package model

import "errors"

// The kinds of failure that callers of a controller react to. Any other error
// is the controller's considered refusal.
var (
	// ErrDisconnected means that a call may or may not have taken effect.
	ErrDisconnected = errors.New("lost the connection to the controller")
	// ErrUnreadable means that too, but the controller did answer, and would answer
	// the same again.
	ErrUnreadable = errors.New("the controller's reply could not be understood")
	// ErrTransient means that a call changed nothing, and may work if repeated.
	ErrTransient = errors.New("the controller had a temporary error")
	// ErrChanging means that the model grew or shrank while it was being read.
	ErrChanging = errors.New("the model is changing")
	// ErrStale means that the model is no longer as the plan found it.
	ErrStale = errors.New("the model has changed since it was read")
	// ErrDenied means that every other write would be refused too.
	ErrDenied = errors.New("the model may not be changed")
)

// Error is the failure of one of several models that a command deals with.
type Error struct {
	Model string
	Err   error
}

func (e Error) Error() string { return e.Model + ": " + e.Err.Error() }
func (e Error) Unwrap() error { return e.Err }

// Errors holds one for each model that failed.
type Errors []Error

func (list Errors) Error() string { return errors.Join(list.Unwrap()...).Error() }

func (list Errors) Unwrap() []error {
	errs := make([]error, len(list))
	for i, e := range list {
		errs[i] = e
	}
	return errs
}
