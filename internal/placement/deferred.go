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
// that this run leaves out, since this run erases their intents. It is nil if
// they made nothing.
func deferredIntent(in *input, decided decisions, drafted draft) *record.Intent {
	if len(in.leftovers.batches) == 0 {
		return nil
	}
	claimed := claimedMachines(decided, drafted)
	skipped := func(name string) bool { return in.req.Skip[name] }
	var deferred record.Intent
	bases := map[string]string{}
	for _, b := range in.leftovers.batches {
		// An intent of skipped applications alone is not erased.
		applications := filter.Keep(b.intent.Applications, skipped)
		requests := deferredRequests(in, b, claimed)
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
	maps.DeleteFunc(bases, func(name, _ string) bool { return !skipped(name) })
	if len(bases) > 0 {
		deferred.Bases = bases
	}
	return &deferred
}

// deferredRequests returns those of a batch's requests that a later run will
// need. Each names its machine, unless the batch is in doubt.
func deferredRequests(in *input, b batch, claimed map[*model.Machine]bool) []record.Request {
	if b.inDoubt() {
		return filter.Keep(b.requests, func(r record.Request) bool { return isForSkipped(in, b.intent, r) })
	}
	var requests []record.Request
	for _, left := range b.leftovers() {
		if !claimed[left.machine] && isForSkipped(in, b.intent, left.request) {
			left.request.Machine = left.machine.ID
			requests = append(requests, left.request)
		}
	}
	return requests
}
