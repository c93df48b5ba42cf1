package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/testbed"
)

// sample is one timed command.
type sample struct {
	elapsed       time.Duration
	calls, writes int
	// peak is the most memory that any one of its processes held, in bytes.
	peak int64
	// cpu is the processor time that they used.
	cpu time.Duration
}

// row holds the samples of one kind of work.
type row struct {
	name           string
	other, bundler []sample
}

type bench struct {
	server  *testbed.Server
	dir     string
	bundler tool
	// other is nil if Bundler is measured alone.
	other *tool
	rows  []*row
}

func (b *bench) row(name string) *row {
	if i := slices.IndexFunc(b.rows, func(r *row) bool { return r.name == name }); i >= 0 {
		return b.rows[i]
	}
	b.rows = append(b.rows, &row{name: name})
	return b.rows[len(b.rows)-1]
}

// comparison returns the table that compares Bundler with the other tool.
func (b *bench) comparison(o options) (string, error) {
	trials, err := o.trials()
	if err != nil {
		return "", err
	}
	for _, t := range trials {
		for range o.runs {
			if err := b.compare(t); err != nil {
				return "", err
			}
		}
	}
	return table(cmp.Or(b.other, &tool{name: "Stock"}).name, b.rows), nil
}

// compare puts each tool through a trial in turn, so that a change in the host's
// load falls on both.
func (b *bench) compare(t trial) error {
	samples, ours, err := b.try(t, b.bundler)
	if err != nil {
		return err
	}
	for i, name := range t.rows {
		r := b.row(name)
		r.bundler = append(r.bundler, samples[i])
	}
	if b.other == nil || (t.beyondStock && b.other.plugin == "") {
		return nil
	}
	samples, theirs, err := b.try(t, *b.other)
	if err != nil {
		return err
	}
	for i, name := range t.rows {
		r := b.row(name)
		r.other = append(r.other, samples[i])
	}
	if diff := ours.Diff(theirs); diff != "" {
		log.Printf("warning: the two did not build the same, so the times may not compare:\n%s", diff)
	}
	return nil
}

// try returns a sample for each row of the trial, and what the first run built.
func (b *bench) try(t trial, with tool) (samples []sample, built testbed.Facts, err error) {
	session, bundle, err := b.open(t.path, t.text)
	if err != nil {
		return nil, nil, err
	}
	defer func() { err = errors.Join(err, session.Close()) }()
	args := []string{"deploy", bundle, "--trust"}
	if t.dryRun {
		args = append(args, "--dry-run")
	}
	for _, name := range t.rows {
		s, err := measurePaused(session, t.link, with.command(session, args...))
		if err == nil && built == nil {
			built, err = session.Facts()
		}
		if err != nil {
			return nil, nil, err
		}
		log.Printf("%s: %s took %s", name, with.name, seconds(s.elapsed))
		samples = append(samples, s)
	}
	return samples, built, nil
}

// open returns a new model that is ready for a bundle: the file at path, or else text.
func (b *bench) open(path, text string) (session *testbed.Session, bundle string, err error) {
	dir, err := os.MkdirTemp(b.dir, "")
	if err != nil {
		return nil, "", err
	}
	if bundle = path; path == "" {
		bundle = filepath.Join(dir, "bundle.yaml")
		if err := os.WriteFile(bundle, []byte(text), 0o600); err != nil {
			return nil, "", err
		}
	}
	if session, err = b.server.Open(dir); err != nil {
		return nil, "", err
	}
	if err := sandbox(session, []string{"publish", bundle}, []string{"prepare", bundle}); err != nil {
		return nil, "", errors.Join(err, session.Close())
	}
	return session, bundle, nil
}

// measurePaused stops the simulated agents meanwhile, so that their work does not
// compete for the host.
func measurePaused(session *testbed.Session, link delays, command *exec.Cmd) (sample, error) {
	err := sandbox(session, []string{"pause"},
		[]string{"link", "--delay", link.controller.String()}, []string{"charmhub", "--delay", link.charmhub.String()})
	if err != nil {
		return sample{}, err
	}
	s, err := measure(session, command)
	return s, errors.Join(err, sandbox(session, []string{"link", "--reset"}, []string{"resume"}))
}

// measure times one command.
func measure(session *testbed.Session, command *exec.Cmd) (sample, error) {
	if err := sandbox(session, []string{"calls", "--reset"}); err != nil {
		return sample{}, err
	}
	var output bytes.Buffer
	command.Stdout, command.Stderr = &output, &output
	start := time.Now()
	if err := command.Run(); err != nil {
		return sample{}, fmt.Errorf("juju %s: %w\n%s", strings.Join(command.Args[1:], " "), err, &output)
	}
	elapsed, state := time.Since(start), command.ProcessState
	calls, writes, err := session.Calls()
	return sample{elapsed: elapsed, calls: len(calls), writes: len(writes), peak: peakMemory(state), cpu: state.UserTime() + state.SystemTime()}, err
}

func sandbox(session *testbed.Session, commands ...[]string) error {
	for _, args := range commands {
		if _, err := session.Run("sandbox", args...); err != nil {
			return err
		}
	}
	return nil
}
