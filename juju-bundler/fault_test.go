package main

import (
	"bytes"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/testbed"
)

var (
	allFaults = flag.Bool("faults.all", false, "strike every call of a deploy in turn, and not just a sample")
	faultSeed = flag.Uint64("faults.seed", 1, "choose another sample of calls to strike")
)

const (
	faultBundle = "../testdata/faults/bundle.yaml"
	// The bundle's machines are made by the first of these calls, and most of its
	// containers by the second.
	addHosts      = "MachineManager.AddMachines:1"
	addContainers = "MachineManager.AddMachines:2"
)

func TestFaultLostReply(t *testing.T) {
	sweep(t, sampled(t, 2, addHosts, "HTTP.PUT charms:1"), func(r *rig, call string) {
		r.must("sandbox", "link", "--lose-reply", call)
		calls, _ := r.traffic(func() { r.check(r.bundler("deploy")) })
		if !slices.Contains(numbered(calls), call) {
			r.t.Skip(notMade)
		}
		if logins := count(calls, "Admin.Login"); logins <= count(cleanDeploy(r.t).calls, "Admin.Login") && !retriedAlone(call) {
			r.t.Errorf("%d logins show no sign of a lost connection", logins)
		}
		r.wantClean()
	})
}

// retriedAlone reports whether losing a call's connection can go without an
// extra login: an upload has a connection to itself.
func retriedAlone(call string) bool { return strings.HasPrefix(call, "HTTP.") }

func TestFaultKilled(t *testing.T) {
	sweep(t, sampled(t, 2, addHosts, addContainers), func(r *rig, call string) {
		r.killAt(call, func() {})
		r.check(r.bundler("deploy"))
		r.wantClean()
	})
}

// TestFaultLookAlikes has another writer add a machine and a container just like
// the bundle's, while a run that is about to be killed awaits a reply.
func TestFaultLookAlikes(t *testing.T) {
	// Only these calls change what the record says of machines, or what there is.
	calls := slices.DeleteFunc(sampled(t, 0, "Annotations.Set:1", addHosts, addContainers), func(call string) bool {
		return !strings.HasPrefix(call, "Annotations.Set") && !strings.HasPrefix(call, "MachineManager.")
	})
	sweep(t, calls, func(r *rig, call string) {
		var theirs []string
		r.killAt(call, func() { theirs = r.addLookAlikes() })
		var err error
		_, writes := r.traffic(func() { err = r.bundler("deploy") })
		if err != nil {
			if !strings.Contains(err.Error(), "alike have appeared") || slices.ContainsFunc(writes, func(w string) bool { return w != "Charms.AddCharm" }) {
				r.t.Fatalf("want a refusal that blames look-alikes, got writes %v and: %v", writes, err)
			}
			r.t.Log("refused, as it cannot tell the machines apart")
			r.followHints(err, theirs)
		}
		r.wantCleanBeside(len(theirs))
	})
}

func TestFaultTwoRunsAtOnce(t *testing.T) {
	t.Parallel()
	r := newRig(t, faultBundle).stocked()
	// The first is stopped where a second that saw the model would double the most.
	r.must("sandbox", "link", "--hold", "Charms.AddCharm:1")
	first := r.start()
	r.must("sandbox", "link", "--await")
	second := r.start()
	r.awaitCall("Admin.Login:3", second)
	r.must("sandbox", "link", "--release")
	r.check(first.wait())
	r.check(second.wait())
	r.wantClean()
}

// reference is how a deploy goes when nothing disturbs it.
type reference struct {
	calls []string
	facts testbed.Facts
}

var clean struct {
	sync.Mutex
	*reference
}

func cleanDeploy(t *testing.T) *reference {
	t.Helper()
	clean.Lock()
	defer clean.Unlock()
	if clean.reference == nil {
		r := newRig(t, faultBundle).stocked()
		calls, _ := r.traffic(func() { r.check(r.bundler("deploy")) })
		facts := r.facts()
		// Equal to the reference is worth something only if the reference is right.
		if hosts, containers := countMachines(facts); hosts != 6 || containers != 5 || len(facts.Under("machines.(empty")) > 0 {
			t.Fatalf("a clean deploy made %d machines and %d containers, want 6 and 5, all in use:\n%s", hosts, containers, facts.Diff(nil))
		}
		clean.reference = &reference{calls, facts}
	}
	return clean.reference
}

func countMachines(facts testbed.Facts) (hosts, containers int) {
	for path := range facts.Under("machines.") {
		switch {
		case !strings.HasSuffix(path, ".base"):
		case strings.Contains(path, "/"):
			containers++
		default:
			hosts++
		}
	}
	return hosts, containers
}

// numbered names each call as the link does, such as "Application.Deploy:2".
// Unlike a place in the whole list, that does not depend on how calls interleave.
func numbered(calls []string) []string {
	names := make([]string, len(calls))
	for i, call := range calls {
		names[i] = fmt.Sprintf("%s:%d", call, count(calls[:i+1], call))
	}
	return names
}

