package main

import (
	"crypto/rand"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/juju-bundler/juju-bundler/internal/harness/testbed"
)

var (
	realController = flag.String("real.controller", "", "run one deployment's life on this controller of your own client store")
	realFrames     = flag.String("real.frames", "", "save that run's frames in this file, without credentials")
)

// TestLifeOnARealController is what "make test-real" runs.
func TestLifeOnARealController(t *testing.T) {
	if *realController == "" {
		t.Skip(`this runs only by "make test-real"`)
	}
	// Ctrl-C ends the script's command, and this process stays to destroy the model.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	// The script's own PATH starts with this build of the plugin.
	own := slices.DeleteFunc(os.Environ(), func(setting string) bool { return strings.HasPrefix(setting, "PATH=") })
	fmt.Printf("Checking Bundler in a new model on controller %s. Most of the time goes in starting two machines.\n", *realController)
	runLife(t, "juju", *realController, *realFrames, append(own, "SETTLE=15s"))
}

func TestLifeOnEachRelease(t *testing.T) {
	needSandbox(t)
	t.Parallel()
	for _, release := range []string{"3.1", "3.3", "3.5", "3.6.0", "3.6"} {
		t.Run(release, func(t *testing.T) {
			t.Parallel()
			server := startSandbox(t, release)
			r := openRig(t, server.Open, shopBundle)
			frames, before := filepath.Join(r.Dir, "frames"), r.must("juju", "models", "--format", "json")
			machines := r.must("juju", "machines")
			if !t.Run("script", func(t *testing.T) { runLife(t, server.Tool("juju"), "sandbox", frames, append(r.Env, "SETTLE=0s")) }) {
				return
			}
			if after := r.must("juju", "models", "--format", "json"); after != before || r.must("juju", "machines") != machines {
				t.Errorf("it did not leave the controller as it was: its models were %s, and are %s", before, after)
			}
			saved, err := os.ReadFile(frames)
			r.check(err)
			if text := string(saved); !strings.Contains(text, `"request":"Login"`) || !strings.Contains(text, `"facades"`) || strings.Contains(text, "dummy-secret") {
				t.Errorf("want the frames of both directions, and no password, got:\n%.2000s", text)
			}
		})
	}
}

// TestJuju29IsRefusedBeforeAnyCall holds because 2.9 would carry out a dry run's removals.
func TestJuju29IsRefusedBeforeAnyCall(t *testing.T) {
	needSandbox(t)
	t.Parallel()
	r := openRig(t, startSandbox(t, "2.9").Open, shopBundle)
	for _, args := range [][]string{{"deploy"}, {"deploy", "--prune", "--dry-run"}, {"remove", "--no-prompt"}} {
		var err error
		calls, _ := r.traffic(func() { err = r.bundler(args[0], args[1:]...) })
		if err == nil || !strings.Contains(err.Error(), "runs Juju 2.9") || !slices.Equal(calls, []string{"Admin.Login"}) {
			t.Errorf("%v called %v, and gave %v", args, calls, err)
		}
	}
}

// runLife runs the script in a new model, which it then destroys.
func runLife(t *testing.T, jujuProgram, controller, frames string, environment []string) {
	t.Helper()
	juju := func(args ...string) error {
		command := exec.Command(jujuProgram, args...)
		command.Env = environment
		if output, err := command.CombinedOutput(); err != nil {
			return fmt.Errorf("juju %s: %w\n%s", strings.Join(args, " "), err, output)
		}
		return nil
	}
	name := "bundler-check-" + strings.ToLower(rand.Text()[:8])
	if err := juju("add-model", name, "-c", controller, "--no-switch"); err != nil {
		t.Fatal(err)
	}
	model := controller + ":" + name
	t.Cleanup(func() {
		if err := juju("destroy-model", model, "--no-prompt", "--destroy-storage"); err != nil {
			t.Errorf("model %s is left over: %v", model, err)
		}
	})
	params := scripts("life", "", func(env *testscript.Env) error {
		env.Vars = slices.Concat(env.Vars, environment, []string{"MODEL=" + model, "JUJU_MODEL=" + model, testbed.FramesVariable + "=" + frames})
		return nil
	})
	params.Cmds["started"] = started
	testscript.Run(t, params)
}

// started waits until each of the model's machines has, since only then is its
// architecture known.
func started(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) > 0 {
		ts.Fatalf("usage: started")
	}
	const within = 30 * time.Minute
	for deadline := time.Now().Add(within); time.Now().Before(deadline); time.Sleep(time.Second) {
		var status struct {
			Machines map[string]struct {
				Agent struct{ Current, Message string } `json:"juju-status"`
			}
		}
		ts.Check(ts.Exec("juju", "status", "-m", ts.Getenv("MODEL"), "--format", "json"))
		ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &status))
		pending := false
		for id, m := range status.Machines {
			if m.Agent.Current != "started" && m.Agent.Current != "pending" {
				ts.Fatalf("machine %s is %s: %s", id, m.Agent.Current, m.Agent.Message)
			}
			pending = pending || m.Agent.Current == "pending"
		}
		if !pending {
			return
		}
	}
	ts.Fatalf("the machines did not start within %s", within)
}
