package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestRunsOnFiveHostsMakeOneDeployment(t *testing.T) {
	runOnFiveHosts(t, firstDeploy)
}

func TestRunsOnFiveHostsLoseNoAnnotationWhereWritesReplaceThem(t *testing.T) {
	runOnFiveHosts(t, replacingDeploy)
}

func runOnFiveHosts(t *testing.T, j *job) {
	j.skipUnlessPossible(t)
	t.Parallel()
	r := j.prepare(t)
	var commands []*exec.Cmd
	for range 5 {
		commands = append(commands, r.onAnotherHost(filepath.Dir(r.bundle), "deploy", "./"+filepath.Base(r.bundle)))
	}
	// With a slow link, each has read the empty model before any has written.
	r.must("sandbox", "link", "--delay", "50ms")
	var runs []*process
	for _, command := range commands {
		runs = append(runs, r.background(command))
	}
	writers := 0
	for _, run := range runs {
		r.check(run.exits(0))
		if changedModel(run) {
			writers++
		}
	}
	if writers != 1 {
		t.Errorf("%d runs changed the model, want 1", writers)
	}
	j.wantDone(r)
}

func TestSiteRunsOnTwoHostsInOppositeOrdersBothFinish(t *testing.T) {
	t.Parallel()
	r := siteDeploy.prepare(t)
	r.raceInOppositeOrders(func(args ...string) *exec.Cmd { return r.onAnotherHost("../testdata/site", args...) })
}

// onAnotherHost prepares a command of the plugin, in a copy of dir, that shares no lock or
// client store with any other. It keeps this host's name, as a container may.
func (r *rig) onAnotherHost(dir string, args ...string) *exec.Cmd {
	r.t.Helper()
	tmp := r.t.TempDir()
	if output, err := withOwnTmp(r, tmp, "true").CombinedOutput(); err != nil {
		r.t.Skipf("this needs user and mount namespaces: %v: %s", err, output)
	}
	r.check(os.CopyFS(filepath.Join(tmp, ".juju"), os.DirFS(r.store())))
	r.check(os.CopyFS(tmp, os.DirFS(dir)))
	// The plugin itself may be under the /tmp that is about to be hidden.
	plugin, err := filepath.EvalSymlinks(r.Command("juju-bundler").Path)
	r.check(err)
	r.must("cp", plugin, filepath.Join(tmp, "juju-bundler"))
	return withOwnTmp(r, tmp, append([]string{"/tmp/juju-bundler"}, args...)...)
}

// withOwnTmp prepares a program that sees dir as /tmp, and as its home.
func withOwnTmp(r *rig, dir string, args ...string) *exec.Cmd {
	const script = `mount --bind "$0" /tmp && cd /tmp && HOME=/tmp TMPDIR=/tmp JUJU_DATA=/tmp/.juju exec "$@"`
	return r.Command("unshare", append([]string{"--user", "--map-root-user", "--mount", "sh", "-c", script, dir}, args...)...)
}
