//go:build linux

// Command lab runs a real Juju controller and real agents on one machine, in
// namespaces with no uplink. docs/lab.md describes it.
//
// The lab is a set of mount, network and process namespaces whose first process
// is this program. All its files are in a tmpfs. So when that process ends, for
// whatever reason, the kernel removes everything.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

const usage = `usage: lab run COMMAND...          start a lab, run a command in it, and stop it

In a lab:
       lab add-machine HOST...     boot new hosts, and add them to the current model
       lab on HOST COMMAND...      run a command on a host, as its root
       lab remove-host HOST...     cut the power to hosts, and erase them`

var errUsage = errors.New(usage)

func main() {
	err := dispatch(os.Args[1:])
	if exit, ok := err.(*exec.ExitError); ok { //nolint:errorlint // A wrapped one is the lab's own failure, and is printed.
		os.Exit(max(exit.ExitCode(), 1))
	}
	switch {
	case errors.Is(err, errUsage):
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	case err != nil:
		fmt.Fprintln(os.Stderr, "lab:", err)
		os.Exit(1)
	}
}

func dispatch(args []string) error {
	if len(args) < 2 {
		return errUsage
	}
	verb, args := args[0], args[1:]
	switch {
	case verb == "run":
		return runInNamespaces(args)
	case verb == initVerb && os.Getpid() == 1:
		return startAndRun(args)
	case os.Getenv(labVariable) == "":
		return errUsage
	case verb == "add-machine":
		return addMachines(args)
	case verb == "on" && len(args) > 1:
		return host(args[0]).run(args[1:])
	case verb == "remove-host":
		return removeHosts(args)
	}
	return errUsage
}

// attached prepares a command that uses this process's standard streams.
func attached(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd
}

// runQuietly runs commands in turn, and shows the output only of one that fails.
func runQuietly(cmds ...*exec.Cmd) error {
	for _, cmd := range cmds {
		if output, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w\n%s", strings.Join(cmd.Args, " "), err, output)
		}
	}
	return nil
}
