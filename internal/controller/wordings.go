package controller

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/juju/rpc"
)

// A meaning is something that a refusal from Juju can tell us.
type meaning int

const (
	// Of logging in.
	loginNeeded meaning = iota
	noSuchModel

	// Of any call.
	unavailable
	blocked
	unauthorized
	writeConflict

	// Of particular calls.
	gone
	notSupported
	notYetAvailable
	manifestRefused
	charmGone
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
	// calls lists those whose refusals the phrases are looked for in. Each entry is
	// the start of "Facade.Method". A code means the same from any call.
	calls []string
}

// anyCall is for the words of Juju's database, which any call can pass on.
var anyCall = []string{""}

// wordings is all that this package knows of Juju's error messages. Juju 3.6
// gives many errors no code, and Juju 4 has dropped some of the codes that 3.6 had.
var wordings = map[meaning]wording{
	loginNeeded: {
		codes:   []string{"login expired", "no credentials provided", "macaroon discharge required", "session token invalid"},
		phrases: []string{"invalid entity name or password", "invalid client credentials"},
		calls:   []string{"Admin.Login", rpc.UploadCall},
	},
	noSuchModel: {codes: []string{"model not found"}},

	// A login during an upgrade stays restricted, so only a new one can get further.
	// A controller that has lost its database answers for a moment before it hangs up.
	unavailable: {
		codes: []string{"upgrade in progress"},
		phrases: []string{
			"maintenance in progress", "upgrade in progress", "migration in progress", "finishing migration", "try again",
			"no reachable servers", "Closed explicitly", "interrupted at shutdown", "not master",
			"EOF", "i/o timeout", "timed out", "deadline exceeded", "connection refused", "connection reset", "closed network connection",
		},
		calls: []string{"Admin.Login", "Client.FullStatus"},
	},
	blocked:      {codes: []string{"operation is blocked"}},
	unauthorized: {codes: []string{"unauthorized access"}},
	// Some of these name another cause, but Juju uses them when a transaction loses a race.
	writeConflict: {
		codes: []string{"excessive contention", "try again", "not yet available; try again later"},
		phrases: []string{
			"state changing too quickly", "inconsistent state", "transaction aborted",
			"no longer exists", "is dying, but not yet removed", "upgrade in progress",
			"database is locked", // Juju 4
		},
		calls: anyCall,
	},

	gone: {
		codes: []string{"not found", "secret not found"},
		phrases: []string{
			"does not exist",
			"unable to find UUID for ID", "machine not found", "application not found", "relation not found", "offer not found", // Juju 4
		},
		calls: []string{
			"Annotations.Get", "Application.Get", "Client.FullStatus", "Resources.ListResources", "Secrets.ListSecrets", "Storage.List",
			"Application.Destroy", "ApplicationOffers.DestroyOffers", "MachineManager.DestroyMachine", "Secrets.RemoveSecrets",
		},
	},
	notSupported:    {codes: []string{"not supported"}, phrases: []string{"not supported"}, calls: []string{"Spaces.ListSpaces"}},
	notYetAvailable: {codes: []string{"not yet available; try again later"}},
	manifestRefused: {
		phrases: []string{"charm manifest not found", "charm manifest not valid", "charm base name not supported"}, // Juju 4
		calls:   []string{"Charms.AddCharm"},
	},
	charmGone: {
		phrases: []string{`charm "" not found`, "charm not found", "charm or charm resource does not exist"},
		calls:   []string{"Application.Deploy", "Application.SetCharm", "Resources.AddPendingResources"},
	},
	// The controller could not talk to Charmhub, as opposed to Charmhub saying no.
	charmhubFault: {
		phrases: []string{
			"resolving with preferred channel", "retrying:", "server error", "attempt count exceeded", "unexpected charm-hub url", "unexpected content-type",
			"connection refused", "connection reset", "i/o timeout", "EOF", "ContentLength",
			"Bad Gateway", "Service Unavailable", "Gateway Timeout", "Too Many Requests",
		},
		calls: []string{"Charms.ResolveCharms", "Charms.AddCharm", "Charms.GetDownloadInfos", "Charms.ListCharmResources", "Resources.AddPendingResources"},
	},
	uploadBroken: {phrases: []string{"EOF", "connection reset", "broken pipe"}, calls: []string{rpc.UploadCall}},
	// Expose reports a write conflict as "not alive".
	exposeConflict: {phrases: []string{"not alive"}, calls: []string{"Application.Expose", "Application.Unexpose"}},
	alreadyExists: {
		codes: []string{"already exists"}, phrases: []string{"already exists"},
		calls: []string{"Application.Deploy", "Application.AddRelation", "Application.Consume", "ApplicationOffers.Offer", "Secrets.CreateSecrets"},
	},
	stillDying:     {phrases: []string{"is dying"}, calls: []string{"Application.AddRelation"}},
	alreadyGranted: {phrases: []string{"access or greater"}, calls: []string{"ApplicationOffers.ModifyOfferAccess"}},
	alreadyResolved: {
		phrases: []string{
			"already resolved", "not in an error state",
			"not in error state", // Juju 4
		},
		calls: []string{"Application.ResolveUnitErrors"},
	},
}

// quoted matches what a message repeats of the user's own names and values.
var quoted = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// means reports whether err is a refusal with any of the meanings.
func means(err error, meanings ...meaning) bool {
	refusal, refused := errors.AsType[*rpc.Refusal](err)
	return refused && slices.ContainsFunc(meanings, func(m meaning) bool { return wordings[m].fits(refusal) })
}

func (w wording) fits(refusal *rpc.Refusal) bool {
	if slices.Contains(w.codes, refusal.Code) {
		return true
	}
	if !slices.ContainsFunc(w.calls, func(call string) bool { return strings.HasPrefix(refusal.Call, call) }) {
		return false
	}
	ownWords := quoted.ReplaceAllString(refusal.Message, `""`)
	return slices.ContainsFunc(w.phrases, func(phrase string) bool { return strings.Contains(ownWords, phrase) })
}
