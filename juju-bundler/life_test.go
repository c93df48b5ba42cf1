package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/juju-bundler/juju-bundler/internal/harness/testbed"
)

var (
	realController = flag.String("real.controller", "", "run one deployment's life on this controller of your own client store")
	realFrames     = flag.String("real.frames", "", "save that run's frames in this file, without credentials")
)

// connectionSetting matches what juju and the plugin need of the user's environment.
var connectionSetting = regexp.MustCompile(`^(HOME|USER|(JUJU|XDG|SSL_CERT|DBUS)_\w+|(?i:https?_proxy|no_proxy))=`)

// TestLifeOnARealController is what "make test-real" runs.
func TestLifeOnARealController(t *testing.T) {
	if *realController == "" {
		t.Skip(`this runs only by "make test-real"`)
	}
	// A signal ends the script, and this process stays to destroy the model.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	t.Cleanup(stop)
	own := slices.DeleteFunc(os.Environ(), func(setting string) bool { return !connectionSetting.MatchString(setting) })
	fmt.Printf("Checking Bundler in a new model on controller %s. Most of the time goes in starting two machines.\n", *realController)
	runLife(ctx, t, "juju", *realController, *realFrames, append(own, "SETTLE=15s"))
}

func TestLifeOnEachRelease(t *testing.T) {
	needSandbox(t)
	t.Parallel()
	for _, release := range []string{"3.1", "3.3", "3.5", "3.6.0", "3.6", "4.0"} {
		t.Run(release, func(t *testing.T) {
			t.Parallel()
			server := startSandbox(t, release)
			r := openRig(t, server.Open, shopBundle)
			frames, before := filepath.Join(r.Dir, "frames"), r.must("juju", "models", "--format", "json")
			machines := r.must("juju", "machines")
			if !t.Run("script", func(t *testing.T) {
				runLife(t.Context(), t, server.Tool("juju"), "sandbox", frames, append(r.Env, "SETTLE=0s"))
			}) {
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

// runLife runs the script in a new model, which it then destroys.
func runLife(ctx context.Context, t *testing.T, jujuProgram, controller, frames string, environment []string) {
	t.Helper()
	juju := func(args ...string) error {
		command := exec.Command(jujuProgram, args...)
		command.Env = append([]string{"PATH=" + os.Getenv("PATH")}, environment...)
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
	params.Cmds["started"] = func(ts *testscript.TestScript, _ bool, _ []string) { awaitMachines(ctx, ts) }
	testscript.Run(t, params)
}

// awaitMachines waits until each has started, since only then is its architecture known.
func awaitMachines(ctx context.Context, ts *testscript.TestScript) {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Minute)
	defer cancel()
	for ; ctx.Err() == nil; time.Sleep(time.Second) {
		var status struct {
			Machines map[string]struct {
				Agent    struct{ Current string }          `json:"juju-status"`
				Instance struct{ Current, Message string } `json:"machine-status"`
			}
		}
		ts.Check(ts.Exec("juju", "status", "-m", ts.Getenv("MODEL"), "--format", "json"))
		ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &status))
		pending := false
		for id, m := range status.Machines {
			if m.Instance.Current == "provisioning error" {
				ts.Fatalf("the cloud cannot start machine %s: %s", id, m.Instance.Message)
			}
			pending = pending || m.Agent.Current != "started"
		}
		if !pending {
			return
		}
	}
	ts.Fatalf("the machines have not started: %v", context.Cause(ctx))
}
