package main

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/juju-bundler/juju-bundler/internal/harness/testbed"
)

// This file holds the commands that scripts have beside testscript's own.

// exits CODE COMMAND... is like exec, but wants that very exit code, or one of
// several, as in 0|1.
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
	if !slices.Contains(strings.Split(args[0], "|"), strconv.Itoa(code)) {
		ts.Fatalf("exit code is %d, want %s", code, args[0])
	}
}

// unwritten CODE COMMAND... is like exits, and also wants no write to reach the
// controller. Adding a charm counts as a write unless -charms comes first.
func unwritten(ts *testscript.TestScript, negated bool, args []string) {
	calls := func() []string {
		return strings.Fields(string(ask(ts, "sandbox", "calls", "--writes", "--reset")))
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

// capture NAME REGEXP FILE sets a variable to the first group of a match in a file.
func capture(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 3 {
		ts.Fatalf("usage: capture NAME REGEXP FILE")
	}
	pattern, err := regexp.Compile(args[1])
	ts.Check(err)
	match := pattern.FindStringSubmatch(ts.ReadFile(args[2]))
	if len(match) < 2 {
		ts.Fatalf("%s has no match of %#q", args[2], pattern)
	}
	ts.Setenv(args[0], match[1])
}

// units WANT... lets the model settle, and wants "juju status" to report exactly
// these principal units, as UNIT=MACHINE, and these machines with none, as
// =MACHINE.
func units(ts *testscript.TestScript, negated bool, want []string) {
	if negated {
		ts.Fatalf("usage: units UNIT=MACHINE...")
	}
	ask(ts, "sandbox", "settle")
	wantUnits(ts, ask(ts, "juju", "status", "--format=json"), want)
}

// placed WANT... is like units, for the status that the last command printed.
func placed(ts *testscript.TestScript, negated bool, want []string) {
	if negated {
		ts.Fatalf("usage: placed UNIT=MACHINE...")
	}
	wantUnits(ts, []byte(ts.ReadFile("stdout")), want)
}

func wantUnits(ts *testscript.TestScript, statusJSON []byte, want []string) {
	var status struct {
		Machines     map[string]struct{ Containers map[string]struct{} }
		Applications map[string]struct {
			Units map[string]struct{ Machine string }
		}
	}
	ts.Check(json.Unmarshal(statusJSON, &status))

	idle := map[string]bool{}
	for id, m := range status.Machines {
		for container := range m.Containers {
			idle["="+container] = true
		}
		if len(m.Containers) == 0 {
			idle["="+id] = true
		}
	}
	var got []string
	for _, app := range status.Applications {
		for name, u := range app.Units {
			got = append(got, name+"="+u.Machine)
			delete(idle, "="+u.Machine)
		}
	}
	got = slices.AppendSeq(got, maps.Keys(idle))
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		ts.Fatalf("the model has %s", got)
	}
}

// expand FILE... replaces the variables in files.
func expand(ts *testscript.TestScript, negated bool, files []string) {
	if negated {
		ts.Fatalf("usage: expand FILE...")
	}
	for _, file := range files {
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(os.Expand(ts.ReadFile(file), ts.Getenv)), 0o600))
	}
}

// zip ARCHIVE DIR packs a directory.
func zipDir(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 2 {
		ts.Fatalf("usage: zip ARCHIVE DIR")
	}
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	ts.Check(errors.Join(w.AddFS(os.DirFS(ts.MkAbs(args[1]))), w.Close()))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), archive.Bytes(), 0o600))
}

// ask runs a tool without replacing the output that the script will match.
func ask(ts *testscript.TestScript, tool string, args ...string) []byte {
	command := exec.Command(filepath.Join(os.Getenv(testbed.ToolsVariable), tool), args...)
	command.Env = []string{"JUJU_DATA=" + ts.Getenv("JUJU_DATA"), "HOME=" + ts.Getenv("HOME")}
	output, err := command.Output()
	ts.Check(err)
	return output
}
