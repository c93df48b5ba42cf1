// Command sandbox runs a real Juju controller on this machine, with simulated
// machines, agents and Charmhub. See docs/sandbox.md.
package main

import (
	"os"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:]))
}
