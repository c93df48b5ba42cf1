package placement

import (
	"maps"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/obstacle"
)

// byEmptyMachine is the fifth rule: "auto", "tag:" and "zone:" take empty
// machines that fit, all in one assignment. With "auto", so do the units that
// have no placement. A lost machine joins in even without "auto", so that its
// error can offer a replacement.
func byEmptyMachine(in *input, before decisions, drafted draft) (decisions, draft, diag.List) {
	requests := machineRequests(in, before, drafted)
	if len(requests) == 0 && !in.req.Explain {
		return before, drafted, nil
	}
	unavailable := unavailableHosts(in, before)
	available := filter.Keep(in.hosts, func(m *model.Machine) bool { return unavailable[m] == nil })
	picks := chooseMachines(requests, available)

	decided, result := slices.Clone(before), drafted.clone()
	var problems diag.List
	for i, r := range requests {
		m := picks[i]
		if r.bundleMachine == nil {
			if m != nil {
				dest := result.at(r.destination)
				dest.machine, dest.jujuPicks, dest.auto = m, false, true
			}
			continue
		}
		d := before[r.bundleMachine.index]
		switch {
		case d.lost && (m == nil || !in.req.Map.Auto):
			problems.Error(d.at(), lostMachine(in, d, m, filter.Keep(available, r.needs.metBy)))
			d = d.refuse()
		case m != nil:
			d = d.decide(layout.Auto, m, rejections{})
			result.at(r.destination).machine = m
		case d.entry.filters():
			problems.Error(d.at(), noMatchingMachine(in, d, r.needs, unavailable))
			d = d.refuse()
		}
		decided[d.of.index] = d
	}
	if in.req.Explain {
		decided = withAutoRejections(in, decided, result, unavailable)
	}
	return decided, result, problems
}

// The price of leaving a request without a machine outweighs all else, so as
// many are matched as can be. Those that would otherwise fail come first.
const (
	priceOfUnplaced int64 = 1 << 42
	priceOfMachine        = 2 * priceOfUnplaced
	priceOfFailure        = 3 * priceOfUnplaced
)

// machineRequest asks for an empty machine.
type machineRequest struct {
	// bundleMachine is nil for a unit with no placement.
	bundleMachine *bundleMachine
	// destination is zero for a lost machine that no unit is waiting for.
	destination layout.DestinationID
	// direct and contained are those of the destination.
	direct, contained []string
	needs             machineNeeds
	price             int64
}

func machineRequests(in *input, decided decisions, drafted draft) []machineRequest {
	var requests []machineRequest
	platforms := applicationPlatforms(in, drafted)
	add := func(dest destination, entry Entry, price int64) {
		requests = append(requests, machineRequest{
			bundleMachine: dest.bundleMachine, destination: dest.id, direct: dest.direct, contained: dest.contained,
			needs: needsOf(in, dest, entry, platforms), price: price,
		})
	}
	for _, d := range filter.Keep(decided, decision.open) {
		if price := priceOfNoMachine(in, d, drafted.isNeeded(d.of)); price > 0 {
			add(drafted.forBundleMachine(d.of), d.entry, price)
		}
	}
	for _, dest := range drafted.destinations {
		if dest.jujuPicks && in.req.Map.Auto {
			add(dest, Entry{}, priceOfUnplaced)
		}
	}
	return requests
}

// priceOfNoMachine is zero for a bundle machine that asks for no empty machine.
func priceOfNoMachine(in *input, d decision, needed bool) int64 {
	auto := in.req.Map.Auto
	switch {
	case d.lost && !auto, needed && (d.lost || d.entry.filters()):
		return priceOfFailure
	case needed && auto && !in.req.OnlyExisting[d.of.id]:
		return priceOfMachine
	}
	return 0
}

// unavailableHosts says what keeps a host from being chosen for any request.
func unavailableHosts(in *input, decided decisions) map[*model.Machine]obstacle.List {
	reserved := reservedMachines(in, decided)
	unavailable := map[*model.Machine]obstacle.List{}
	for _, m := range in.hosts {
		if kind := unusableReason(m); kind != "" {
			unavailable[m] = obstacle.List{{Kind: kind}}
		} else if !m.Empty() {
			unavailable[m] = obstacle.List{{Kind: obstacle.NotEmpty}}
		} else if o, isReserved := reserved[m.ID]; isReserved {
			unavailable[m] = obstacle.List{o}
		}
	}
	return unavailable
}

