package placement

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

// byRecovery is the sixth rule in precedence: a machine or container that is about
// to be made is one that an interrupted run made already. It runs last, in PlaceUnits,
// because only then is it known what would be asked for.
func byRecovery(in *input, before decisions, drafted draft) (decisions, draft, diag.List) {
	if len(in.leftovers.batches) == 0 {
		return before, drafted, nil
	}
	decided, result := slices.Clone(before), drafted.clone()
	queues := queueLeftovers(in)
	claimed := claimedMachines(before, drafted)
	takeOver := func(dest *destination, l likeness) {
		request, wanted := pendingRequest(before, result, *dest)
		if !wanted {
			return
		}
		m := queues.take(l.key(request), request.Directive, claimed)
		if m == nil {
			return
		}
		claimed[m] = true
		dest.machine, dest.recovered = m, true
		if machine := dest.bundleMachine; machine != nil {
			decided[machine.index] = before[machine.index].decide(layout.Recovered, m, rejectOthers(layout.NotRequested, ""))
		}
	}
	// Hosts go first, since a container's request names its host's real ID.
	for _, containers := range []bool{false, true} {
		for _, l := range []likeness{samePurpose, sameDirective, purposeUnknown} {
			for _, dest := range drafted.destinations {
				if (dest.host != 0) == containers {
					takeOver(result.at(dest.id), l)
				}
			}
		}
	}
	return decided, result, checkLeftovers(in, decided, result)
}

// pendingRequest returns what would be asked of Juju for a destination. It is
// false if nothing would be, or if that depends on a host yet to be made.
func pendingRequest(decided decisions, drafted draft, dest destination) (record.Request, bool) {
	if !dest.toMake() || isUnresolved(decided, dest) {
		return record.Request{}, false
	}
	if dest.host == 0 {
		return toDestination(dest).Request(""), true
	}
	host := drafted.at(dest.host).machine
	return toDestination(dest).Request(host.Ref().ID), host != nil
}

// likeness is how much of an interrupted run's request agrees with this run's.
type likeness int

const (
	// samePurpose agrees in everything, down to the bundle machine or application.
	samePurpose likeness = iota
	// sameDirective was for something else, which the bundle no longer needs.
	sameDirective
	// purposeUnknown is in the record's first format, with no purpose or directive.
	purposeUnknown
)

type leftoverKey struct {
	likeness likeness
	request  record.Request
}

// key is equal for the requests that have this likeness.
func (l likeness) key(r record.Request) leftoverKey {
	on, asked := askedFor(r)
	r.Base, r.Constraints, r.Machine = on.String(), asked.String(), ""
	if l >= sameDirective {
		r.BundleMachine, r.Application = "", ""
	}
	if l == purposeUnknown {
		r.Directive = ""
	}
	return leftoverKey{l, r}
}

// leftoverQueues holds each leftover machine under every key by which it may be taken.
type leftoverQueues map[leftoverKey][]*model.Machine

func queueLeftovers(in *input) leftoverQueues {
	queues := leftoverQueues{}
	add := func(l likeness, left leftover) {
		key := l.key(left.request)
		queues[key] = append(queues[key], left.machine)
	}
	for _, b := range in.leftovers.batches {
		if b.inDoubt() {
			continue
		}
		for _, left := range b.leftovers() {
			if !hasPurpose(left.request) {
				add(purposeUnknown, left)
				continue
			}
			add(samePurpose, left)
			// There is only one host of a name, so whatever needs it shares it.
			if !isForSkipped(in, left.intent, left.request) || namesHost(left.request.Directive) {
				add(sameDirective, left)
			}
		}
	}
	return queues
}

// take returns the first unclaimed machine under a key that could meet the
// directive, or nil.
func (q leftoverQueues) take(key leftoverKey, directive string, claimed map[*model.Machine]bool) *model.Machine {
	for len(q[key]) > 0 && claimed[q[key][0]] {
		q[key] = q[key][1:]
	}
	for _, m := range q[key] {
		if !claimed[m] && couldMeet(m, "", directive) {
			return m
		}
	}
	return nil
}

func hasPurpose(r record.Request) bool {
	return r.BundleMachine != "" || r.Application != ""
}

// isForSkipped reports whether a request may be for an application that this run
// leaves out.
func isForSkipped(in *input, intent *record.Intent, r record.Request) bool {
	applications := intent.Applications
	if machine := in.machineNamed[r.BundleMachine]; machine != nil {
		applications = machine.applications
	} else if hasPurpose(r) {
		applications = []string{r.Application}
	}
	return slices.ContainsFunc(applications, func(name string) bool { return in.req.Skip[name] })
}

// checkLeftovers reports the batches that could not be taken over, and the
// machines that nothing needs.
func checkLeftovers(in *input, decided decisions, drafted draft) (problems diag.List) {
	claimed := claimedMachines(decided, drafted)
	waiting := map[appearance][]destination{}
	for _, dest := range drafted.destinations {
		if request, wanted := pendingRequest(decided, drafted, dest); wanted {
			a := appearanceOf(in.req.Model, request)
			waiting[a] = append(waiting[a], dest)
		}
	}
	for _, b := range in.leftovers.batches {
		unused := filter.Keep(b.appeared, func(m *model.Machine) bool { return holdsNoUnit(m) && !claimed[m] })
		destinations := waiting[appearanceOf(in.req.Model, b.requests[0])]
		if b.inDoubt() && len(unused) > 0 && len(destinations) > 0 {
			problems.Error(destinations[0].at, reasonForDoubt(in, decided, b, unused, destinations))
			continue
		}
		kept := map[string]bool{}
		for _, r := range unclaimedRequests(b, claimed, func(r record.Request) bool { return isForSkipped(in, b.intent, r) }) {
			kept[r.Machine] = true
		}
		unused = filter.Keep(unused, func(m *model.Machine) bool { return !kept[m.ID] })
		if len(unused) > 0 {
			problems.Warn(diag.Pos{}, diag.UnusedLeftovers{Machines: refs(unused)})
		}
	}
	return problems
}

func reasonForDoubt(in *input, decided decisions, b batch, unused []*model.Machine, destinations []destination) diag.Reason {
	if len(b.appeared) < len(b.requests) {
		return diag.LeftoversLookAlike{Asked: len(b.requests), Empty: refs(unused)}
	}
	var entries []string
	for i, dest := range destinations {
		if dest.bundleMachine != nil && i < len(unused) {
			entries = append(entries, entryFor(in, decided[dest.bundleMachine.index], unused[i]))
		}
	}
	reason := diag.TooManyAppeared{Asked: len(b.requests), Appeared: len(b.appeared), Empty: refs(unused)}
	if len(entries) == len(destinations) {
		reason.Entries = entries
	}
	return reason
}
