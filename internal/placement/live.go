package placement

import (
	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// liveUnits lists the live units that are not as the bundle would have them,
// leaving out the applications that this run skips.
type liveUnits struct {
	misplaced                []misplacedUnit
	surplus, stranded, dying []*model.Unit
	// replaced is part of surplus.
	replaced []*model.Unit
	// leftBehind holds, by bundle machine ID, the misplaced units that should be
	// there. It covers the skipped applications too.
	leftBehind map[string][]*model.Unit
}

type misplacedUnit struct {
	unit *model.Unit
	slot *slot
	// wanted is nil unless the slot means one machine that the model has.
	wanted *model.Machine
}

// dyingOrStrandedUnits returns the units that can fill no slot, wherever they are.
func dyingOrStrandedUnits(in *input) liveUnits {
	var live liveUnits
	for _, app := range in.apps {
		if len(app.slots) > 0 && !app.skipped {
			live.dying = append(live.dying, app.dying...)
			live.stranded = append(live.stranded, app.stranded...)
		}
	}
	return live
}

func misplacedUnits(in *input, match unitMatch) []misplacedUnit {
	var misplaced []misplacedUnit
	for _, s := range match.misplaced {
		if s.app.skipped {
			continue
		}
		u := misplacedUnit{unit: match.unitIn[s], slot: s}
		if w := match.wants[s]; w.exact() {
			u.wanted = in.req.Model.Machines[w.name]
		}
		misplaced = append(misplaced, u)
	}
	return misplaced
}

func surplusUnits(in *input, match unitMatch) []*model.Unit {
	return filter.Keep(match.surplus, func(u *model.Unit) bool { return !in.req.Skip[u.Application()] })
}

// replacedUnits returns the surplus units whose work moves to other units. That is so of
// all that are relocated, drained or abandoned. Otherwise it takes a unit that this run adds, or a
// newer one that is where the old unit could not have counted.
func replacedUnits(in *input, match unitMatch) []*model.Unit {
	if len(match.surplus) == 0 {
		return nil
	}
	// newest holds, by application, the highest number of a unit that meets each want.
	all, newest := map[string]bool{}, map[string]map[want]int{}
	for _, app := range in.apps {
		all[app.name], newest[app.name] = app.relocate || app.drains, map[want]int{}
		for _, s := range app.slots {
			if u, w := match.unitIn[s], match.wants[s]; u != nil {
				newest[app.name][w] = max(newest[app.name][w], u.Number())
			} else {
				all[app.name] = true
			}
		}
	}
	return filter.Keep(surplusUnits(in, match), func(u *model.Unit) bool {
		for w, number := range newest[u.Application()] {
			if number > u.Number() && !w.metAt(in.req.Model, u.Machine) {
				return true
			}
		}
		return all[u.Application()] || in.req.Abandoned[u.Machine]
	})
}

func unitsLeftBehind(match unitMatch) map[string][]*model.Unit {
	left := map[string][]*model.Unit{}
	for _, s := range match.misplaced {
		if s.to.Target == bundle.OnMachine {
			left[s.to.Name] = append(left[s.to.Name], match.unitIn[s])
		}
	}
	return left
}

// isOperatorsChoice reports whether the flag, and not the model, led to a decision.
func isOperatorsChoice(d decision) bool {
	return d.hasEntry() || d.rule == layout.Existing
}

// isProvisional reports whether a decision must stay out of the record, because
// most of the bundle machine's units would still be elsewhere. The next run
// would find such a record contradicted.
func isProvisional(in *input, d decision, live liveUnits) bool {
	if d.machine == nil || in.req.Relocate || !isOperatorsChoice(d) {
		return false
	}
	return 2*len(live.leftBehind[d.of.id]) > d.of.slots && !isOnRecord(in, d)
}

// checkUnitsLeftBehind warns once for each bundle machine that the operator has
// mapped away from its units.
func checkUnitsLeftBehind(in *input, decided decisions, live liveUnits) (problems diag.List) {
	for _, d := range filter.Keep(decided, isOperatorsChoice) {
		units := filter.Keep(live.leftBehind[d.of.id], func(u *model.Unit) bool { return !in.req.Skip[u.Application()] })
		if len(units) == 0 {
			continue
		}
		problems.Warn(d.at(), diag.MappedAwayFromUnits{BundleMachine: d.of.id, Hosts: hostsOf(in, units), Provisional: isProvisional(in, d, live)})
	}
	return problems
}

// hostsOf groups units by their host.
func hostsOf(in *input, units []*model.Unit) []diag.UnitsOnHost {
	onHost := map[string][]string{}
	for _, u := range units {
		host := model.HostOf(u.Machine)
		onHost[host] = append(onHost[host], u.Name)
	}
	var hosts []diag.UnitsOnHost
	for id, names := range natural.All(onHost) {
		host := object.MachineRef{ID: id, Name: in.req.Model.Machines[id].Ref().Name}
		hosts = append(hosts, diag.UnitsOnHost{Host: host, Units: names})
	}
	return hosts
}
