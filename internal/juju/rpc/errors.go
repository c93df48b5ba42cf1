package rpc

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
)

// A call fails in one of four ways, and each has a type: NotSent, Refusal,
// ReplyLost and Unreadable. A call whose context ends returns the context's cause.

// NotSent means that the controller never saw the call.
type NotSent struct{ Cause error }

func (e *NotSent) Error() string { return e.Cause.Error() }
func (e *NotSent) Unwrap() error { return e.Cause }

// ReplyLost means that the connection ended after the call had gone. The
// controller may have carried it out, or may be doing so still.
type ReplyLost struct{ Cause error }

func (e *ReplyLost) Error() string { return e.Cause.Error() }
func (e *ReplyLost) Unwrap() error { return e.Cause }

// Refusal is the controller's own error, for a whole call or for one of its items.
type Refusal struct {
	Message string `json:"message"`
	// Code is often empty.
	Code string `json:"code"`
	// Info is what Juju adds to some refusals of a whole call.
	Info json.RawMessage `json:"-"`
	// Call is "Facade.Method", UploadCall or DownloadCall.
	Call string `json:"-"`
	// Status is the HTTP status of a refused upload or download.
	Status int `json:"-"`
	// OfWholeCall is false for one item of a bulk call.
	OfWholeCall bool `json:"-"`
}

// Error reads as juju prints it, with the code only if the whole call was refused.
func (e *Refusal) Error() string {
	if e.OfWholeCall && e.Message != "" && e.Code != "" {
		return e.Message + " (" + e.Code + ")"
	}
	return cmp.Or(e.Message, e.Code, "the controller gave no reason")
}

// Unreadable means that the controller answered, but not as Juju is known to.
// The call may have taken effect, and repeating it would not help.
type Unreadable struct {
	Call  string
	Cause error
}

func (e *Unreadable) Error() string {
	return fmt.Sprintf("cannot understand the controller's reply to %s: %v", e.Call, e.Cause)
}

func (e *Unreadable) Unwrap() error { return e.Cause }

// decode reads JSON. Its error says where the fault is, in the sender's terms.
func decode(data []byte, into any) error {
	err := json.Unmarshal(data, into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s has a value of the wrong type", cmp.Or(mismatch.Field, "it"))
	}
	if _, ok := errors.AsType[*json.SyntaxError](err); ok {
		return errors.New("it is not JSON")
	}
	return err
}
