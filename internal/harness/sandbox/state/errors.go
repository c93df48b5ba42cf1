package state

import "fmt"

// Code is one of Juju's error codes. Many of its errors have none.
type Code string

// The codes that the sandbox gives.
const (
	AlreadyExists    Code = "already exists"
	BadRequest       Code = "bad request"
	HasAssignedUnits Code = "machine has assigned units"
	HasContainers    Code = "machine is hosting containers"
	ModelNotFound    Code = "model not found"
	NoCredentials    Code = "no credentials provided"
	NotFound         Code = "not found"
	NotImplemented   Code = "not implemented"
	NotSupported     Code = "not supported"
	NotValid         Code = "not valid"
	OperationBlocked Code = "operation is blocked"
	QuotaExceeded    Code = "quota limit exceeded"
	Unauthorized     Code = "unauthorized access"
	UserNotFound     Code = "user not found"
)

// Error lets errors.Is and errors.As find the code of an error from Errorf.
func (c Code) Error() string { return string(c) }

// Errorf returns an error that has the code, without showing it in its message.
func (c Code) Errorf(format string, args ...any) error {
	return codedError{c, fmt.Sprintf(format, args...)}
}

type codedError struct {
	code    Code
	message string
}

func (e codedError) Error() string { return e.message }
func (e codedError) Unwrap() error { return e.code }

// ErrPermission is Juju's answer to a user who lacks access.
var ErrPermission = Unauthorized.Errorf("permission denied")

// annotate gives context to the error, if any, that a function is returning.
func annotate(err *error, format string, args ...any) {
	if *err != nil {
		*err = fmt.Errorf("%s: %w", fmt.Sprintf(format, args...), *err)
	}
}
