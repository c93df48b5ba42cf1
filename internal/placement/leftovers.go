package placement

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

// leftoverMachines are those that interrupted runs seem to have made and not used.
type leftoverMachines struct {
	// batches holds those of this bundle's intents.
	batches []batch
	// awaited holds the IDs of those of any bundle's.
	awaited map[string]bool
}

// batch is the requests of one intent whose machines look alike, with the
// machines that have appeared for them.
type batch struct {
	model    *model.Snapshot
	intent   *record.Intent
	requests []record.Request
	// appeared is in the order in which Juju numbered the machines. It includes
	// those that the intent's applications have begun to use.
	appeared []*model.Machine
}

// leftover is a machine with no unit, and the request that made it.
type leftover struct {
	intent  *record.Intent
	request record.Request
	machine *model.Machine
}

// namedRequest returns the request with the machine that came of it.
func (l leftover) namedRequest() record.Request {
	l.request.Machine = l.machine.ID
	return l.request
}

// Outstanding counts the machines that an intent asked for and that have not
// appeared in the model yet.
func Outstanding(s *model.Snapshot, intent record.Intent) int {
	outstanding := 0
	for _, b := range batchesOf(s, &intent) {
		outstanding += max(0, len(b.requests)-len(b.appeared))
	}
	return outstanding
}

// Unused returns the machines that seem to have come of an intent, but hold no
// unit and are not otherwise on record.
func Unused(s *model.Snapshot, intent record.Intent) []object.MachineRef {
	recorded := s.Record.CreatedMachines()
	var unused []object.MachineRef
	for _, b := range batchesOf(s, &intent) {
		for _, m := range filter.Keep(b.appeared, holdsNoUnit) {
			if _, onRecord := recorded[m.ID]; !onRecord {
				unused = append(unused, m.Ref())
			}
		}
	}
	slices.SortFunc(unused, func(a, b object.MachineRef) int { return natural.Compare(a.ID, b.ID) })
	return unused
}

func findLeftovers(req Request) leftoverMachines {
	found := leftoverMachines{awaited: map[string]bool{}}
	inBundle := func(name string) bool { return req.Bundle.Applications[name] != nil }
	for _, intent := range req.Model.Record.Intents {
		batches := batchesOf(req.Model, &intent)
		for _, b := range batches {
			for _, m := range filter.Keep(b.appeared, holdsNoUnit) {
				found.awaited[m.ID] = true
			}
		}
		if slices.ContainsFunc(intent.Applications, inBundle) {
			found.batches = append(found.batches, batches...)
		}
	}
	return found
}

func holdsNoUnit(m *model.Machine) bool {
	return len(m.AllUnits()) == 0
}

// batchesOf sorts an intent's requests into batches, and finds their machines.
func batchesOf(s *model.Snapshot, intent *record.Intent) []batch {
	accounted := make(map[string]bool, len(intent.Seen))
	for _, id := range intent.Seen {
		accounted[id] = true
	}
	var batches []batch
	position, byParent := map[appearance]int{}, map[string][]expectation{}
	for _, r := range intent.Requests {
		if r.Machine != "" {
			// An earlier run has found its machine, so it is a batch of its own.
			accounted[r.Machine] = true
			if m := s.Machines[r.Machine]; m != nil && !m.Dying {
				batches = append(batches, batch{model: s, intent: intent, requests: []record.Request{r}, appeared: []*model.Machine{m}})
			}
			continue
		}
		e := expectationOf(s, r)
		if _, known := position[e.appearance]; !known {
			position[e.appearance] = len(batches)
			batches = append(batches, batch{model: s, intent: intent})
			byParent[e.parent] = append(byParent[e.parent], e)
		}
		b := &batches[position[e.appearance]]
		b.requests = append(b.requests, r)
	}
	if len(position) == 0 {
		return batches
	}
	for id, m := range natural.All(s.Machines) {
		units := m.AllUnits()
		usedByOthers := len(units) > 0 && !slices.Contains(intent.Applications, units[0].Application())
		if accounted[id] || m.Dying || usedByOthers {
			continue
		}
		if a, found := closestAppearance(s, byParent[parentOf(id)], m); found {
			b := &batches[position[a]]
			if slices.ContainsFunc(b.requests, func(r record.Request) bool { return mayBeFor(s, m, r) }) {
				b.appeared = append(b.appeared, m)
			}
		}
	}
	return batches
}

func parentOf(id string) string {
	if host := model.HostOf(id); host != id {
		return host
	}
	return ""
}

// appearance is the part of a request that status shows as soon as the machine exists.
type appearance struct {
	base base.Base
	// constraints is in canonical form, so that appearances can be compared with ==.
	constraints       string
	parent, container string
}

// expectation is an appearance, with its constraints one by one.
type expectation struct {
	appearance
	words []string
}

func appearanceOf(s *model.Snapshot, r record.Request) appearance {
	return expectationOf(s, r).appearance
}

func expectationOf(s *model.Snapshot, r record.Request) expectation {
	on, asked := askedFor(r)
	reported := s.Capabilities.Reported(asked)
	return expectation{appearance{base: on, constraints: reported.String(), parent: r.Parent, container: r.Container}, reported.Words()}
}

// askedFor returns a request's base and constraints, with no trace of their spelling.
func askedFor(r record.Request) (base.Base, constraints.Value) {
	on, asked, _ := r.Parse() // The record lists an intent as damaged if this fails.
	return on, asked.Canonical()
}

// closestAppearance returns the most particular expected appearance that m has.
// The controller adds the model's constraints to those that were asked for.
func closestAppearance(s *model.Snapshot, expected []expectation, m *model.Machine) (best appearance, found bool) {
	has, inherited := m.Constraints.Canonical().Words(), s.Constraints.Canonical().Words()
	for _, e := range expected {
		if e.base != m.Base || e.container != string(model.ContainerOf(m.ID)) {
			continue
		}
		matches := containsAll(has, e.words) && containsAll(slices.Concat(e.words, inherited), has)
		if matches && (!found || len(e.constraints) > len(best.constraints)) {
			best, found = e.appearance, true
		}
	}
	return best, found
}

func containsAll(all, some []string) bool {
	for _, item := range some {
		if !slices.Contains(all, item) {
			return false
		}
	}
	return true
}

// inDoubt reports whether there is no telling which machine is for which request, as
// when more appeared than were asked for, and so some are another writer's.
func (b batch) inDoubt() bool {
	return len(b.appeared) > len(b.requests) || b.isJumbled()
}

// leftovers pairs the machines of a batch that is not in doubt with their
// requests. Juju numbers machines in the order in which they were asked for, but
// it may have refused some, so a zone or a name counts once the machine has one.
func (b batch) leftovers() []leftover {
	var leftovers []leftover
	waiting := slices.Clone(b.requests)
	for _, m := range b.appeared {
		i := slices.IndexFunc(waiting, func(r record.Request) bool { return couldMeet(m, "", r.Directive) && mayBeFor(b.model, m, r) })
		if i < 0 {
			continue
		}
		if holdsNoUnit(m) {
			leftovers = append(leftovers, leftover{intent: b.intent, request: waiting[i], machine: m})
		}
		// Closing the gap from the front costs nothing in the usual case, where i is 0.
		copy(waiting[1:], waiting[:i])
		waiting = waiting[1:]
	}
	return leftovers
}
