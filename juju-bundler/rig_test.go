package main

import (
	"maps"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/testbed"
)

const shopBundle = "../testdata/shop/bundle.yaml"

// rig is a model of a test's own, ready for one bundle. Whatever goes wrong in
// its methods ends the test.
type rig struct {
	*testbed.Session
	t      *testing.T
	bundle string
	// known lists the machines that were there before the bundle.
	known []string
	// ignored match the paths that are left out of its facts.
	ignored []*regexp.Regexp
}

// newRig takes the flags of "sandbox add-model", for any other than the usual model.
func newRig(t *testing.T, bundle string, modelFlags ...string) *rig {
	t.Helper()
	needSandbox(t)
	r := openRig(t, sandbox.Open, bundle)
	if len(modelFlags) > 0 {
		r.switchToNewModel("other", modelFlags...)
	}
	return r
}

func (r *rig) switchToNewModel(name string, flags ...string) {
	r.t.Helper()
	r.Model = r.must("sandbox", append([]string{"add-model", name, "--unique"}, flags...)...)
	r.must("juju", "switch", r.Model)
}

func openRig(t *testing.T, open func(dir string) (*testbed.Session, error), bundle string) *rig {
	t.Helper()
	session, err := open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{Session: session, t: t}
	t.Cleanup(func() { r.check(session.Close()) })
	r.bundle, err = filepath.Abs(bundle)
	r.check(err)
	return r
}

// published also publishes the bundle's charms, and adds its spaces and pools.
func (r *rig) published() *rig {
	r.t.Helper()
	r.must("sandbox", "publish", r.bundle)
	r.must("sandbox", "prepare", r.bundle)
	return r
}

// store returns the directory of the session's client store.
func (r *rig) store() string { return filepath.Join(r.Dir, ".juju") }

func (r *rig) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) must(name string, args ...string) string {
	r.t.Helper()
	out, err := r.Run(name, args...)
	r.check(err)
	return strings.TrimSpace(out)
}

// bundler runs one of the plugin's commands on the bundle, through the stand-in for juju.
func (r *rig) bundler(command string, flags ...string) error {
	_, err := r.Run("juju", append([]string{"bundler", command, r.bundle}, flags...)...)
	return err
}

// traffic returns the calls that f makes, and the writes among them.
func (r *rig) traffic(f func()) (all, writes []string) {
	r.t.Helper()
	r.must("sandbox", "calls", "--reset")
	f()
	all, writes, err := r.Calls()
	r.check(err)
	return all, writes
}

func (r *rig) facts() testbed.Facts {
	r.t.Helper()
	facts, err := r.Facts(r.known...)
	r.check(err)
	for _, ignored := range r.ignored {
		maps.DeleteFunc(facts, func(path, _ string) bool { return ignored.MatchString(path) })
	}
	return facts
}

// wantFacts fails the test unless the model holds just what is wanted.
func (r *rig) wantFacts(what string, want testbed.Facts) {
	r.t.Helper()
	if diff := r.facts().Diff(want); diff != "" {
		r.t.Fatalf("%s:\n%s", what, diff)
	}
}

// wantNoChanges fails the test unless another deploy writes nothing, and diff agrees.
func (r *rig) wantNoChanges(flags ...string) {
	r.t.Helper()
	_, writes := r.traffic(func() {
		r.check(r.bundler("deploy", flags...))
		r.check(r.bundler("diff", flags...))
	})
	if len(writes) > 0 {
		r.t.Fatalf("another run wrote: %v", writes)
	}
}

// start runs one of the plugin's commands on the bundle, in the background. It
// bypasses juju, so that a signal reaches the plugin itself.
func (r *rig) start(command string, flags ...string) *process {
	r.t.Helper()
	return r.background(r.Command("juju-bundler", append([]string{command, r.bundle}, flags...)...))
}

func (r *rig) background(command *exec.Cmd) *process {
	r.t.Helper()
	run, err := startProcess(command, r.Dir)
	r.check(err)
	r.t.Cleanup(run.kill)
	return run
}

// await returns once a run has printed a match.
func (r *rig) await(run *process, pattern string) {
	r.t.Helper()
	r.check(run.await(regexp.MustCompile(pattern)))
}
