package placement

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

// toLayout turns what the phases have decided into plain values.
func toLayout(in *input, decided decisions, drafted draft, live liveUnits) layout.Layout {
	result := layout.Layout{
		Surplus: unitNames(live.surplus), Replaced: unitNames(live.replaced), Stranded: unitNames(live.stranded), Dying: unitNames(live.dying),
	}
	// Growing leaves an empty list nil, as it is after a round trip through JSON.
	result.Mappings = slices.Grow(result.Mappings, len(decided))
	result.Destinations = slices.Grow(result.Destinations, len(drafted.destinations))
	result.Units = slices.Grow(result.Units, len(drafted.units))
	for _, d := range decided {
		mapping := toMachineMapping(in, d, drafted.idOf[d.of])
		mapping.Provisional = isProvisional(in, d, live)
		result.Mappings = append(result.Mappings, mapping)
		if d.gone != nil && !d.lost {
			result.Forgotten = append(result.Forgotten, *d.gone)
		}
	}
	for _, dest := range drafted.destinations {
		d := toDestination(dest)
		d.JujuMakes = dest.jujuPicks && in.req.Model.Capabilities.NoMachineReuse
		d.Unresolved = isUnresolved(decided, *drafted.top(dest.id))
		result.Destinations = append(result.Destinations, d)
	}
	for _, u := range drafted.units {
		result.Units = append(result.Units, toUnit(u, drafted.at(u.destination).jujuPicks))
	}
	for _, u := range live.misplaced {
		to := u.slot.to
		result.Misplaced = append(result.Misplaced, layout.MisplacedUnit{
			Unit: u.unit.Name, Machine: in.req.Model.Machines[u.unit.Machine].Ref(),
			To: to.String(), At: to.At, Wanted: u.wanted.Ref(),
			Warned: to.Target == bundle.OnMachine && isOperatorsChoice(decided[in.machineNamed[to.Name].index]),
		})
	}
	return result
}

// unitNames is nil for no units, as it is after a round trip through JSON.
func unitNames(units []*model.Unit) []string {
	if len(units) == 0 {
		return nil
	}
	return model.UnitNames(units)
}

func toMachineMapping(in *input, d decision, id layout.DestinationID) layout.MachineMapping {
	mapping := layout.MachineMapping{
		ID: d.of.id, Machine: d.machine.Ref(), Destination: id, Reason: d.reason(), Entry: recordEntry(in, d),
		OverridesExisting: d.overridesExisting, Ambiguous: d.ambiguous,
	}
	if d.rule == layout.Unresolved {
		return mapping
	}
	if d.machine != nil && provisioned(d.machine) {
		asked := hardwareOf(d.of.spec.Constraints.Value)
		mapping.Shortfalls, mapping.Unreported = asked.shortfalls(d.machine), asked.unreported(d.machine)
	}
	filterUnused := d.entry.filters() && d.machine == nil
	if d.hasEntry() && !filterUnused {
		mapping.MapEntry = d.entry.String()
	}
	if d.reason() != d.rule {
		mapping.FoundBy = d.rule
	}
	if d.gone != nil && d.rule != layout.Existing && d.rule != layout.Inferred {
		mapping.Gone = object.MachineRef{ID: d.gone.Machine, Name: d.gone.Hostname}
	}
	return mapping
}

// recordEntry returns what the record should hold for a decision.
func recordEntry(in *input, d decision) record.Mapping {
	entry := record.Mapping{ID: d.of.id, Applications: d.of.applications, New: d.entry.By == ByNew, Created: d.machine == nil}
	if d.machine == nil {
		return entry
	}
	var others []string
	for _, u := range d.machine.AllUnits() {
		if in.appNamed[u.Application()] == nil {
			others = append(others, u.Application())
		}
	}
	entry.Machine, entry.Hostname, entry.Others = d.machine.ID, d.machine.Name(), natural.Sorted(others)
	return entry
}

func toDestination(dest destination) layout.Destination {
	result := layout.Destination{
		ID: dest.id, Machine: dest.machine.Ref(), Application: dest.application,
		JujuPicks: dest.jujuPicks, Auto: dest.auto, Recovered: dest.recovered,
		Host: dest.host, Container: dest.container,
		Base: dest.base, Constraints: dest.constraints, Directive: dest.directive,
	}
	if dest.bundleMachine != nil {
		result.BundleMachine = dest.bundleMachine.id
	}
	return result
}

func toUnit(u newUnit, jujuPicks bool) layout.Unit {
	to := u.slot.to
	result := layout.Unit{Application: u.slot.app.name, Destination: u.destination, Unplaced: jujuPicks && to.Target == bundle.Unplaced}
	if u.beside != nil {
		result.BesideUnit = u.beside.Name
	} else if to.Beside() {
		result.BesideApplication = to.Name
	}
	return result
}

// listCandidates returns, for each decision, its machine and then every other
// host with the rejection that the deciding rule gave it.
func listCandidates(in *input, decided decisions, drafted draft) [][]layout.Candidate {
	platforms := applicationPlatforms(in, drafted)
	supplies := map[*model.Machine]demand{}
	lists := make([][]layout.Candidate, len(decided))
	for i, d := range decided {
		needs := needsOf(in, drafted.forBundleMachine(d.of), Entry{}, platforms)
		machines := filter.Keep(in.hosts, func(m *model.Machine) bool { return m != d.machine })
		if d.machine != nil {
			machines = slices.Insert(machines, 0, d.machine)
		}
		for _, m := range machines {
			if supplies[m] == nil {
				supplies[m] = supplyAt(in.req.Model, m, staysOnMachine)
			}
			c := layout.Candidate{Machine: m.Ref(), Units: d.of.demand.metBy(supplies[m]), Fits: needs.metBy(m)}
			if c.Fits {
				c.Waste = float64(needs.hardware.waste(m)) / wastePerCore
			}
			if m != d.machine {
				c.Rejection = d.rejections.of(m)
			}
			lists[i] = append(lists[i], c)
		}
	}
	return lists
}
