// Command bench measures Bundler on the sandbox, and prints the tables of
// docs/performance.md. "make bench" runs it.
//
// The sandbox is not Juju, so a time means little alone. Each is given in round
// trips, or beside that of a smaller input in the same run.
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
	bundle, plugin string
	// example is the directory of the example site.
	example string
	runs    int
	rtt     time.Duration
	only    *regexp.Regexp
}

// bench is a sandbox, and a directory for its sessions.
type bench struct {
	options
	server *testbed.Server
	dir    string
}

func main() {
	log.SetFlags(0)
	o := options{only: regexp.MustCompile("")}
	flag.Func("bundle", "count the round trips of this `file`, in place of a generated bundle", existing(&o.bundle))
	flag.StringVar(&o.plugin, "plugin", "bin/juju-bundler", "the `program` to measure")
	flag.StringVar(&o.example, "example", "testdata/site", "the `directory` of the example site")
	flag.IntVar(&o.runs, "runs", 3, "how many times to measure each row of trips, site, fetch and growth")
	flag.DurationVar(&o.rtt, "rtt", 200*time.Millisecond, "the round trip of the slow link")
	flag.Func("only", "print only the tables that match this `regexp`: trips, site, fetch, resource, growth, life, limits", func(text string) (err error) {
		o.only, err = regexp.Compile(text)
		return err
	})
	if flag.Parse(); flag.NArg() > 0 || o.runs < 1 || o.rtt <= 0 {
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
	b := &bench{options: o}
	if b.dir, err = os.MkdirTemp("", "bench"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.dir)) }()
	if b.server, err = testbed.Start(testbed.Release()); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, b.server.Stop()) }()

	printed := false
	for _, t := range []struct {
		name    string
		measure func() (table, error)
	}{{"trips", b.trips}, {"site", b.site}, {"fetch", b.fetch}, {"resource", b.resource}, {"growth", b.growth}, {"life", b.life}, {"limits", b.limits}} {
		if !o.only.MatchString(t.name) {
			continue
		}
		rows, err := t.measure()
		if err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
		fmt.Println(rows)
		printed = true
	}
	if !printed {
		return errors.New("no table matches -only")
	}
	return nil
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
