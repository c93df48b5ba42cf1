package wording

import (
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
)

func removals(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.DroppedNotPruned:
		return messagef("no longer in the bundle, and left in the model: %s", list(r.Objects)).hintf("--prune removes what was dropped")
	case diag.DroppedNotRemoved:
		return messagef("leaving what is no longer in the bundle: %s", list(r.Objects)).hintf("to remove that too, state it in the bundle again")
	case diag.SurplusUnitsNotPruned:
		return messagef("%s has %s more than the bundle says: %s", r.Application, english.Count(len(r.Units), "unit"), english.Join(r.Units)).
			hintf("--prune removes the surplus")
	case diag.SurplusScaleNotPruned:
		return messagef("%s has a scale of %d, and the bundle says %d", r.Application, r.Live, r.Wanted).hintf("--prune scales it down")
	case diag.PruneWithoutName:
		return messagef("this deployment has no name, so only surplus units can be pruned").hintf("give the bundle a name, or use --name")
	case diag.RetiringFromDownMachine:
		down := messagef("cannot retire the units of machine %s, which is down", r.Machine)
		if r.ContainersAnswer {
			return down.hintf("its containers still answer, so restart its agent; or power it off, and add --abandon %s", r.Machine.ID)
		}
		return down.hintf("start it; or, if it has gone for good, --abandon %s removes them by force, with no hook or action", r.Machine.ID)
	case diag.PlacedOnAbandonedMachine:
		placed := messagef("the bundle still places units on machine %s", r.Machine)
		if r.BundleMachine == "" {
			return placed.hintf(`change their "to"`)
		}
		return placed.hintf("name its successor with --map-machines %s=HOST, or take it out of the bundle", r.BundleMachine)
	case diag.AbandonedMachineUnknown:
		return messagef("the model has no machine %q; it may have gone already", r.Name)
	case diag.AbandonedMachineIsUp:
		return messagef("machine %s still has an agent that answers, so it is not abandoned", r.Machine)
	case diag.ForeignReleaseNeedsConsent:
		return messagef("Juju destroys a machine when its last unit goes, and Bundler did not create machine %s", list(r.Machines)).
			hintf("--release-machines allows that: the cloud then takes the machine back, and may erase it")
	case diag.MAASReleaseNeedsConsent:
		return messagef("this would empty machine %s, and give the hardware back to MAAS", list(r.Machines)).
			hintf("--release-machines allows that: MAAS may then erase the disks")
	case diag.ManualReleaseNeedsConsent:
		return messagef("this would empty machine %s, and take the hardware out of the model", list(r.Machines)).
			hintf("--release-machines allows that: a host keeps its disks, and must be added again to be used")
	case diag.StorageLossNeedsConsent:
		return messagef("storage %s cannot be detached, and would be destroyed with its unit", english.Join(r.Storage)).
			hintf("--destroy-storage allows that, and destroys detachable storage too")
	case diag.StorageFateUnknown:
		return messagef("this controller does not tell whether storage %s would outlive its unit, so it counts as lost", english.Join(r.Storage)).
			hintf("--destroy-storage destroys it, and detachable storage too; to leave its fate to Juju, remove the unit with juju")
	}
	return text{}
}
