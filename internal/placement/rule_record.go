package placement

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

// byRecord is the second rule: the model's record remembers the machine from an
// earlier run. A "new" entry that finds nothing to keep is decided here too.
func byRecord(in *input, before decisions) (decisions, diag.List) {
	decided := slices.Clone(before)
	var problems diag.List
	for i, d := range before {
		if !d.open() {
			continue
		}
		recalled, recallProblems := recall(in, d)
		decided[i] = recalled
		problems = append(problems, recallProblems...)
	}
	return decided, problems
}

func recall(in *input, d decision) (decision, diag.List) {
	recorded := in.req.Model.Record.MappingsFor(d.of.id, d.of.applications)
	if d.hasEntry() {
		recorded = filter.Keep(recorded, func(r record.Mapping) bool { return entryKeeps(in, d.entry, r) })
	}
	if len(recorded) == 0 && d.entry.By == ByNew {
		return d.decide(layout.New, nil, rejectOthers(layout.MapWantsNew, "")), nil
	}
	if len(recorded) == 0 {
		return d, nil
	}
	if problems := checkAgreement(in, d, recorded); len(problems) > 0 {
		return d.refuse(), problems
	}
	m := in.req.Model.Machines[recorded[0].Machine]
	if m == nil || m.Dying {
		return handleMissingMachine(in, d, recorded[0])
	}
	if names := newcomers(in, m, recorded[0]); len(names) > 0 {
		var problems diag.List
		problems.Error(d.at(), diag.RecordedMachineReused{
			BundleMachine: d.of.id, Machine: m.Ref(), Applications: names, Entry: entryFor(in, d, m), MayMakeMachines: mayMakeMachines(in),
		})
		return d.refuse(), problems
	}
	if d.entry.By == ByNew {
		return d.decide(layout.Remembered, m, rejectOthers(layout.MapWantsNew, "")), nil
	}
	return d.decide(layout.Remembered, m, rejectOthers(layout.NotInRecord, m.ID)), nil
}

// entryKeeps reports whether a "new", "tag:" or "zone:" entry accepts a
// recorded machine. "new" is the cure for a machine that cannot be used, so it
// gives up even one that was made for it.
func entryKeeps(in *input, entry Entry, recorded record.Mapping) bool {
	m := in.req.Model.Machines[recorded.Machine]
	if m == nil || m.Dying {
		return false
	}
	if entry.By == ByNew {
		return recorded.New && !willBeDestroyed(m) && len(newcomers(in, m, recorded)) == 0
	}
	return entry.admits(m)
}

// checkAgreement refuses a record that has different machines for different
// applications of one bundle machine.
func checkAgreement(in *input, d decision, recorded []record.Mapping) (problems diag.List) {
	first := recorded[0]
	i := slices.IndexFunc(recorded, func(r record.Mapping) bool { return r.Machine != first.Machine })
	if i < 0 {
		return nil
	}
	entry := d.of.id + "=" + first.Machine
	if m := in.req.Model.Machines[first.Machine]; m != nil {
		entry = entryFor(in, d, m)
	}
	problems.Error(d.at(), diag.RecordDisagrees{BundleMachine: d.of.id, First: asRecorded(first), Other: asRecorded(recorded[i]), Entry: entry})
	return problems
}

// handleMissingMachine notes that a recorded machine has gone, and leaves the
// decision open.
func handleMissingMachine(in *input, d decision, recorded record.Mapping) (decision, diag.List) {
	d.gone = &recorded
	d.lost = slices.ContainsFunc(recorded.Applications, func(name string) bool {
		app := in.req.Model.Applications[name]
		return app != nil && !app.Dying
	})
	var problems diag.List
	if !d.lost {
		problems.Note(d.at(), diag.RecordedMachineGone{BundleMachine: d.of.id, Machine: asRecorded(recorded).Machine})
	}
	return d, problems
}

// lostMachine asks the operator to replace a lost machine with one of the
// candidates. best is nil if none is left for it.
func lostMachine(in *input, d decision, best *model.Machine, candidates []*model.Machine) diag.Reason {
	reason := diag.RecordedMachineLost{BundleMachine: d.of.id, Recorded: asRecorded(*d.gone), MayMakeMachines: mayMakeMachines(in)}
	if best != nil {
		reason.Candidates, reason.Entry = refs(candidates), entryFor(in, d, best)
	}
	return reason
}

// newcomers returns the applications that came to a recorded machine after all
// of the bundle's own had left it.
func newcomers(in *input, m *model.Machine, recorded record.Mapping) []string {
	var names []string
	for _, u := range m.AllUnits() {
		name := u.Application()
		if in.appNamed[name] != nil || slices.Contains(recorded.Applications, name) {
			return nil
		}
		if !slices.Contains(recorded.Others, name) {
			names = append(names, name)
		}
	}
	return natural.Sorted(names)
}

// isOnRecord reports whether the record agrees with a decision, whichever rule made it.
func isOnRecord(in *input, d decision) bool {
	recorded := in.req.Model.Record.MappingsFor(d.of.id, d.of.applications)
	return slices.ContainsFunc(recorded, func(r record.Mapping) bool { return r.Machine == d.machine.ID })
}

// checkRecord refuses a record that the live units contradict: one that leaves
// more of them misplaced than inference would. It does not doubt a machine that
// has one of its units, as it has halfway through a relocation, nor a run that
// is to move the units.
func checkRecord(in *input, decided decisions, match unitMatch) (problems diag.List) {
	if len(match.misplaced) == 0 || in.req.Relocate {
		return nil
	}
	inUse := map[string]bool{}
	for s, u := range match.unitIn {
		if s.to.Target == bundle.OnMachine && match.wants[s].metAt(in.req.Model, u.Machine) {
			inUse[s.to.Name] = true
		}
	}
	doubted := filter.Keep(decided, func(d decision) bool {
		confirmed := inUse[d.of.id] || (wantsEqualID(in, d) && d.machine != nil && d.machine.ID == d.of.id)
		return d.reason() == layout.Inferred || (d.reason() == layout.Remembered && !confirmed)
	})
	machines := decided.machines()
	for _, d := range doubted {
		delete(machines, d.of.id)
	}
	var moved []decision
	var entries []string
	for i, m := range newInference(in, doubted, machines).best() {
		if m == nil {
			continue
		}
		d := doubted[i]
		machines[d.of.id] = m
		if m != d.machine && d.rule == layout.Remembered {
			moved = append(moved, d)
			entries = append(entries, entryFor(in, d, m))
		}
	}
	if len(moved) == 0 || len(matchUnits(in, machines).misplaced) >= len(match.misplaced) {
		return nil
	}
	for _, d := range moved {
		problems.Error(d.at(), diag.UnitsLeftRecordedMachine{
			BundleMachine: d.of.id, Recorded: d.machine.Ref(), Actual: machines[d.of.id].Ref(),
			FollowUnits: entries, KeepRecord: entryFor(in, d, d.machine),
		})
	}
	return problems
}
