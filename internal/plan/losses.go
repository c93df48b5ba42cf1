package plan

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

// findLosses works out what goes with a removal.
func findLosses(in Input, r removal, going record.Deployment) Losses {
	goesWithMachine := func(unit string) bool {
		return len(r.abandoned.machines) > 0 && r.abandoned.takesMachine(in.Model.Unit(unit).Machine)
	}
	carried := natural.Sorted(slices.Concat(unitsOf(in.Model, going.Applications), filter.Keep(r.abandoned.units, goesWithMachine)))
	units := slices.Concat(r.units, r.abandoned.units, carried)
	losses := Losses{
		Units:     filter.Keep(carried, func(unit string) bool { return in.Model.Unit(unit).Principal == "" }),
		Relations: lostRelations(in.Model, going), Subordinates: lostSubordinates(in.Model, going.Relations, filter.SetOf(units)),
	}
	unitGoes := filter.SetOf(slices.Concat(units, losses.Subordinates))
	losses.Machines = lostMachines(in, unitGoes, filter.SetOf(slices.Concat(r.machines, filter.Keep(natural.Keys(in.Model.Machines), r.abandoned.takesMachine))))
	for _, s := range filter.Keep(in.Model.Storage, func(s model.Storage) bool { return unitGoes[s.Unit] }) {
		// The removal of a machine has no way to ask for more than detaching.
		if s.Fate == model.FateDetached && (!in.Options.DestroyStorage || goesWithMachine(s.Unit)) {
			losses.Detached = append(losses.Detached, s)
		} else {
			losses.Destroyed = append(losses.Destroyed, s)
		}
	}
	return losses
}

// lostRelations lists the relations that end with an application or a saas, while
// their other end stays.
func lostRelations(s *model.Snapshot, going record.Deployment) []object.Relation {
	goes := filter.SetOf(slices.Concat(going.Applications, going.Saas))
	var lost []object.Relation
	for _, r := range s.Relations {
		if goes[r.Ends[0].Application] != goes[r.Ends[1].Application] {
			lost = append(lost, r.ID())
		}
	}
	return lost
}

// lostSubordinates lists the subordinates whose principal goes, and those that no
// relation will keep beside it.
func lostSubordinates(s *model.Snapshot, unrelated []object.Relation, unitGoes map[string]bool) []string {
	ended, kept := map[pair]bool{}, map[pair]bool{}
	for _, r := range filter.Keep(s.Relations, func(r model.Relation) bool { return r.Container }) {
		if slices.Contains(unrelated, r.ID()) {
			ended[applicationsOf(r)] = true
		} else {
			kept[applicationsOf(r)] = true
		}
	}
	var lost []string
	for name, app := range natural.All(s.Applications) {
		for _, u := range app.Units {
			between := pairOf(name, model.ApplicationOf(u.Principal))
			cutOff := ended[between] && !kept[between]
			if !unitGoes[u.Name] && (unitGoes[u.Principal] || cutOff) {
				lost = append(lost, u.Name)
			}
		}
	}
	return lost
}

// lostMachines lists the machines that are removed, and those that Juju will destroy unasked.
func lostMachines(in Input, unitGoes, removed map[string]bool) []LostMachine {
	refilled := map[string]bool{}
	for _, d := range in.Layout.Destinations {
		refilled[d.Machine.ID] = true
		refilled[model.HostOf(d.Machine.ID)] = true
	}
	created := in.Model.Record.CreatedMachines()
	goes := func(u *model.Unit) bool { return unitGoes[u.Name] }
	var lost []LostMachine
	for id, m := range natural.All(in.Model.Machines) {
		emptied := !refilled[id] && m.GoesWith(goes) && slices.ContainsFunc(m.AllUnits(), goes)
		if emptied || removed[id] {
			lost = append(lost, LostMachine{Machine: m.Ref(), Foreign: model.HostOf(id) == id && !created[id], HasContainers: len(m.Containers) > 0})
		}
	}
	return lost
}
