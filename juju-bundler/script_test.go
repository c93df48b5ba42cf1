package main

import (
	"errors"
	"flag"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the expected output of scripts and docs")

// TestScripts goes through stock juju, to the plugin, to a real API server. Each
// script has a model of its own, named by $MODEL.
func TestScripts(t *testing.T) {
	server := sandbox(t)
	t.Parallel()
	testscript.Run(t, scripts("script", func(env *testscript.Env) error {
		session, err := server.Open(env.WorkDir)
		if err != nil {
			return err
		}
		env.Vars = append(append(env.Vars, session.Env...), "MODEL="+session.Model)
		env.Defer(func() {
			if err := session.Close(); err != nil {
				env.T().Fatal(err)
			}
		})
		return nil
	}))
}

// TestOfflineScripts needs nothing but Go.
func TestOfflineScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, scripts("offline", func(env *testscript.Env) error {
		env.Setenv("JUJU_DATA", filepath.Join(env.WorkDir, ".juju"))
		return nil
	}))
}

func scripts(dir string, setup func(*testscript.Env) error) testscript.Params {
	return testscript.Params{
		Dir:                 filepath.Join("testdata", dir),
		Setup:               setup,
		UpdateScripts:       *update,
		RequireExplicitExec: true,
		RequireUniqueNames:  true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":     exits,
			"unwritten": unwritten,
			"setenv":    setenv,
		},
	}
}

// exits CODE COMMAND... is like exec, but wants that very exit code.
func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE COMMAND...")
	}
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code is %d, want %s", code, args[0])
	}
}

// unwritten CODE COMMAND... is like exits, and also wants no write to reach the
// controller. Adding a charm counts as a write unless -charms comes first.
func unwritten(ts *testscript.TestScript, negated bool, args []string) {
	calls := func() []string {
		command := exec.Command(started.Tool("sandbox"), "calls", "--writes", "--reset")
		command.Env = []string{"JUJU_DATA=" + ts.Getenv("JUJU_DATA")}
		listed, err := command.Output()
		ts.Check(err)
		return strings.Fields(string(listed))
	}
	charms := len(args) > 0 && args[0] == "-charms"
	if charms {
		args = args[1:]
	}
	calls()
	exits(ts, negated, args)
	for _, call := range calls() {
		if !charms || call != "Charms.AddCharm" {
			ts.Fatalf("the command wrote: %s", call)
		}
	}
}

// setenv NAME sets a variable to the last command's output.
func setenv(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 1 {
		ts.Fatalf("usage: setenv NAME")
	}
	ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile("stdout")))
}
