package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/creack/pty"
	"github.com/rogpeppe/go-internal/testscript"
)

// This file holds the commands with which a script does something else while the
// plugin runs, or while it waits at a prompt.

// conversation is the run that a script has begun.
type conversation struct {
	*process
	keyboard *os.File
}

// conversationKey finds a script's *conversation among its values.
type conversationKey struct{}

func conversationOf(ts *testscript.TestScript) *conversation {
	c := ts.Value(conversationKey{}).(*conversation)
	if c.process == nil {
		ts.Fatalf("no run has begun")
	}
	return c
}

// begin ARG... starts the plugin in the background, with a terminal for its input.
// It bypasses juju, so that a signal reaches the plugin itself.
func begin(ts *testscript.TestScript, negated bool, args []string) {
	c := ts.Value(conversationKey{}).(*conversation)
	if negated || len(args) == 0 || c.process != nil {
		ts.Fatalf("usage: begin ARG..., when no other run has begun")
	}
	keyboard, terminal, err := pty.Open()
	ts.Check(err)
	command := exec.Command(findPlugin(ts), args...)
	command.Dir, command.Stdin = ts.MkAbs("."), terminal
	for _, name := range []string{"JUJU_DATA", "CHARMHUB_URL", "HOME", "TMPDIR", "PATH", "SSL_CERT_FILE"} {
		command.Env = append(command.Env, name+"="+ts.Getenv(name))
	}
	run, err := startProcess(command, ts.Getenv("WORK"))
	ts.Check(err)
	ts.Defer(func() {
		run.kill()
		_ = keyboard.Close()
	})
	ts.Check(terminal.Close())
	*c = conversation{run, keyboard}
}

// findPlugin searches the script's PATH, which is not this process's.
func findPlugin(ts *testscript.TestScript) string {
	for _, dir := range filepath.SplitList(ts.Getenv("PATH")) {
		if path, err := exec.LookPath(filepath.Join(dir, "juju-bundler")); err == nil {
			return path
		}
	}
	ts.Fatalf("juju-bundler is not on PATH")
	return ""
}

// awaits REGEXP waits for the run to print a match. Then "stdout" and "stderr"
// match what it has printed since the last such wait.
func awaits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 1 {
		ts.Fatalf("usage: awaits REGEXP")
	}
	pattern, err := regexp.Compile("(?m)" + args[0])
	ts.Check(err)
	c := conversationOf(ts)
	ts.Check(c.await(pattern))
	c.show(ts)
}

// answer WORD... types a line at the run's terminal.
func answer(ts *testscript.TestScript, negated bool, words []string) {
	if negated {
		ts.Fatalf("usage: answer WORD...")
	}
	_, err := io.WriteString(conversationOf(ts).keyboard, strings.Join(words, " ")+"\n")
	ts.Check(err)
}

// interrupt does to the run what Ctrl-C does.
func interrupt(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) > 0 {
		ts.Fatalf("usage: interrupt")
	}
	ts.Check(conversationOf(ts).command.Process.Signal(os.Interrupt))
}

// crash kills the run, which must not have ended.
func crash(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) > 0 {
		ts.Fatalf("usage: crash")
	}
	conversationOf(ts).kill()
	ends(ts, false, []string{"-1"})
}

// ends CODE waits for the run to end with that exit code. Then "stdout" and
// "stderr" match the rest of what it printed.
func ends(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 1 {
		ts.Fatalf("usage: ends CODE")
	}
	code, err := strconv.Atoi(args[0])
	ts.Check(err)
	c := conversationOf(ts)
	ts.Check(c.exits(code))
	c.show(ts)
	*c = conversation{}
}

func (c *conversation) show(ts *testscript.TestScript) {
	_, err := io.WriteString(ts.Stdout(), c.stdout.take())
	ts.Check(err)
	_, err = io.WriteString(ts.Stderr(), c.stderr.take())
	ts.Check(err)
}

// poll PATTERN COMMAND... repeats a command of the sandbox's tools until its output matches.
func poll(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: poll PATTERN COMMAND...")
	}
	pattern, err := regexp.Compile("(?m)" + args[0])
	ts.Check(err)
	for deadline := time.Now().Add(patience); ; time.Sleep(100 * time.Millisecond) {
		output := ask(ts, args[1], args[2:]...)
		if pattern.Match(output) {
			return
		}
		if time.Now().After(deadline) {
			ts.Fatalf("no match for %#q after %s; the last try printed:\n%s", args[0], patience, output)
		}
	}
}
