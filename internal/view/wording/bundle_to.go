package wording

import (
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
)

func bundleTo(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.MachinesInKubernetesBundle:
		return messagef("a Kubernetes bundle cannot have machines").hintf("remove the section")
	case diag.ToInKubernetesBundle:
		return messagef("%q is ignored: Juju places no units on Kubernetes", r.Key).hintf("choose nodes with the tags constraint")
	case diag.PlacementKeyInMachineBundle:
		return messagef(`"placement" is only for Kubernetes bundles`).hintf(`did you mean "to"?`)
	case diag.UnitsCountedFromTo:
		return messagef(`an application with "to" and no num_units gets one unit for each entry`)
	case diag.ToLongerThanUnits:
		return messagef(`application %q has %s, but "to" places %d`, r.Application, english.Count(r.Units, "unit"), r.Entries).
			hintf("shorten the list, or raise the number at %s", r.UnitsAt)
	case diag.EmptyToEntry:
		return messagef("the placement is empty").hintf(`write "new" for a new machine`)
	case diag.LXCReadAsLXD:
		return messagef(`"lxc:" is read as "lxd:"`)
	case diag.ToNamesSaas:
		return messagef("placement %q names a saas, whose units are in another model", r.Placement)
	case diag.ToNamesUndeclaredMachine:
		return messagef("placement %q names a machine that the bundle does not declare", r.Placement).hintf(`add it under "machines"`)
	case diag.ToCycle:
		if len(r.Applications.First) == 1 {
			return messagef("application %q is placed beside itself", r.Applications.First[0]).hintf("name the same machine twice instead")
		}
		return messagef("these applications are placed beside one another in a cycle: %s", shortList(r.Applications)).
			hintf("place one of them on a machine")
	case diag.OverlayDropsUsedMachines:
		return messagef("this overlay's machines replace the bundle's, and leave out some that are in use: %s", shortList(r.Machines)).
			hintf("list every machine in the overlay")
	case diag.UnusedBundleMachine:
		return messagef("no placement uses machine %s", r.Machine).hintf(`remove it, or name it in an application's "to"`)
	}
	return text{}
}
