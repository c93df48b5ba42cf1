package main

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// labVariable is set in a lab, where "make test-lab" runs this binary.
const labVariable = "BUNDLER_LAB"

// TestLab goes through stock juju, to the plugin, to a bootstrapped controller
// with real agents. Each script has a model and hosts of its own.
func TestLab(t *testing.T) {
	if os.Getenv(labVariable) == "" {
		t.Skip(`this needs the lab: run "make test-lab"`)
	}
	t.Run("together", func(t *testing.T) { testscript.Run(t, labScripts("lab")) })
	// What stops the controller must wait for the others.
	t.Run("alone", func(t *testing.T) { testscript.Run(t, labScripts("lab/alone")) })
}

func labScripts(dir string) testscript.Params {
	params := scripts(dir, addLabModel)
	params.Cmds["hosts"], params.Cmds["poll"] = hosts, poll
	params.Cmds["another-model"] = anotherModel
	return params
}

// addingModel keeps scripts from adding models at once, which Juju refuses as a write conflict.
var addingModel sync.Mutex

// addLabModel gives a script a copy of the lab's client store, with a new model as its current one.
func addLabModel(env *testscript.Env) error {
	store := filepath.Join(env.WorkDir, ".juju")
	if err := os.CopyFS(store, os.DirFS(os.Getenv("JUJU_DATA"))); err != nil {
		return err
	}
	env.Vars = append(env.Vars, "JUJU_DATA="+store, "HOME="+env.WorkDir, labVariable+"="+os.Getenv(labVariable))
	add := exec.Command("juju", "add-model", "test-"+strings.ToLower(rand.Text()[:8]))
	add.Env = env.Vars
	addingModel.Lock()
	defer addingModel.Unlock()
	if output, err := add.CombinedOutput(); err != nil {
		return fmt.Errorf("cannot add a model: %w\n%s", err, output)
	}
	return nil
}

// another-model NAME adds a model without switching to it. No two scripts may use one name.
func anotherModel(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 1 {
		ts.Fatalf("usage: another-model NAME")
	}
	addingModel.Lock()
	defer addingModel.Unlock()
	ts.Check(ts.Exec("juju", "add-model", args[0], "--no-switch"))
}

// hosts NAME... adds new hosts to the model, until the script ends. No two scripts may use one name.
func hosts(ts *testscript.TestScript, negated bool, names []string) {
	if negated || len(names) == 0 {
		ts.Fatalf("usage: hosts NAME...")
	}
	ts.Defer(func() {
		if output, err := exec.Command("lab", append([]string{"remove-host"}, names...)...).CombinedOutput(); err != nil {
			ts.Fatalf("cannot remove the hosts: %v\n%s", err, output)
		}
	})
	ts.Check(ts.Exec("lab", append([]string{"add-machine"}, names...)...))
}

// poll PATTERN COMMAND... repeats a command until its output matches.
func poll(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: poll PATTERN COMMAND...")
	}
	pattern, err := regexp.Compile("(?m)" + args[0])
	ts.Check(err)
	for deadline := time.Now().Add(patience); ; time.Sleep(500 * time.Millisecond) {
		command := exec.Command(args[1], args[2:]...)
		command.Dir, command.Env = ts.MkAbs("."), append(os.Environ(), "JUJU_DATA="+ts.Getenv("JUJU_DATA"))
		output, err := command.CombinedOutput()
		if pattern.Match(output) {
			ts.Logf("%s", output)
			return
		}
		if time.Now().After(deadline) {
			ts.Fatalf("no match for %#q after %s; the last try (error: %v) printed:\n%s", args[0], patience, err, output)
		}
	}
}
