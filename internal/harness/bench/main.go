// Command bench times Bundler on the sandbox, and prints the tables of
// docs/performance.md. "make bench" runs it.
//
// The sandbox is not Juju, so a time means little alone. Each row compares two
// commands that are measured in turn, in the same run.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/testbed"
)

type options struct {
	bundle, plugin, against string
	runs, units             int
	slow                    delays
	only                    *regexp.Regexp
	scale                   bool
}

func main() {
	log.SetFlags(0)
	o := options{only: regexp.MustCompile("")}
	flag.Func("bundle", "deploy this `file`, in place of the generated bundle", existing(&o.bundle))
	flag.Func("against", "compare with this `program`, another build of juju-bundler, in place of each row's baseline", existing(&o.against))
	flag.StringVar(&o.plugin, "plugin", "bin/juju-bundler", "the `program` to measure")
	flag.BoolVar(&o.scale, "scale", false, "measure the whole life of large deployments, in place of the comparison")
	flag.IntVar(&o.runs, "runs", 3, "how often to measure each row")
	flag.IntVar(&o.units, "units", 5000, "the size of the smaller dry run; the larger is ten times that")
	flag.DurationVar(&o.slow.controller, "rtt", 50*time.Millisecond, "the slow link's round trip to the controller")
	flag.DurationVar(&o.slow.charmhub, "charmhub", 300*time.Millisecond, "the slow link's time for a Charmhub request")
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
	if err := existing(&o.plugin)(o.plugin); err != nil {
		return fmt.Errorf(`cannot find the plugin, which "make build" builds: %w`, err)
	}
	dir, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	b := &bench{dir: dir}
	if b.server, err = testbed.Start(testbed.Release()); err != nil {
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

// existing returns a flag's parser, which stores the absolute path of a file.
func existing(path *string) func(string) error {
	return func(name string) (err error) {
		if _, err := os.Stat(name); err != nil {
			return err
		}
		*path, err = filepath.Abs(name)
		return err
	}
}
