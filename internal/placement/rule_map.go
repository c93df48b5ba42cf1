package placement

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// byMapEntry is the first rule: an entry of --map-machines names the machine.
// A "new", "tag:" or "zone:" entry names none, and is noted for the later rules.
// A "maas:" entry for a host that the model lacks means a new machine.
func byMapEntry(in *input) (decisions, diag.List) {
	decided := make(decisions, len(in.machines))
	for i, machine := range in.machines {
		decided[i].of = machine
	}
	// Sorted, so that the order of the flags changes nothing.
	entries := slices.SortedStableFunc(slices.Values(in.req.Map.Entries), func(a, b Entry) int {
		return natural.Compare(a.String(), b.String())
	})
	var problems diag.List
	for _, entry := range entries {
		machine := in.machineNamed[entry.ID]
		if machine == nil {
			problems.Error(entry.At, diag.NoSuchBundleMachine{Entry: entry.String(), ID: entry.ID, Known: natural.Keys(in.machineNamed)})
			continue
		}
		d, entryProblems := applyEntry(in, decided[machine.index], entry)
		decided[machine.index] = d
		problems = append(problems, entryProblems...)
	}
	return decided, problems
}

func applyEntry(in *input, d decision, entry Entry) (decision, diag.List) {
	var problems diag.List
	m, refusal := lookUp(in, entry)
	if refusal != nil {
		problems.Error(entry.At, refusal)
		d.entry = entry
		return d.refuse(), problems
	}
	if d.hasEntry() {
		agree := d.entry.String() == entry.String() || (m != nil && m == d.machine)
		if agree {
			return d, nil
		}
		problems.Error(d.at(), diag.TwoMapEntries{BundleMachine: entry.ID, Entries: [2]string{d.entry.String(), entry.String()}})
		return d.refuse(), problems
	}
	d.entry = entry
	rejected := rejectOthers(layout.NotInMap, entry.String())
	switch {
	case m != nil:
		return d.decide(layout.Mapped, m, rejected), nil
	case entry.By == ByMAAS:
		return d.decide(layout.New, nil, rejected), nil
	}
	return d, nil
}

// lookUp returns the machine that an entry names, or the reason why it cannot be
// used. Both are nil for "new", "tag:" and "zone:", and for a "maas:" host that the
// model lacks.
func lookUp(in *input, entry Entry) (*model.Machine, diag.Reason) {
	machines := in.req.Model.Machines
	var found []*model.Machine
	switch entry.By {
	case ByID:
		if m := machines[entry.Value]; m != nil {
			found = append(found, m)
		}
	case ByName, ByMAAS:
		alive, dying := in.names.find(entry.Value)
		found = alive
		if len(alive) == 0 {
			found = dying
		}
		if len(found) == 0 && entry.By == ByMAAS {
			return nil, nil
		}
	case ByUnit:
		u := in.req.Model.Unit(entry.Value)
		if u == nil || machines[model.HostOf(u.Machine)] == nil {
			return nil, noSuchUnit(in, entry)
		}
		found = append(found, machines[model.HostOf(u.Machine)])
	default:
		return nil, nil
	}

	switch {
	case len(found) == 0:
		return nil, diag.NoSuchMachine{Entry: entry.String(), Name: entry.Value, Hosts: aliveHosts(in)}
	case len(found) > 1:
		return nil, diag.AmbiguousMapEntry{Entry: entry.String(), Name: entry.Value, Machines: refs(found)}
	case found[0].Dying:
		return nil, diag.MappedMachineIsDying{Entry: entry.String(), Machine: found[0].Ref(), Hosts: aliveHosts(in)}
	}
	return found[0], nil
}

func noSuchUnit(in *input, entry Entry) diag.Reason {
	application, live := model.ApplicationOf(entry.Value), in.req.Model.Applications
	reason := diag.NoUnitOnMachine{Entry: entry.String(), Unit: entry.Value, Application: application, Units: model.UnitNames(in.staying[application])}
	if live[application] == nil {
		reason.Alternatives = diag.AlternativesTo(application, natural.Keys(live))
	}
	return reason
}
