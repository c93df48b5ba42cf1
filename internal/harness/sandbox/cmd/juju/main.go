// Command juju stands in for Juju's command line in tests. It is not Juju.
package main

import (
	"os"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/jujucli"
)

func main() {
	os.Exit(jujucli.Main(os.Args[1:]))
}
