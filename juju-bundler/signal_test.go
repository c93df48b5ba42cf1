//go:build unix

package main

import (
	"bytes"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

// interrupted starts a deploy, and signals it while a write awaits its reply.
func interrupted(t *testing.T, signal os.Signal) (*rig, *exec.Cmd, *bytes.Buffer) {
	r := newRig(t, shopBundle).stocked()
	r.must("sandbox", "link", "--hold", "Application.Deploy")
	var stdout bytes.Buffer
	deploy := r.Command("juju-bundler", "deploy", r.bundle, "--parallel", "1")
	deploy.Stdout = &stdout
	stderr, err := deploy.StderrPipe()
	r.check(err)
	r.check(deploy.Start())
	r.must("sandbox", "link", "--await")
	r.check(deploy.Process.Signal(signal))
	awaitLine(t, stderr, "Stopping")
	return r, deploy, &stdout
}

func TestFirstSignalLetsCallsFinish(t *testing.T) {
	t.Parallel()
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		r, deploy, stdout := interrupted(t, signal)
		_, writes := r.traffic(func() {
			r.must("sandbox", "link", "--release")
			wantExit(t, deploy, 130)
		})
		if len(writes) > 0 {
			t.Errorf("%v: started %v after the signal", signal, writes)
		}
		_, left, _ := strings.Cut(stdout.String(), "Not done\n")
		if strings.Contains(left, "deploy haproxy") || !strings.Contains(left, "deploy mysql") || !strings.Contains(left, "changes in") {
			t.Errorf("%v: the summary does not tell what is left:\n%s", signal, stdout)
		}
		r.check(r.bundler("deploy"))
		r.wantAtRest()
	}
}

func TestSecondSignalLeavesAtOnce(t *testing.T) {
	t.Parallel()
	r, deploy, stdout := interrupted(t, os.Interrupt)
	r.check(deploy.Process.Signal(os.Interrupt))
	// The reply is never released, so only leaving can end the run.
	wantExit(t, deploy, 130)
	if strings.Contains(stdout.String(), "Made") {
		t.Errorf("it stayed to print a summary:\n%s", stdout)
	}
}

func TestClosedOutputDoesNotCutADeployShort(t *testing.T) {
	t.Parallel()
	r := newRig(t, shopBundle).stocked()
	reader, writer, err := os.Pipe()
	r.check(err)
	r.check(reader.Close())
	deploy := r.Command("juju-bundler", "deploy", r.bundle)
	deploy.Stdout = writer
	r.check(deploy.Start())
	r.check(writer.Close())
	wantExit(t, deploy, 1)
	r.wantAtRest()
}