// reservedMachines returns, by ID, the machines that are meant for something
// else even if they are empty.
func reservedMachines(in *input, decided decisions) map[string]obstacle.Obstacle {
	reserved := map[string]obstacle.Obstacle{}
	for id, mappings := range in.req.Model.Record.Mappings {
		own := in.machineNamed[id]
		for _, recorded := range mappings {
			if own == nil || !filter.Overlap(recorded.Applications, own.applications) {
				reserved[recorded.Machine] = obstacle.Obstacle{Kind: obstacle.OfOtherBundle}
			}
		}
	}
	for _, ids := range in.req.Model.Record.Created {
		for _, id := range ids {
			reserved[id] = obstacle.Obstacle{Kind: obstacle.MadeForUnit}
		}
	}
	for id := range in.leftovers.awaited {
		reserved[id] = obstacle.Obstacle{Kind: obstacle.Awaited}
	}
	for m, id := range decided.taken() {
		reserved[m.ID] = obstacle.Obstacle{Kind: obstacle.TakenByMachine, Has: id}
	}
	return reserved
}

// noMatchingMachine explains a "tag:" or "zone:" entry that got no machine.
func noMatchingMachine(in *input, d decision, needs machineNeeds, unavailable map[*model.Machine]obstacle.List) diag.Reason {
	matching := filter.Keep(in.hosts, d.entry.admits)
	if len(matching) == 0 {
		return diag.NoMachineMatches{Entry: d.entry.String(), Hosts: aliveHosts(in)}
	}
	return diag.NoMatchingMachineFits{Entry: d.entry.String(), Matching: rejectedMachines(matching, func(m *model.Machine) obstacle.List {
		if obstacles := unavailable[m]; obstacles != nil {
			return obstacles
		}
		return needs.obstacles(m)
	})}
}

// withAutoRejections says why the assignment passed over each host, for the
// bundle machines that it decided and for those that still have no machine.
func withAutoRejections(in *input, before decisions, result draft, unavailable map[*model.Machine]obstacle.List) decisions {
	// What the assignment gave away is unavailable now too.
	unavailable = maps.Clone(unavailable)
	for _, u := range result.units {
		dest := result.at(u.destination)
		ownsMachine := u.slot.to.Name == "" && dest.direct[0] == u.slot.app.name
		if ownsMachine && dest.machine != nil {
			unavailable[dest.machine] = obstacle.List{{Kind: obstacle.TakenByUnit, Has: u.slot.app.name}}
		}
	}
	for m, id := range before.taken() {
		unavailable[m] = obstacle.List{{Kind: obstacle.TakenByMachine, Has: id}}
	}

	decided := slices.Clone(before)
	platforms := applicationPlatforms(in, result)
	for i, d := range before {
		if !d.open() && d.rule != layout.Auto && d.rule != layout.Unresolved {
			continue
		}
		needs := needsOf(in, result.forBundleMachine(d.of), d.entry, platforms)
		decided[i].rejections = rejectEach(in.hosts, func(m *model.Machine) layout.Rejection {
			if obstacles := unavailable[m]; obstacles != nil {
				return obstructed(obstacles...)
			}
			if obstacles := needs.obstacles(m); obstacles != nil {
				return obstructed(obstacles...)
			}
			if d.machine != nil {
				return needs.compare(m, d.machine)
			}
			return layout.Rejection{Code: whyNoMachine(in, d, result.isNeeded(d.of))}
		})
	}
	return decided
}

// whyNoMachine says why a bundle machine got no host, though one is free and fits.
func whyNoMachine(in *input, d decision, needed bool) layout.RejectionCode {
	switch {
	case d.open() && !needed:
		return layout.NotNeeded
	case d.open() && priceOfNoMachine(in, d, needed) > 0:
		return layout.TwoPlatforms
	}
	return layout.AutoIsOff
}
