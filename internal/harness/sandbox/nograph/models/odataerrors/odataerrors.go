// Package odataerrors has the type of Microsoft Graph's errors. None is ever made.
package odataerrors

// ODataError is both the error and its detail.
type ODataError struct{ Message string }

func (e *ODataError) Error() string                { return e.Message }
func (e *ODataError) GetErrorEscaped() *ODataError { return e }
func (e *ODataError) GetCode() *string             { return &e.Message }
func (e *ODataError) GetMessage() *string          { return &e.Message }
