// Command juju-bundler is a Juju plugin that deploys bundles onto the machines
// that the operator chooses.
package main

import (
	"os"

	"github.com/juju-bundler/juju-bundler/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:]))
}
