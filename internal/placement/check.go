package placement

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/obstacle"
)

// checkSharing lets bundle machines share a machine only where the operator has
// said so, now or in an earlier run.
func checkSharing(in *input, decided decisions) (problems diag.List) {
	first := map[*model.Machine]decision{}
	for _, d := range decided {
		m := d.machine
		if m == nil {
			continue
		}
		other, shared := first[m]
		if !shared {
			first[m] = d
			continue
		}
		ids := [2]string{other.of.id, d.of.id}
		bothNamed := d.rule == layout.Mapped && other.rule == layout.Mapped
		if bothNamed || (isOnRecord(in, d) && isOnRecord(in, other)) {
			problems.Warn(d.at(), diag.SharedMachine{BundleMachines: ids, Machine: m.Ref()})
			continue
		}
		problems.Error(d.at(), diag.UnintendedSharing{
			BundleMachines: ids, Machine: m.Ref(),
			Rules:   [2]string{string(other.reason()), string(d.reason())},
			Entries: []string{entryFor(in, other, m), entryFor(in, d, m)},
		})
	}
	return problems
}

// checkHostsToAskFor refuses to ask the cloud for one host twice.
func checkHostsToAskFor(decided decisions) (problems diag.List) {
	first := map[string]decision{}
	for _, d := range decided {
		host := strings.ToLower(d.hostToAskFor())
		if other, repeated := first[host]; repeated {
			problems.Error(d.at(), diag.HostAskedForTwice{BundleMachines: [2]string{other.of.id, d.of.id}, Host: d.hostToAskFor()})
		} else if host != "" {
			first[host] = d
		}
	}
	return problems
}

// checkMachines looks for what is wrong with the machines that have been mapped.
func checkMachines(in *input, decided decisions, drafted draft) (problems diag.List) {
	for _, d := range decided {
		m := d.machine
		if m == nil {
			continue
		}
		if willBeDestroyed(m) {
			problems.Error(d.at(), diag.MachineWillBeDestroyed{
				BundleMachine: d.of.id, Machine: m.Ref(), Units: model.UnitNames(m.Units), MayMakeMachines: mayMakeMachines(in),
			})
		}
		// A mapping that only the record holds is worth a warning once units go there.
		state := unusableReason(m)
		if (state == obstacle.IsDown || state == obstacle.IsInError) && (d.hasEntry() || drafted.isNeeded(d.of)) {
			problems.Warn(d.at(), diag.UnhealthyMachine{BundleMachine: d.of.id, Machine: m.Ref(), State: state})
		}
		if drafted.isNeeded(d.of) {
			problems = append(problems, checkSpecification(in, d, drafted.forBundleMachine(d.of))...)
		}
	}
	return problems
}

// checkSpecification compares a machine that gets units with what the bundle asks of it.
func checkSpecification(in *input, d decision, dest destination) (problems diag.List) {
	m, id, spec := d.machine, d.of.id, d.of.spec
	cons := spec.Constraints.Value
	if cons.HasArch() && m.Arch() != "" && m.Arch() != *cons.Arch {
		problems.Error(spec.Constraints.At, diag.MachineHasOtherArch{BundleMachine: id, Machine: m.Ref(), Has: m.Arch(), Needs: *cons.Arch})
	}
	if spec.Base.Stated && !spec.Base.Value.IsCompatible(m.Base) {
		// Containers bring their own base, so only a unit on the host is hurt.
		severity := diag.Warning
		if len(dest.direct) > 0 {
			severity = diag.Error
		}
		problems.Add(severity, spec.Base.At, diag.MachineHasOtherBase{
			BundleMachine: id, Machine: m.Ref(), Has: m.Base.DisplayString(), Needs: spec.Base.Value.DisplayString(),
		})
	}
	short := hardwareFor(in, dest).shortfalls(m)
	if len(short) > 0 && provisioned(m) {
		problems.Warn(d.at(), diag.MachineBelowConstraints{BundleMachine: id, Machine: m.Ref(), Shortfalls: short})
	}
	return problems
}

// checkUnreported says which constraints could not be checked on the machines
// that get units.
func checkUnreported(in *input, drafted draft) (problems diag.List) {
	silent := map[obstacle.Kind][]object.MachineRef{}
	for _, dest := range drafted.destinations {
		if dest.machine == nil || (dest.bundleMachine == nil && !dest.auto) {
			continue
		}
		for _, o := range hardwareFor(in, dest).unreported(dest.machine) {
			silent[o.Kind] = append(silent[o.Kind], dest.machine.Ref())
		}
	}
	for _, amount := range slices.Sorted(maps.Keys(silent)) {
		problems.Note(diag.Pos{}, diag.UnreportedHardware{Amount: amount, Machines: silent[amount]}).Unchecked = diag.Hardware
	}
	return problems
}

// checkSpaces warns of a new unit on a live machine, or in a new container on
// one, that lacks a space which the application is bound to.
func checkSpaces(drafted draft) (problems diag.List) {
	for _, u := range drafted.units {
		m := cmp.Or(drafted.at(u.destination).machine, drafted.top(u.destination).machine)
		if m == nil {
			continue
		}
		if missing := missingSpaces(m, u.slot.app.spaces); missing != nil {
			problems.Warn(u.slot.to.At, diag.MachineLacksSpace{Application: u.slot.app.name, Machine: m.Ref(), Spaces: missing})
		}
	}
	return problems
}

// checkPlatforms refuses a unit whose charm cannot run where it lands. offered
// is the result of destinationPlatforms.
func checkPlatforms(drafted draft, offered []model.Platform, platforms map[string]model.Platform) (problems diag.List) {
	for _, u := range drafted.units {
		name, to := u.slot.app.name, u.slot.to
		needs, has := conflict(platforms[name], offered[u.destination-1])
		if needs == "" {
			continue
		}
		reason := diag.PlatformMismatch{Application: name, Has: has, Needs: needs}
		if top := drafted.top(u.destination); top.machine != nil {
			reason.Machine = top.machine.Ref()
		} else if top.bundleMachine != nil {
			reason.BundleMachine = top.bundleMachine.id
		} else {
			reason.To = to.String()
		}
		problems.Error(to.At, reason)
	}
	return problems
}

// conflict returns the bases, or else the architectures, in which two platforms
// are known to differ. Both results are empty if they do not.
func conflict(a, b model.Platform) (ofA, ofB string) {
	switch {
	case !a.Base.Empty() && !b.Base.Empty() && !a.Base.IsCompatible(b.Base):
		return a.Base.DisplayString(), b.Base.DisplayString()
	case a.Arch != "" && b.Arch != "" && a.Arch != b.Arch:
		return a.Arch, b.Arch
	}
	return "", ""
}
