// Command sandbox runs an imitation of a Juju controller, with simulated
// machines, agents and Charmhub. See docs/sandbox.md.
package main

import (
	"os"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:]))
}
