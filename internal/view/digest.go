package view

import (
	"fmt"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/english"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// This file prints the short form of a plan, for --summary.

// tally counts the new units on one top-level machine.
type tally struct{ units, containers int }

func (t tally) String() string {
	switch {
	case t.units == 0:
		return ""
	case t.containers == 0:
		return english.Count(t.units, "new unit")
	}
	return english.Count(t.units, "new unit") + ", " + english.Count(t.containers, "container")
}

func tallyByHost(l layout.Layout) map[layout.DestinationID]tally {
	tallies := map[layout.DestinationID]tally{}
	for _, u := range l.Units {
		host := l.Top(u.Destination).ID
		t := tallies[host]
		t.units++
		tallies[host] = t
	}
	for _, d := range l.Destinations {
		if d.Host != 0 {
			t := tallies[d.Host]
			t.containers++
			tallies[d.Host] = t
		}
	}
	return tallies
}

// hostDigest prints a line for each bundle machine, and one for all other places.
func (p *Printer) hostDigest(l layout.Layout) {
	tallies := tallyByHost(l)
	rows := each(l.Mappings, func(m layout.MachineMapping) []string {
		return []string{m.ID, "->", target(m), string(m.Reason), tallies[m.Destination].String()}
	})
	if len(rows) > 0 {
		p.heading("Bundle machines")
		p.table("  ", rows)
	}
	var elsewhere tally
	hosts := 0
	for id, t := range tallies {
		if l.Destination(id).BundleMachine == "" {
			elsewhere.units += t.units
			elsewhere.containers += t.containers
			hosts++
		}
	}
	if hosts > 0 {
		p.heading("Other machines")
		p.linef(plain, "  %s, on %s", elsewhere, english.Count(hosts, "machine"))
	}
}

// changeDigest prints a line for each kind of change. It shortens no removal or action,
// since the operator is to approve each name.
func (p *Printer) changeDigest(changes []plan.Change, losses plan.Losses) {
	if len(changes) > 0 {
		p.heading("Changes")
	}
	byKind := map[plan.Kind][]plan.Action{}
	for _, c := range changes {
		byKind[c.Action.Kind()] = append(byKind[c.Action.Kind()], c.Action)
	}
	printed := map[plan.Kind]bool{}
	for _, c := range changes {
		kind := c.Action.Kind()
		switch {
		case plan.Removes(c.Action) || kind == plan.KindRunAction || len(byKind[kind]) <= 2:
			p.change(c.Action, describeWithHostnames(c.Action, losses))
		case !printed[kind]:
			p.change(c.Action, describeMany(byKind[kind]))
			printed[kind] = true
		}
	}
}

// describeMany sums up several actions of one kind.
func describeMany(actions []plan.Action) string {
	n := len(actions)
	switch actions[0].(type) {
	case plan.Deploy:
		return "deploy " + english.Count(n, "application")
	case plan.Relate:
		return "add " + english.Count(n, "relation")
	case plan.Upload:
		return "upload " + english.Count(n, "charm")
	case plan.AddResources:
		return "add resources for " + english.Count(n, "application")
	case plan.AddUnits:
		units := 0
		for _, action := range actions {
			units += len(action.(plan.AddUnits).Units)
		}
		return "add " + english.Count(units, "unit")
	}
	// The others are a verb and what it applies to, such as "refresh db".
	verb, _, _ := strings.Cut(describe(actions[0]), " ")
	subjects := each(actions, func(a plan.Action) string { return strings.TrimPrefix(describe(a), verb+" ") })
	return fmt.Sprintf("%s (%d): %s", verb, n, english.Join(subjects))
}
