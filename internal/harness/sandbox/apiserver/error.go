package apiserver

import (
	"errors"
	"fmt"
)

// Error is an error with one of Juju's codes. Its JSON is the form that an
// error has inside a reply.
type Error struct {
	Message string         `json:"message"`
	Code    string         `json:"code"`
	Info    map[string]any `json:"info,omitempty"`
}

// Errorf returns an error with a code.
func Errorf(code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string { return e.Message }

// WireError returns the whole message of err, with the code and info of any
// *Error that it wraps. It returns nil for nil.
func WireError(err error) *Error {
	if err == nil {
		return nil
	}
	wire := &Error{Message: err.Error()}
	if coded, ok := errors.AsType[*Error](err); ok {
		wire.Code, wire.Info = coded.Code, coded.Info
	}
	return wire
}
