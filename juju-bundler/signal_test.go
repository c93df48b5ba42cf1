//go:build unix

package main

import (
	"bufio"
	"os"
	"strings"
	"syscall"
	"testing"
)

// interrupted starts a deploy, and signals it while a write awaits its reply.
func interrupted(t *testing.T, signal os.Signal) (*rig, *process) {
	r := newRig(t, shopBundle).published()
	r.must("sandbox", "link", "--hold", "Application.Deploy")
	run := r.start("deploy", "--parallel", "1")
	r.must("sandbox", "link", "--await")
	r.check(run.command.Process.Signal(signal))
	r.await(run, "Stopping")
	return r, run
}

func TestFirstSignalLetsCallsFinish(t *testing.T) {
	t.Parallel()
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		r, run := interrupted(t, signal)
		_, writes := r.traffic(func() {
			r.must("sandbox", "link", "--release")
			r.check(run.exits(130))
		})
		// It may still bring the record up to date, and give up its lease.
		if count(writes, "Annotations.Set") < len(writes) {
			t.Errorf("%v: started %v after the signal", signal, writes)
		}
		_, left, _ := strings.Cut(run.stdout.String(), "Not done\n")
		if strings.Contains(left, "deploy haproxy") || !strings.Contains(left, "deploy mysql") || !strings.Contains(left, "changes in") {
			t.Errorf("%v: the summary does not tell what is left:\n%s", signal, run.stdout)
		}
		r.check(r.bundler("deploy"))
		r.wantNoChanges()
	}
}

func TestSecondSignalLeavesAtOnce(t *testing.T) {
	t.Parallel()
	r, run := interrupted(t, os.Interrupt)
	r.check(run.command.Process.Signal(os.Interrupt))
	// The reply is never released, so only leaving can end the run.
	r.check(run.exits(130))
	if strings.Contains(run.stdout.String(), "Made") {
		t.Errorf("it stayed to print a summary:\n%s", run.stdout)
	}
}

func TestClosedOutputDoesNotCutADeployShort(t *testing.T) {
	t.Parallel()
	r := newRig(t, shopBundle).published()
	reader, writer, err := os.Pipe()
	r.check(err)
	r.check(reader.Close())
	deploy := r.Command("juju-bundler", "deploy", r.bundle)
	deploy.Stdout = writer
	run := r.background(deploy)
	r.check(writer.Close())
	r.check(run.exits(1))
	r.wantNoChanges()
}

func TestOutcomeIsLastDespiteALateSignal(t *testing.T) {
	t.Parallel()
	r := newRig(t, shopBundle).published()
	r.check(r.bundler("deploy"))
	for range 20 {
		deploy := r.Command("juju-bundler", "deploy", r.bundle, "--format", "json")
		stdout, err := deploy.StdoutPipe()
		r.check(err)
		r.check(deploy.Start())
		lines := bufio.NewScanner(stdout)
		for !strings.Contains(lines.Text(), `"event":"outcome"`) {
			if !lines.Scan() {
				t.Fatal("there was no outcome")
			}
		}
		_ = deploy.Process.Signal(os.Interrupt) // The run may have ended already.
		if lines.Scan() {
			t.Errorf("after the outcome came: %s", lines.Text())
		}
		_ = deploy.Wait() // Its code depends on when the signal came.
	}
}
