package controller

import (
	"errors"
	"slices"
	"strings"

	"github.com/juju/juju/rpc/params"
)

// A meaning is something that an error from Juju can tell us.
type meaning int

const (
	// Of connecting.
	loginNeeded meaning = iota
	unreachable

	// Of any call.
	blocked
	unauthorized
	writeConflict
	gone
	notSupported

	// Of particular calls.
	charmhubFault
	uploadBroken
	exposeConflict
	alreadyExists
	stillDying
	alreadyGranted
	alreadyResolved
)

// A wording is the error codes and phrases, any one of which conveys a meaning.
type wording struct {
	codes, phrases []string
}

// wordings is all that this package knows of Juju's error messages. Juju 3.6
// gives many errors no code, and Juju 4 has dropped some of the codes that 3.6 had.
var wordings = map[meaning]wording{
	loginNeeded: {
		codes:   []string{params.CodeLoginExpired, params.CodeNoCreds, params.CodeSessionTokenInvalid},
		phrases: []string{"cannot get discharge", "invalid entity name or password", "not logged in", errNoTerminal.Error()},
	},
	unreachable: {phrases: []string{
		"unable to connect", "connection", "dial tcp", "deadline exceeded", "timed out", "timeout", "EOF", "websocket", "try again", "in progress",
		"no reachable servers", "Closed explicitly", "interrupted at shutdown", "not master", // MongoDB, behind the controller
	}},

	blocked:      {codes: []string{params.CodeOperationBlocked}},
	unauthorized: {codes: []string{params.CodeUnauthorized}},
	// Some of these name another cause, but Juju uses them when a transaction loses a race.
	writeConflict: {
		codes: []string{params.CodeExcessiveContention, params.CodeTryAgain},
		phrases: []string{
			"state changing too quickly", "inconsistent state", "transaction aborted",
			"no longer exists", "is dying, but not yet removed", "upgrade in progress",
			"database is locked", // Juju 4
		},
	},
	gone: {
		codes: []string{params.CodeNotFound},
		phrases: []string{
			"does not exist",
			"unable to find UUID for ID", "machine not found", "application not found", "relation not found", "offer not found", // Juju 4
		},
	},
	notSupported: {codes: []string{params.CodeNotSupported}, phrases: []string{"not supported"}},

	// The controller could not talk to Charmhub, as opposed to Charmhub saying no.
	charmhubFault: {phrases: []string{
		"resolving with preferred channel", "retrying:", "server error", "attempt count exceeded", "unexpected charm-hub url", "unexpected content-type",
		"connection refused", "connection reset", "i/o timeout", "EOF", "ContentLength",
		"Bad Gateway", "Service Unavailable", "Gateway Timeout", "Too Many Requests",
	}},
	uploadBroken: {phrases: []string{"EOF", "connection reset", "broken pipe"}},
	// Expose reports a write conflict as "not alive".
	exposeConflict: {phrases: []string{"not alive"}},
	alreadyExists:  {codes: []string{params.CodeAlreadyExists}, phrases: []string{"already exists"}},
	stillDying:     {phrases: []string{"is dying"}},
	alreadyGranted: {phrases: []string{"access or greater"}},
	alreadyResolved: {phrases: []string{
		"already resolved", "not in an error state",
		"not in error state", // Juju 4
	}},
}

// means reports whether err has any of the meanings. A nil error has none.
func means(err error, meanings ...meaning) bool {
	if err == nil {
		return false
	}
	mentioned := func(phrase string) bool { return strings.Contains(err.Error(), phrase) }
	return slices.ContainsFunc(meanings, func(m meaning) bool {
		return slices.Contains(wordings[m].codes, codeOf(err)) || slices.ContainsFunc(wordings[m].phrases, mentioned)
	})
}

// codeOf returns the controller's code for an error. Juju's own helper misses
// the code of an error that has been wrapped with %w.
func codeOf(err error) string {
	var coded interface{ ErrorCode() string }
	if errors.As(err, &coded) {
		return coded.ErrorCode()
	}
	return params.ErrCode(err)
}
