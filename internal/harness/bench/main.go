// Command bench times Bundler on the sandbox, beside stock juju or another build
// of itself, and prints the tables of docs/performance.md. "make bench" runs it.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/testbed"
)

type options struct {
	bundle, plugin, against string
	runs, units             int
	slow                    delays
	only                    *regexp.Regexp
	stock, scale            bool
}

func main() {
	log.SetFlags(0)
	o := options{only: regexp.MustCompile("")}
	flag.StringVar(&o.bundle, "bundle", "", "deploy this `file`, in place of the generated bundle")
	flag.StringVar(&o.plugin, "plugin", "bin", "the `directory` that holds juju-bundler")
	flag.StringVar(&o.against, "against", "", "compare with the juju-bundler in this `directory`, in place of stock juju")
	flag.BoolVar(&o.scale, "scale", false, "measure the whole life of large deployments, in place of the comparison")
	flag.IntVar(&o.runs, "runs", 3, "how often to measure each row")
	flag.IntVar(&o.units, "units", 5000, "the size of the smaller dry run; the larger is ten times that")
	flag.DurationVar(&o.slow.controller, "rtt", 50*time.Millisecond, "the slow link's round trip to the controller")
	flag.DurationVar(&o.slow.charmhub, "charmhub", 300*time.Millisecond, "the slow link's time for a Charmhub request")
	flag.BoolVar(&o.stock, "stock", true, "measure stock juju too")
	flag.Func("only", "measure only the rows that match this `regexp`", func(text string) (err error) {
		o.only, err = regexp.Compile("(?i)" + text)
		return err
	})
	if flag.Parse(); flag.NArg() > 0 || o.runs < 1 || o.units < 10 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(o); err != nil {
		log.Fatal("bench: ", err)
	}
}

func run(o options) (err error) {
	dir, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	b := &bench{dir: dir}
	if b.bundler, b.other, err = o.tools(); err != nil {
		return err
	}
	if b.server, err = testbed.Start(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, b.server.Stop()) }()

	measure := b.comparison
	if o.scale {
		measure = b.scaling
	}
	text, err := measure(o)
	if err != nil {
		return err
	}
	_, err = fmt.Print(text)
	return err
}

// tool is a way to deploy a bundle.
type tool struct {
	name string
	// plugin is the directory of a build of Bundler, or empty for stock juju.
	plugin string
}

// tools returns Bundler, and what to compare it with if there is anything.
func (o options) tools() (bundler tool, other *tool, err error) {
	if bundler, err = findPlugin("Bundler", o.plugin); err != nil {
		return tool{}, nil, err
	}
	switch {
	case o.against != "":
		earlier, err := findPlugin("Other build", o.against)
		return bundler, &earlier, err
	case o.stock:
		return bundler, &tool{name: "Stock"}, nil
	}
	return bundler, nil, nil
}

func findPlugin(name, dir string) (tool, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return tool{}, err
	}
	if _, err := os.Stat(filepath.Join(dir, "juju-bundler")); err != nil {
		return tool{}, fmt.Errorf(`cannot find the plugin, which "make build" builds: %w`, err)
	}
	return tool{name, dir}, nil
}

// command prepares one of the tool's commands. It always goes through stock juju.
func (t tool) command(session *testbed.Session, args ...string) *exec.Cmd {
	if t.plugin == "" {
		return session.Command("juju", args...)
	}
	command := session.Command("juju", append([]string{"bundler"}, args...)...)
	command.Env = append(slices.Clone(command.Env), "PATH="+t.plugin+string(os.PathListSeparator)+os.Getenv("PATH"))
	return command
}
