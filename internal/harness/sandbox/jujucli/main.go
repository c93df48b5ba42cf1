// Package jujucli is a stand-in for the juju command, for tests on a sandbox.
//
// It is an ordinary client of Juju's API, and shares no code with the plugin, so
// that what it reports is a second opinion. It has only the commands and flags
// that the tests use. Their output is laid out as Juju 3.6 does it. It leaves every
// refusal to the controller, and it does not deploy bundles.
package jujucli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
)

// The exit codes are Juju's.
const (
	exitFailure = 1
	exitUsage   = 2
)

// A usageError is a command line that the stand-in does not understand.
type usageError struct{ error }

func usagef(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

// streams are where a command reads and prints. As in Juju, results go to stdout
// and remarks to stderr.
type streams struct {
	stdin          io.Reader
	stdout, stderr io.Writer
}

func (s streams) remarkf(format string, args ...any) {
	fmt.Fprintf(s.stderr, format+"\n", args...)
}

// Main runs a command line, less the program's name, and returns the exit code.
func Main(args []string) int {
	return streams{os.Stdin, os.Stdout, os.Stderr}.main(args)
}

func (s streams) main(args []string) int {
	err := s.dispatch(args)
	if err == nil {
		return 0
	}
	if plugin, ok := errors.AsType[*exec.ExitError](err); ok && plugin.Exited() {
		return plugin.ExitCode()
	}
	s.remarkf("ERROR %v", err)
	if _, ok := errors.AsType[usageError](err); ok {
		return exitUsage
	}
	return exitFailure
}

func (s streams) dispatch(args []string) error {
	if len(args) == 0 {
		return s.help(nil)
	}
	name, args := args[0], args[1:]
	if name == "help" || name == "--help" || name == "-h" {
		return s.help(args)
	}
	if strings.HasPrefix(name, "-") {
		return usagef("option provided but not defined: %s", name)
	}
	if command, ok := findCommand(name); ok {
		return command.run(s, args)
	}
	return s.runPlugin(name, args)
}

const usage = `This is a stand-in for the juju command, made for tests. It is not Juju.

It works only on a sandbox, whose client store $JUJU_DATA must name. It deploys
single charms, and no bundles. It runs juju-NAME from $PATH for any command NAME
that is not one of these:

`

func (s streams) help(topic []string) error {
	if len(topic) == 0 {
		fmt.Fprint(s.stdout, usage)
		for _, command := range commands {
			fmt.Fprintf(s.stdout, "    %s\n", command)
		}
		fmt.Fprint(s.stdout, "\nEach that acts within a model takes -m [CONTROLLER:]MODEL.\n")
		return nil
	}
	if command, ok := findCommand(topic[0]); ok {
		command.printUsage(s.stdout)
		return nil
	}
	return s.runPlugin(topic[0], append([]string{"--help"}, topic[1:]...))
}
