package placement

import (
	"cmp"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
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
		bothNamed := d.rule == layout.Mapped && other.rule == layout.Mapped
		if bothNamed || (isOnRecord(in, d) && isOnRecord(in, other)) {
			problems.Warnf(d.at(), "bundle machines %s and %s are both machine %s", other.of.id, d.of.id, m)
			continue
		}
		problems.Errorf(d.at(), "bundle machines %s (%s) and %s (%s) would both be machine %s", other.of.id, other.reason(), d.of.id, d.reason(), m).
			Hintf("map one of them elsewhere, or say that they share it: %s", pasteFlag(entryFor(in, other, m), entryFor(in, d, m)))
	}
	return problems
}

// checkHostsToAskFor refuses to ask the cloud for one host twice.
func checkHostsToAskFor(decided decisions) (problems diag.List) {
	first := map[string]decision{}
	for _, d := range decided {
		host := strings.ToLower(d.hostToAskFor())
		if other, repeated := first[host]; repeated {
			problems.Errorf(d.at(), "bundle machines %s and %s would both be the new machine %s", other.of.id, d.of.id, d.hostToAskFor()).
				Hintf("map one of them elsewhere; to share the host, add it first with juju add-machine %s", d.hostToAskFor())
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
			problems.Errorf(d.at(), "bundle machine %s is machine %s, which Juju will destroy once %s has gone", d.of.id, m, english.Join(model.UnitNames(m.Units))).
				Hintf("map it to another machine, or %s", getAnother(in, d))
		}
		// A mapping that only the record holds is worth a warning once units go there.
		state := unusableReason(m)
		if (state == layout.IsDown || state == layout.IsInError) && (d.hasEntry() || drafted.isNeeded(d.of)) {
			problems.Warnf(d.at(), "bundle machine %s is machine %s, which %s", d.of.id, m, layout.Obstacle{Kind: state}).
				Hintf("units there cannot run until it recovers")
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
		problems.Errorf(spec.Constraints.At, "bundle machine %s must be %s, but machine %s is %s", id, *cons.Arch, m, m.Arch())
	}
	if spec.Base.Stated && !spec.Base.Value.IsCompatible(m.Base) {
		// Containers bring their own base, so only a unit on the host is hurt.
		severity := diag.Warning
		if len(dest.direct) > 0 {
			severity = diag.Error
		}
		problems.Addf(severity, spec.Base.At, "bundle machine %s asks for %s, but machine %s runs %s", id, spec.Base.Value.DisplayString(), m, m.Base.DisplayString())
	}
	short := hardwareFor(in, dest).shortfalls(m)
	if len(short) > 0 && provisioned(m) {
		problems.Warnf(d.at(), "machine %s is below what bundle machine %s asks for: it %s", m, id, short)
	}
	return problems
}

// checkUnreported says which constraints could not be checked on the machines
// that get units.
func checkUnreported(in *input, drafted draft) (problems diag.List) {
	silent := map[string][]*model.Machine{}
	for _, dest := range drafted.destinations {
		if dest.machine == nil || (dest.bundleMachine == nil && !dest.auto) {
			continue
		}
		for _, obstacle := range hardwareFor(in, dest).unreported(dest.machine) {
			amount := string(obstacle.Kind)
			silent[amount] = append(silent[amount], dest.machine)
		}
	}
	for amount, machines := range natural.All(silent) {
		problems.Notef(diag.Pos{}, "the constraint on %s was not checked: the cloud does not report it for machine %s", amount, listMachines(machines))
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
			problems.Warnf(u.slot.to.At, "%s is bound to space %s, in which machine %s has no address", u.slot.app.name, english.Join(missing), m).
				Hintf("choose another machine, or connect this one to the space first")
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
		where := "the machine at " + to.String()
		if top := drafted.top(u.destination); top.machine != nil {
			where = "machine " + top.machine.String()
		} else if top.bundleMachine != nil {
			where = "bundle machine " + top.bundleMachine.id
		}
		problems.Errorf(to.At, "cannot place %s on %s: the application is %s and the machine is %s", name, where, needs, has).
			Hintf("all units of an application share one base and one architecture")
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
