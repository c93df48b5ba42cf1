package plan

import (
	"maps"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/obstacle"
)

// reportMachines lists how the live machines differ from the bundle machines that they
// stand for. Placement has already warned of those that are to get units.
func reportMachines(in Input) findings {
	var found findings
	created, silent := in.Model.Record.CreatedMachines(), map[obstacle.Kind][]object.MachineRef{}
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
		if !created[live.ID] {
			continue
		}
		found.add(reportConstraints(in.Model.Cloud, mapping, spec.Constraints.Value, live))
		for _, o := range mapping.Unreported {
			silent[o.Kind] = append(silent[o.Kind], live.Ref())
		}
	}
	for _, amount := range slices.Sorted(maps.Keys(silent)) {
		found.problems.Note(diag.Pos{}, diag.UnreportedHardware{Amount: amount, Machines: silent[amount]}).Unchecked = diag.Hardware
	}
	return found
}

// reportConstraints holds a machine that was made for a bundle machine to its present constraints.
func reportConstraints(cloud model.Cloud, mapping layout.MachineMapping, stated constraints.Value, live *model.Machine) findings {
	var found findings
	subject := object.Machine(live.ID)
	if shortfalls := knownShortfalls(cloud, live, mapping.Shortfalls); len(shortfalls) > 0 {
		d := differing(Fixed, subject, AspectHardware, live.Hardware.String(), stated.String())
		d.Name, d.Shortfalls = mapping.ID, shortfalls
		found.leave(d)
	}
	// No hardware shows these, so only what the machine was asked for with can.
	exact := constraints.Value{InstanceType: stated.InstanceType, VirtType: stated.VirtType, ImageID: stated.ImageID, RootDiskSource: stated.RootDiskSource}
	if !showsConstraints(live.Constraints, exact) {
		found.leave(differing(Fixed, subject, AspectConstraints, live.Constraints.String(), stated.String()))
	}
	return found
}

// knownShortfalls leaves out what a cloud ignores, and so never reports. Only MAAS has tags.
func knownShortfalls(cloud model.Cloud, m *model.Machine, shortfalls obstacle.List) obstacle.List {
	return filter.Keep(shortfalls, func(o obstacle.Obstacle) bool {
		return (o.Kind != obstacle.LacksTag || cloud == model.MAAS) && (o.Kind != obstacle.WrongZone || m.Zone() != "")
	})
}
