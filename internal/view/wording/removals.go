package wording

import (
	"cmp"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
)

func removals(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.DroppedNotPruned:
		return messagef("no longer in the bundle, and left in the model: %s", list(r.Objects)).hintf("add --prune to remove what is no longer in the bundle")
	case diag.DroppedNotRemoved:
		return messagef("not removing what is no longer in the bundle: %s", list(r.Objects)).hintf("to remove that too, add it back to the bundle first")
	case diag.SurplusUnitsNotPruned:
		return messagef("%s keeps %s: %s", r.Application, english.Count(len(r.Units), "surplus unit"), english.Join(r.Units)).
			hintf("add --prune to remove surplus units")
	case diag.SurplusScaleNotPruned:
		return messagef("%s has a scale of %d, and the bundle says %d", r.Application, r.Live, r.Wanted).hintf("--prune scales it down")
	case diag.PruneWithoutName:
		return messagef("this deployment has no name, so only surplus units can be pruned").hintf("give the bundle a name, or use --name")
	case diag.RetiringFromDownMachine:
		down := messagef("cannot remove the units of machine %s, which is down", r.Machine)
		if r.ContainersAnswer {
			return down.hintf("its containers' agents are still running, so restart its own agent; or power it off, and add --abandon %s", cmp.Or(r.Machine.Name, r.Machine.ID))
		}
		return down.hintf("start it; or, if it is permanently lost, --abandon %s removes them by force, with no hook or action", cmp.Or(r.Machine.Name, r.Machine.ID))
	case diag.PlacedOnAbandonedMachine:
		placed := messagef("the bundle still places units on machine %s", r.Machine)
		if r.BundleMachine == "" {
			return placed.hintf(`change their "to"`)
		}
		return placed.hintf("choose its replacement with --map-machines %s=HOST, or take it out of the bundle", r.BundleMachine)
	case diag.AbandonedMachineUnknown:
		return messagef("the model has no machine %q; it may have been removed already", r.Name)
	case diag.AbandonedMachineIsUp:
		return messagef("machine %s still has an agent that is running, so it is not abandoned", r.Machine)
	case diag.ForeignReleaseNeedsConsent:
		return messagef("Juju destroys a machine when its last unit is removed, and Bundler has no record of creating %s", listMachines(r.Machines)).
			hintf("--release-machines allows that: the cloud then takes the machine back, and may erase it")
	case diag.MAASReleaseNeedsConsent:
		return messagef("this would empty %s, and give the hardware back to MAAS", listMachines(r.Machines)).
			hintf("--release-machines allows that: MAAS may then erase the disks")
	case diag.ManualReleaseNeedsConsent:
		return messagef("this would empty %s, and take the hardware out of the model", listMachines(r.Machines)).
			hintf("--release-machines allows that: a host keeps its disks, and must be added again to be used")
	case diag.StorageLossNeedsConsent:
		return messagef("storage %s cannot be detached, and would be destroyed with its unit", english.Join(r.Storage)).
			hintf("--destroy-storage allows that, and destroys detachable storage too")
	case diag.StorageFateUnknown:
		return messagef("this controller does not report whether storage %s is kept when its unit is removed, so Bundler assumes that it is destroyed", english.Join(r.Storage)).
			hintf("--destroy-storage destroys it, and detachable storage too; to let Juju decide, use juju remove-unit")
	}
	return text{}
}
