package wording

import (
	"cmp"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

func mapping(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.MapOnKubernetes:
		return messagef("Kubernetes has no machines to map")
	case diag.NoSuchBundleMachine:
		t := messagef("%s: the bundle has no machine %s", r.Entry, r.ID)
		if len(r.Known) == 0 {
			return t.hintf("it has no machines section")
		}
		return t.hintf("it has %s", english.Join(r.Known))
	case diag.NoSuchMachine:
		return messagef("%s: there is no machine %s", r.Entry, r.Name).hintf("%s", listHosts(r.Hosts))
	case diag.AmbiguousMapEntry:
		return messagef("%s: more than one machine matches %q", r.Entry, r.Name).
			hintf("give the ID of one of %s", list(r.Machines))
	case diag.MappedMachineIsDying:
		return messagef("%s: machine %s is being removed", r.Entry, r.Machine).hintf("%s", listHosts(r.Hosts))
	case diag.NoUnitOnMachine:
		t := messagef("%s: the model has no unit %s on a machine", r.Entry, r.Unit)
		if len(r.Units) > 0 {
			return t.hintf("%s has %s", r.Application, english.Join(r.Units))
		}
		return t.suggest(r.Alternatives)
	case diag.TwoMapEntries:
		return messagef("bundle machine %s has two targets: %s and %s", r.BundleMachine, r.Entries[0], r.Entries[1]).hintf("keep one")
	case diag.NoMachineMatches:
		return messagef("%s: no empty machine that fits is left", r.Entry).hintf("no machine matches; %s", listHosts(r.Hosts))
	case diag.NoMatchingMachineFits:
		return messagef("%s: no empty machine that fits is left", r.Entry).hintf("%s", listRejected(r.Matching, "bundle machine"))
	case diag.ExistingMachineIsDying:
		return messagef("bundle machine %s would be machine %s, which is being removed", r.BundleMachine, r.Machine).
			hintf("%s", listHosts(r.Hosts))
	case diag.NoMachineWithID:
		return messagef("the model has no machine %s", r.ID).hintf("say which is meant with --map-machines; %s", listHosts(r.Hosts))
	case diag.AmbiguousInference:
		return messagef("the deployed units fit bundle machines %s in more than one way, and the choice decides where new units go", english.Join(r.BundleMachines)).
			hintf("say which, as in %s", mapFlag(r.Entries...))
	case diag.SharedMachine:
		return messagef("bundle machines %s and %s are both machine %s", r.BundleMachines[0], r.BundleMachines[1], r.Machine)
	case diag.UnintendedSharing:
		return messagef("bundle machines %s (%s) and %s (%s) would both be machine %s", r.BundleMachines[0], r.Rules[0], r.BundleMachines[1], r.Rules[1], r.Machine).
			hintf("map one of them elsewhere, or say that they share it: %s", mapFlag(r.Entries...))
	case diag.HostAskedForTwice:
		return messagef("bundle machines %s and %s would both be the new machine %s", r.BundleMachines[0], r.BundleMachines[1], r.Host).
			hintf("map one of them elsewhere; to share the host, add it first with juju add-machine %s", r.Host)
	}
	return text{}
}

// mapFlag spells out a flag that the operator can add to the same command.
func mapFlag(entries ...string) string {
	return "--map-machines " + strings.Join(entries, ",")
}

func listHosts(hosts []object.MachineRef) string {
	if len(hosts) == 0 {
		return "the model has no machines"
	}
	return "the model has " + list(hosts)
}

// listRejected says what is wrong with each machine. One that has no obstacle
// went to a rival, which is a "unit" or a "bundle machine".
func listRejected(machines []diag.RejectedMachine, rival string) string {
	phrases := make([]string, len(machines))
	for i, m := range machines {
		phrases[i] = m.Machine.String() + " " + cmp.Or(Obstacles(m.Obstacles), "is needed for another "+rival)
	}
	return strings.Join(phrases, "; ")
}
