package placement

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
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
			problems = append(problems, noSuchBundleMachine(in, entry)...)
			continue
		}
		d, entryProblems := applyEntry(in, decided[machine.index], entry)
		decided[machine.index] = d
		problems = append(problems, entryProblems...)
	}
	return decided, problems
}

func applyEntry(in *input, d decision, entry Entry) (decision, diag.List) {
	m, problems := lookUp(in, entry)
	if len(problems) > 0 {
		d.entry = entry
		return d.refuse(), problems
	}
	if d.hasEntry() {
		agree := d.entry.String() == entry.String() || (m != nil && m == d.machine)
		if agree {
			return d, nil
		}
		problems.Errorf(d.at(), "bundle machine %s has two targets: %s and %s", entry.ID, d.entry, entry).Hintf("keep one")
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

// lookUp returns the machine that an entry names, or nil if it names none.
func lookUp(in *input, entry Entry) (*model.Machine, diag.List) {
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

	var problems diag.List
	switch {
	case len(found) == 0:
		problems.Errorf(entry.At, "%s: there is no machine %s", entry, entry.Value).Hintf("%s", listHosts(in))
	case len(found) > 1:
		problems.Errorf(entry.At, "%s: more than one machine answers to %q", entry, entry.Value).Hintf("give the ID of one of %s", listMachines(found))
	case found[0].Dying:
		problems.Errorf(entry.At, "%s: machine %s is being removed", entry, found[0]).Hintf("%s", listHosts(in))
	default:
		return found[0], nil
	}
	return nil, problems
}

func noSuchBundleMachine(in *input, entry Entry) (problems diag.List) {
	p := problems.Errorf(entry.At, "%s: the bundle has no machine %s", entry, entry.ID)
	if len(in.machines) == 0 {
		p.Hintf("it has no machines section")
	} else {
		p.Hintf("it has %s", english.Join(natural.Keys(in.machineNamed)))
	}
	return problems
}

func noSuchUnit(in *input, entry Entry) (problems diag.List) {
	p := problems.Errorf(entry.At, "%s: the model has no unit %s on a machine", entry, entry.Value)
	application, live := model.ApplicationOf(entry.Value), in.req.Model.Applications
	if units := in.settled[application]; len(units) > 0 {
		p.Hintf("%s has %s", application, english.Join(model.UnitNames(units)))
	} else if live[application] == nil {
		p.Suggest(application, natural.Keys(live))
	}
	return problems
}
