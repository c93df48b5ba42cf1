package main

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// TestFaultLookAlikes has another writer add a machine and a container just like
// the bundle's, while a run that is about to be killed awaits a reply.
func TestFaultLookAlikes(t *testing.T) {
	t.Parallel()
	// Only these calls change what the record says of machines, or what there is.
	calls := filter(numbered(firstDeploy.reference(t).calls), func(call string) bool {
		return strings.HasPrefix(call, "Annotations.Set") || strings.HasPrefix(call, "MachineManager.")
	})
	if !*allFaults {
		writeIntent := calls[slices.Index(calls, addHosts)-1]
		calls = []string{writeIntent, addHosts}
	}
	sweep(t, calls, firstDeploy.prepare, func(r *rig, call string) {
		r.must("sandbox", "link", "--delay", "20ms", "--hold", call)
		run := r.startUntilStruck("deploy")
		theirs := r.addLookAlikes()
		r.crash(run)
		r.must("sandbox", "link", "--reset")

		var err error
		_, writes := r.traffic(func() { err = r.bundler("deploy") })
		if err != nil {
			if !strings.Contains(err.Error(), "matching ones have appeared") || count(writes, "Charms.AddCharm") < len(writes) {
				r.t.Fatalf("want a refusal that blames look-alikes, got writes %v and: %v", writes, err)
			}
			r.t.Log("refused, as it cannot tell the machines apart")
			r.followHints(err, theirs)
		}
		r.wantCleanBeside(len(theirs))
	})
}

// wantCleanBeside wants the model of an undisturbed deploy, but for some empty
// machines of another writer's.
func (r *rig) wantCleanBeside(theirs int) {
	r.t.Helper()
	all := r.facts()
	used := maps.Clone(all)
	maps.DeleteFunc(used, func(path, _ string) bool { return strings.Contains(path, "(empty ") })
	if diff := used.Diff(firstDeploy.reference(r.t).facts); diff != "" {
		r.t.Fatalf("what is in use is not as after a clean deploy:\n%s", diff)
	}
	hosts, containers := countMachines(all)
	usedHosts, usedContainers := countMachines(used)
	if empty := hosts + containers - usedHosts - usedContainers; empty > theirs {
		r.t.Fatalf("%d machines are empty, and the other writer made only %d:\n%s", empty, theirs, all.Diff(used))
	}
	r.wantNoChanges()
}

var createdID = regexp.MustCompile(`created (?:machine|container) (\S+)`)

// addLookAlikes adds a machine like the bundle's machine 1, and if the bundle's
// machine 0 has been made a container like those on it.
func (r *rig) addLookAlikes() []string {
	r.t.Helper()
	add := func(args ...string) string {
		out, err := r.Command("juju", append([]string{"add-machine", "--base", "ubuntu@24.04"}, args...)...).CombinedOutput()
		id := createdID.FindSubmatch(out)
		if err != nil || id == nil {
			r.t.Fatalf("cannot add a look-alike: %v\n%s", err, out)
		}
		return string(id[1])
	}
	ids := []string{add()}
	if ids[0] != "0" {
		ids = append(ids, add("lxd:0"))
	}
	return ids
}

var pastedFlag = regexp.MustCompile(`--map-machines (\S+)`)

// followHints does what a refusal says, and then finishes the job.
func (r *rig) followHints(refusal error, theirs []string) {
	r.t.Helper()
	if strings.Contains(refusal.Error(), "juju remove-machine") {
		r.must("juju", "remove-machine", "--no-prompt", theirs[len(theirs)-1])
		r.must("sandbox", "settle")
	}
	var flags []string
	for _, match := range pastedFlag.FindAllStringSubmatch(refusal.Error(), -1) {
		flags = append(flags, "--map-machines", match[1])
	}
	r.check(r.bundler("deploy", flags...))
}
