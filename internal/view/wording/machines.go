package wording

import (
	"fmt"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
)

func machines(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.MachineWillBeDestroyed:
		return messagef("bundle machine %s is machine %s, which Juju will destroy after removing %s", r.BundleMachine, r.Machine, english.Join(r.Units)).
			hintf("map it to another machine, or %s", getAnotherMachine(r.BundleMachine, r.MayMakeMachines))
	case diag.UnhealthyMachine:
		return messagef("bundle machine %s is machine %s, which %s", r.BundleMachine, r.Machine, obstaclePhrases[r.State]).
			hintf("units there cannot run until it recovers")
	case diag.MachineHasOtherArch:
		return messagef("bundle machine %s must be %s, but machine %s is %s", r.BundleMachine, r.Needs, r.Machine, r.Has)
	case diag.MachineHasOtherBase:
		return messagef("bundle machine %s asks for %s, but machine %s runs %s", r.BundleMachine, r.Needs, r.Machine, r.Has)
	case diag.MachineBelowConstraints:
		return messagef("machine %s does not meet the constraints of bundle machine %s: it %s", r.Machine, r.BundleMachine, Obstacles(r.Shortfalls))
	case diag.UnreportedHardware:
		return messagef("the constraint on %s was not checked: the cloud does not report it for %s", amounts[r.Amount], listMachines(r.Machines))
	case diag.MappedAwayFromUnits:
		return mappedAwayFromUnits(r)
	case diag.NewMachineRuledOut:
		return newMachineRuledOut(r)
	}
	return text{}
}

func mappedAwayFromUnits(r diag.MappedAwayFromUnits) text {
	var places []string
	for _, on := range r.Hosts {
		places = append(places, fmt.Sprintf("%s on machine %s", english.Join(on.Units), on.Host))
	}
	t := messagef("bundle machine %s is not mapped to where its units are: %s", r.BundleMachine, strings.Join(places, "; ")).
		hintf("add --relocate to replace them with units in the right place")
	if r.Provisional {
		t.hint += "; until then, the mapping is not remembered"
	}
	return t
}

func newMachineRuledOut(r diag.NewMachineRuledOut) text {
	why := "this cloud cannot create machines"
	if r.ByFlag {
		why = "--no-new-machines forbids it"
	}
	var t text
	switch {
	case r.BundleMachine != "":
		t = messagef("bundle machine %s needs a new machine, and %s", r.BundleMachine, why)
	case r.Unplaced:
		t = messagef("%s has a unit with no placement, which may need a new machine, and %s", r.Application, why)
	default:
		t = messagef("%s asks for a new machine, and %s", r.Application, why)
	}
	if len(r.Vacant) > 0 {
		return t.hintf("Juju cannot use any empty machine for it: %s; %s", listRejected(r.Vacant, "unit"), doWithoutNewMachine(r))
	}
	return t.hintf("%s", doWithoutNewMachine(r))
}

func doWithoutNewMachine(r diag.NewMachineRuledOut) string {
	const (
		useAuto    = `, or add --map-machines auto to choose an empty machine`
		autoFailed = `"auto" has no empty machine left that fits`
	)
	switch {
	case r.BundleMachine != "" && r.AutoTried:
		return autoFailed + "; --explain says why"
	case r.BundleMachine != "":
		return "map it with " + mapFlag(r.BundleMachine+"=MACHINE") + useAuto
	case !r.Unplaced:
		return "place it on a machine of the bundle"
	case r.AutoTried:
		return autoFailed
	}
	return `place it with "to"` + useAuto
}
