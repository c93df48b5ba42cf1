package placement

import (
	"maps"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

// deferredIntent keeps on record what interrupted runs made for the applications
// that this run leaves out or lacks, since this run erases their intents. It is nil
// if they made nothing.
func deferredIntent(in *input, decided decisions, drafted draft) *record.Intent {
	if len(in.leftovers.batches) == 0 {
		return nil
	}
	claimed := claimedMachines(decided, drafted)
	isOthers := func(name string) bool { return in.req.Skip[name] || in.lacks(name) }
	// No plan is made until their calls have ended, so the next run need not wait.
	deferred := record.Intent{Answered: true}
	bases := map[string]string{}
	for _, b := range in.leftovers.batches {
		// An intent of such applications alone is not erased.
		applications := filter.Keep(b.intent.Applications, isOthers)
		requests := unclaimedRequests(b, claimed, func(r record.Request) bool {
			// No run may ever come for a lacking application, so only known machines wait for one.
			return isForSkipped(in, b.intent, r) || (isForLacking(in, b.intent, r) && !b.inDoubt())
		})
		if len(requests) == 0 || len(applications) == len(b.intent.Applications) {
			continue
		}
		deferred.Requests = append(deferred.Requests, requests...)
		deferred.Applications = natural.Sorted(slices.Concat(deferred.Applications, applications))
		maps.Copy(bases, b.intent.Bases)
		if b.inDoubt() {
			deferred.Seen = natural.Sorted(slices.Concat(deferred.Seen, b.intent.Seen))
		}
	}
	if len(deferred.Applications) == 0 {
		return nil
	}
	maps.DeleteFunc(bases, func(name, _ string) bool { return !isOthers(name) })
	if len(bases) > 0 {
		deferred.Bases = bases
	}
	return &deferred
}

// DeferAll is for a removal, which erases the intents and uses none of their machines. It
// returns one intent that names each of those, or nil if there are none. It leaves no
// request open, since any machine that came later could be taken for that one's.
func DeferAll(s *model.Snapshot, intents []record.Intent) *record.Intent {
	deferred := record.Intent{Answered: true, Bases: map[string]string{}}
	for _, intent := range intents {
		for _, b := range filter.Keep(batchesOf(s, &intent), func(b batch) bool { return !b.inDoubt() }) {
			for _, left := range b.leftovers() {
				deferred.Requests = append(deferred.Requests, left.namedRequest())
			}
		}
		deferred.Applications = natural.Sorted(slices.Concat(deferred.Applications, intent.Applications))
		maps.Copy(deferred.Bases, intent.Bases)
	}
	if len(deferred.Requests) == 0 {
		return nil
	}
	return &deferred
}

// unclaimedRequests returns the wanted ones among a batch's requests that this run
// does not use. Each names its machine, unless the batch is in doubt.
func unclaimedRequests(b batch, claimed map[*model.Machine]bool, wanted func(record.Request) bool) []record.Request {
	if b.inDoubt() {
		return filter.Keep(b.requests, wanted)
	}
	var requests []record.Request
	for _, left := range b.leftovers() {
		if !claimed[left.machine] && wanted(left.request) {
			requests = append(requests, left.namedRequest())
		}
	}
	return requests
}

// isForLacking reports whether a request may be for an application that is not in the
// bundle: another deployment's, or that of a forgotten overlay.
func isForLacking(in *input, intent *record.Intent, r record.Request) bool {
	if r.BundleMachine == "" && r.Application != "" {
		return in.lacks(r.Application)
	}
	return slices.ContainsFunc(intent.Applications, in.lacks)
}

func (in *input) lacks(application string) bool {
	return in.req.Bundle.Applications[application] == nil
}
