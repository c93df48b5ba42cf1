package plan

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/obstacle"
)

// reportMachines lists how the live machines differ from the bundle machines that they
// stand for. Placement has already warned of those that are to get units.
func reportMachines(in Input) findings {
	var found findings
	created := in.Model.Record.CreatedMachines()
	for _, mapping := range in.Layout.Mappings {
		live, spec := in.Model.Machines[mapping.Machine.ID], in.Bundle.Machines[mapping.ID]
		if live == nil || !slices.ContainsFunc(mapping.Entry.Applications, in.inScope) {
			continue
		}
		subject := object.Machine(live.ID)
		if stated := spec.Base; stated.Stated && !stated.Value.IsCompatible(live.Base) {
			found.leave(differing(Fixed, subject, AspectBase, live.Base.DisplayString(), stated.Value.DisplayString()))
		}
		if cons := spec.Constraints.Value; cons.HasArch() && live.Arch() != "" && live.Arch() != *cons.Arch {
			found.leave(differing(Fixed, subject, AspectArchitecture, live.Arch(), *cons.Arch))
		}
		// To map a bundle machine to one's own hardware is to overrule its constraints.
		if shortfalls := knownShortfalls(in.Model.Cloud, live, mapping.Shortfalls); len(shortfalls) > 0 && created[live.ID] {
			d := differing(Fixed, subject, AspectHardware, live.Hardware.String(), spec.Constraints.Value.String())
			d.Name, d.Shortfalls = mapping.ID, shortfalls
			found.leave(d)
		}
	}
	return found
}

// knownShortfalls leaves out what a cloud ignores, and so never reports. Only MAAS has tags.
func knownShortfalls(cloud model.Cloud, m *model.Machine, shortfalls obstacle.List) obstacle.List {
	return filter.Keep(shortfalls, func(o obstacle.Obstacle) bool {
		return (o.Kind != obstacle.LacksTag || cloud == model.MAAS) && (o.Kind != obstacle.WrongZone || m.Zone() != "")
	})
}
