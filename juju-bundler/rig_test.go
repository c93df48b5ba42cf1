package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/testbed"
)

// rig is a model of a test's own, ready for one bundle. Whatever goes wrong in
// its methods ends the test.
type rig struct {
	*testbed.Session
	t      *testing.T
	bundle string
	// known lists the machines that were there before the bundle.
	known []string
}

// newRig takes the flags of "sandbox add-model", for any other than the usual model.
func newRig(t *testing.T, bundle string, modelFlags ...string) *rig {
	t.Helper()
	session, err := sandbox(t).Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{Session: session, t: t}
	t.Cleanup(func() { r.check(session.Close()) })
	r.bundle, err = filepath.Abs(bundle)
	r.check(err)
	if len(modelFlags) > 0 {
		r.Model = r.must("sandbox", append([]string{"add-model", "other", "--unique"}, modelFlags...)...)
		r.must("juju", "switch", r.Model)
	}
	return r
}

// stocked also publishes the bundle's charms, and adds its spaces and pools.
func (r *rig) stocked() *rig {
	r.t.Helper()
	r.must("sandbox", "publish", r.bundle)
	r.must("sandbox", "prepare", r.bundle)
	return r
}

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

// bundler runs one of the plugin's commands on the bundle, through stock juju.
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
	return facts
}

// wantFacts fails the test unless the model holds just what is wanted.
func (r *rig) wantFacts(what string, want testbed.Facts) {
	r.t.Helper()
	if diff := r.facts().Diff(want); diff != "" {
		r.t.Fatalf("%s:\n%s", what, diff)
	}
}

// wantAtRest fails the test unless another deploy writes nothing, and diff agrees.
func (r *rig) wantAtRest(flags ...string) {
	r.t.Helper()
	_, writes := r.traffic(func() {
		r.check(r.bundler("deploy", flags...))
		r.check(r.bundler("diff", flags...))
	})
	if len(writes) > 0 {
		r.t.Fatalf("another run wrote: %v", writes)
	}
}
