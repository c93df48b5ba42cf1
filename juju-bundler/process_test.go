package main

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"time"
)

// patience bounds each wait for a process, so that a test that hangs says where.
const patience = 5 * time.Minute

// process is a program that runs while a test does something else.
type process struct {
	command        *exec.Cmd
	stdout, stderr *transcript
	// ended is closed once the program has ended.
	ended chan struct{}
}

// startProcess captures the program's output in new files in dir. Unlike with pipes,
// whatever it wrote to one stream is there once a later write to the other is.
func startProcess(command *exec.Cmd, dir string) (*process, error) {
	stdout, err := os.CreateTemp(dir, ".stdout")
	if err != nil {
		return nil, err
	}
	defer func() { _ = stdout.Close() }()
	stderr, err := os.CreateTemp(dir, ".stderr")
	if err != nil {
		return nil, err
	}
	defer func() { _ = stderr.Close() }()
	if command.Stdout == nil {
		command.Stdout = stdout
	}
	command.Stderr = stderr
	if err := command.Start(); err != nil {
		return nil, err
	}
	p := &process{command, &transcript{path: stdout.Name()}, &transcript{path: stderr.Name()}, make(chan struct{})}
	go func() {
		defer close(p.ended)
		_ = command.Wait() // ProcessState has the outcome.
	}()
	return p, nil
}

func (p *process) running() bool {
	select {
	case <-p.ended:
		return false
	default:
		return true
	}
}

// await returns once the unread part of standard error or of standard output matches.
func (p *process) await(pattern *regexp.Regexp) error {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		wasRunning := p.running()
		if pattern.MatchString(p.stderr.unread()) || pattern.MatchString(p.stdout.unread()) {
			return nil
		}
		if !wasRunning {
			return p.errorf("ended without printing %#q", pattern)
		}
	}
	return p.errorf("did not print %#q within %s", pattern, patience)
}

// wait returns the exit code, which is -1 for a program that a signal ended.
func (p *process) wait() (int, error) {
	select {
	case <-p.ended:
		return p.command.ProcessState.ExitCode(), nil
	case <-time.After(patience):
		return 0, p.errorf("did not end within %s", patience)
	}
}

// exits waits for the program, and returns an error unless it has that exit code.
func (p *process) exits(want int) error {
	code, err := p.wait()
	if err == nil && code != want {
		return p.errorf("ended with exit code %d, want %d", code, want)
	}
	return err
}

func (p *process) kill() {
	_ = p.command.Process.Kill() // It fails only if the program has ended.
	<-p.ended
}

func (p *process) errorf(format string, args ...any) error {
	return fmt.Errorf("%q %s\n%s%s", p.command.Args[1:], fmt.Sprintf(format, args...), p.stdout, p.stderr)
}

// transcript is the file that a stream goes to, and how much of it has been read.
type transcript struct {
	path string
	read int
}

// String returns all that has been written.
func (t *transcript) String() string {
	text, err := os.ReadFile(t.path)
	if err != nil {
		panic(err) // The test's own directory has gone.
	}
	return string(text)
}

func (t *transcript) unread() string { return t.String()[t.read:] }

// take returns what is unread, and marks it as read.
func (t *transcript) take() string {
	text := t.unread()
	t.read += len(text)
	return text
}
