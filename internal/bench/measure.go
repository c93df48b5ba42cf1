package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/testbed"
)

// sample is one timed command.
type sample struct {
	elapsed       time.Duration
	calls, writes int
	// peak is the most memory that any one of its processes held, in bytes.
	peak int64
}

// row holds the samples of one kind of work.
type row struct {
	name           string
	stock, bundler []sample
}

type bench struct {
	server *testbed.Server
	dir    string
	stock  bool
	rows   []*row
}

func (b *bench) row(name string) *row {
	if i := slices.IndexFunc(b.rows, func(r *row) bool { return r.name == name }); i >= 0 {
		return b.rows[i]
	}
	b.rows = append(b.rows, &row{name: name})
	return b.rows[len(b.rows)-1]
}

// compare puts each tool through a trial in turn, so that a change in the host's
// load falls on both.
func (b *bench) compare(t trial) error {
	samples, ours, err := b.try(t, "bundler", "deploy")
	if err != nil {
		return err
	}
	for i, name := range t.rows {
		r := b.row(name)
		r.bundler = append(r.bundler, samples[i])
	}
	if !b.stock || t.beyondStock {
		return nil
	}
	samples, theirs, err := b.try(t, "deploy")
	if err != nil {
		return err
	}
	for i, name := range t.rows {
		r := b.row(name)
		r.stock = append(r.stock, samples[i])
	}
	if diff := ours.Diff(theirs); diff != "" {
		log.Printf("warning: Bundler did not build what stock did, so the times may not compare:\n%s", diff)
	}
	return nil
}

// try returns a sample for each row of the trial, and what the first run built.
func (b *bench) try(t trial, command ...string) (samples []sample, built testbed.Facts, err error) {
	dir, err := os.MkdirTemp(b.dir, "")
	if err != nil {
		return nil, nil, err
	}
	session, err := b.server.Open(dir)
	if err != nil {
		return nil, nil, err
	}
	defer func() { err = errors.Join(err, session.Close()) }()
	bundle := cmp.Or(t.path, filepath.Join(dir, "bundle.yaml"))
	if t.path == "" {
		err = os.WriteFile(bundle, []byte(t.text), 0o600)
	}
	if err = cmp.Or(err, sandbox(session, []string{"publish", bundle}, []string{"prepare", bundle})); err != nil {
		return nil, nil, err
	}
	args := append(slices.Clone(command), bundle, "--trust")
	if t.dryRun {
		args = append(args, "--dry-run")
	}
	for _, name := range t.rows {
		s, err := measure(session, t.link, args)
		if err == nil && built == nil {
			built, err = session.Facts()
		}
		if err != nil {
			return nil, nil, err
		}
		log.Printf("%s: juju %s took %s", name, strings.Join(command, " "), seconds(s.elapsed))
		samples = append(samples, s)
	}
	return samples, built, nil
}

// measure times one juju command. The simulated agents stand still meanwhile, so
// that their work does not compete for the host.
func measure(session *testbed.Session, link delays, args []string) (sample, error) {
	err := sandbox(session, []string{"pause"}, []string{"calls", "--reset"},
		[]string{"link", "--delay", link.controller.String()}, []string{"charmhub", "--delay", link.charmhub.String()})
	if err != nil {
		return sample{}, err
	}
	var output bytes.Buffer
	command := session.Command("juju", args...)
	command.Stdout, command.Stderr = &output, &output
	start := time.Now()
	if err := command.Run(); err != nil {
		return sample{}, fmt.Errorf("juju %s: %w\n%s", strings.Join(args, " "), err, &output)
	}
	elapsed := time.Since(start)
	calls, writes, err := session.Calls()
	s := sample{elapsed: elapsed, calls: len(calls), writes: len(writes), peak: peakMemory(command.ProcessState)}
	return s, errors.Join(err, sandbox(session, []string{"link", "--reset"}, []string{"resume"}))
}

func sandbox(session *testbed.Session, commands ...[]string) error {
	for _, args := range commands {
		if _, err := session.Run("sandbox", args...); err != nil {
			return err
		}
	}
	return nil
}
