package wording

import (
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
)

func mappingRecord(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.RecordedMachineReused:
		return messagef("bundle machine %s was machine %s, which now holds only units of %s", r.BundleMachine, r.Machine, english.Join(r.Applications)).
			hintf("to share it, use %s; for a machine of its own, name another%s", mapFlag(r.Entry), orNewMachine(r.BundleMachine, r.MayMakeMachines))
	case diag.RecordDisagrees:
		return messagef("the record has bundle machine %s as machine %s for %s, but as machine %s for %s", r.BundleMachine,
			r.First.Machine, english.Join(r.First.Applications), r.Other.Machine, english.Join(r.Other.Applications)).
			hintf("choose one, as in %s", mapFlag(r.Entry))
	case diag.RecordedMachineGone:
		return messagef("bundle machine %s was machine %s, which is no longer in the model, and nor are its applications", r.BundleMachine, r.Machine)
	case diag.RecordedMachineLost:
		t := messagef("bundle machine %s was machine %s, which is no longer in the model; it had units of %s", r.BundleMachine, r.Recorded.Machine, english.Join(r.Recorded.Applications))
		if r.Entry == "" {
			return t.hintf("no empty machine fits; name one yourself, or %s", getAnotherMachine(r.BundleMachine, r.MayMakeMachines))
		}
		return t.hintf("you can use %s%s; for the best fit, add %s", list(r.Candidates), orNewMachine(r.BundleMachine, r.MayMakeMachines), mapFlag(r.Entry))
	case diag.UnitsLeftRecordedMachine:
		return messagef("the record has bundle machine %s as machine %s, but its units are on machine %s", r.BundleMachine, r.Recorded, r.Actual).
			hintf("to use the units' machine, add %s; to keep the recorded one, use %s, or --relocate to replace the units", mapFlag(r.FollowUnits...), r.KeepRecord)
	case diag.UnusedLeftovers:
		return messagef("this run does not need %s, which an interrupted run may have created", listMachines(r.Machines))
	case diag.LeftoversLookAlike:
		return messagef("an interrupted run asked for %s with different tags, spaces or zones, and this controller does not report which request created %s",
			english.Count(r.Asked, "machine"), list(r.Empty)).
			hintf("run again once they have started, or name them in --map-machines, or remove them with juju remove-machine")
	case diag.TooManyAppeared:
		t := messagef("an interrupted run asked for %s, but %d matching ones have appeared; the empty ones are %s",
			english.Count(r.Asked, "machine"), r.Appeared, list(r.Empty))
		if len(r.Entries) == 0 {
			return t.hintf("run again once the others are in use, or remove the unwanted ones with juju remove-machine")
		}
		return t.hintf("say which are the bundle's, as in %s", mapFlag(r.Entries...))
	}
	return text{}
}

// getAnotherMachine says how to get a machine that the model does not have yet.
func getAnotherMachine(bundleMachine string, mayMakeMachines bool) string {
	if mayMakeMachines {
		return "ask for a new one: " + mapFlag(bundleMachine+"=new")
	}
	return "add one with juju add-machine"
}

// orNewMachine offers a "new" entry as one more choice, where that could work.
func orNewMachine(bundleMachine string, mayMakeMachines bool) string {
	if mayMakeMachines {
		return ", or " + bundleMachine + "=new"
	}
	return ""
}
