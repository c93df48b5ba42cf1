// Command bench times stock juju and Bundler side by side on the sandbox, and
// prints the table of docs/performance.md. "make bench" runs it.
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

	"github.com/juju-bundler/juju-bundler/internal/testbed"
)

type options struct {
	bundle, plugin string
	runs, units    int
	slow           delays
	only           *regexp.Regexp
	stock          bool
}

func main() {
	log.SetFlags(0)
	o := options{only: regexp.MustCompile("")}
	flag.StringVar(&o.bundle, "bundle", "", "deploy this `file`, in place of the generated bundle")
	flag.StringVar(&o.plugin, "plugin", "bin", "the `directory` that holds juju-bundler")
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
	if err := putOnPath(o.plugin); err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	trials, err := o.trials()
	if err != nil {
		return err
	}
	server, err := testbed.Start()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Stop()) }()

	b := &bench{server: server, dir: dir, stock: o.stock}
	for _, t := range trials {
		for range o.runs {
			if err := b.compare(t); err != nil {
				return err
			}
		}
	}
	_, err = fmt.Print(table(b.rows))
	return err
}

// putOnPath has stock juju find this very build of the plugin.
func putOnPath(dir string) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(dir, "juju-bundler")); err != nil {
		return fmt.Errorf(`cannot find the plugin, which "make build" builds: %w`, err)
	}
	return os.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
}