func count(calls []string, call string) int {
	return len(slices.DeleteFunc(slices.Clone(calls), func(c string) bool { return c != call }))
}

// sampled returns the calls that matter most and n others, or with -faults.all every one.
func sampled(t *testing.T, n int, always ...string) []string {
	t.Helper()
	t.Parallel()
	calls := numbered(cleanDeploy(t).calls)
	if *allFaults {
		return calls
	}
	others := slices.DeleteFunc(slices.Sorted(slices.Values(calls)), func(call string) bool { return slices.Contains(always, call) })
	random := rand.New(rand.NewPCG(*faultSeed, uint64(len(t.Name()))))
	random.Shuffle(len(others), func(i, j int) { others[i], others[j] = others[j], others[i] })
	return append(always, others[:n]...)
}

func sweep(t *testing.T, calls []string, strike func(r *rig, call string)) {
	var missed atomic.Int64
	t.Cleanup(func() {
		if t.Logf("missed %d of %d calls", missed.Load(), len(calls)); int(missed.Load()) > len(calls)/2 {
			t.Error("too few calls were struck")
		}
	})
	for _, call := range calls {
		t.Run(call, func(t *testing.T) {
			t.Parallel()
			defer func() {
				if t.Skipped() {
					missed.Add(1)
				}
			}()
			strike(newRig(t, faultBundle).stocked(), call)
		})
	}
}

// notMade is no failure, since the reference may have had to repeat a call after
// a write conflict.
const notMade = "this run did not make that call"

// wantClean fails the test unless the job is finished, and nothing is doubled.
func (r *rig) wantClean() {
	r.t.Helper()
	r.wantFacts("the model is not as after a clean deploy", cleanDeploy(r.t).facts)
	r.wantAtRest()
}

// wantCleanBeside allows for some empty machines of another writer's.
func (r *rig) wantCleanBeside(theirs int) {
	r.t.Helper()
	all := r.facts()
	used := maps.Clone(all)
	maps.DeleteFunc(used, func(path, _ string) bool { return strings.Contains(path, "(empty ") })
	if diff := used.Diff(cleanDeploy(r.t).facts); diff != "" {
		r.t.Fatalf("what is in use is not as after a clean deploy:\n%s", diff)
	}
	hosts, containers := countMachines(all)
	usedHosts, usedContainers := countMachines(used)
	if empty := hosts + containers - usedHosts - usedContainers; empty > theirs {
		r.t.Fatalf("%d machines are empty, and the other writer made only %d:\n%s", empty, theirs, all.Diff(used))
	}
	r.wantAtRest()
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

// background is a deploy that is under way. It bypasses juju, so that a signal
// reaches the plugin itself.
type background struct {
	*exec.Cmd
	// ended is closed once err is set.
	ended chan struct{}
	err   error
}

func (r *rig) start() *background {
	r.t.Helper()
	var output bytes.Buffer
	b := &background{Cmd: r.Command("juju-bundler", "deploy", r.bundle), ended: make(chan struct{})}
	b.Stdout, b.Stderr = &output, &output
	r.check(b.Start())
	go func() {
		defer close(b.ended)
		if err := b.Wait(); err != nil {
			b.err = fmt.Errorf("deploy: %w\n%s", err, &output)
		}
	}()
	r.t.Cleanup(b.kill)
	return b
}

func (b *background) wait() error {
	<-b.ended
	return b.err
}

func (b *background) kill() {
	// It can only fail because the process has ended.
	_ = b.Process.Kill()
	<-b.ended
}

// awaitCall returns once a call has been made, or fails if the run ends first.
func (r *rig) awaitCall(call string, run *background) {
	r.t.Helper()
	for !slices.Contains(numbered(strings.Split(r.must("sandbox", "calls"), "\n")), call) {
		select {
		case <-run.ended:
			r.t.Fatalf("the run ended before %s: %v", call, run.err)
		default:
		}
	}
}

// killAt starts a deploy, and kills it after the controller has handled a call
// and before the reply arrives. Just before that, it calls meanwhile.
func (r *rig) killAt(call string, meanwhile func()) {
	r.t.Helper()
	// The delay leaves other calls on their way at the moment of death.
	r.must("sandbox", "link", "--delay", "20ms", "--hold", call)
	run, held := r.start(), make(chan error, 1)
	go func() {
		_, err := r.Run("sandbox", "link", "--await")
		held <- err
	}()
	select {
	case err := <-held:
		r.check(err)
	case <-run.ended:
		r.must("sandbox", "link", "--reset")
		<-held
		r.check(run.err)
		r.t.Skip(notMade)
	}
	meanwhile()
	if run.kill(); run.err == nil {
		r.t.Fatal("the run finished without its reply")
	}
	r.must("sandbox", "link", "--reset")
}
