package main

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/testbed"
)

// sample is one timed command.
type sample struct {
	elapsed       time.Duration
	calls, writes int
	// peak is the most memory that it held, in bytes.
	peak int64
	// cpu is the processor time that it used.
	cpu time.Duration
}

// row holds the samples of a comparison's two sides.
type row struct {
	name, baselineName string
	subject, baseline  []sample
}

type bench struct {
	server *testbed.Server
	dir    string
}

// comparison returns the table of ratios.
func (b *bench) comparison(o options) (string, error) {
	comparisons := o.comparisons()
	if len(comparisons) == 0 {
		return "", errors.New("no row matches -only")
	}
	var rows []row
	for _, c := range comparisons {
		r, err := b.compare(c, o.runs)
		if err != nil {
			return "", err
		}
		rows = append(rows, r)
	}
	return table(rows), nil
}

// compare measures each side in turn, so that a change in the host's load falls on both.
func (b *bench) compare(c comparison, runs int) (row, error) {
	r := row{name: c.name, baselineName: c.baselineName}
	for range runs {
		subject, err := b.try(c.subject)
		if err != nil {
			return row{}, err
		}
		baseline, err := b.try(c.baseline)
		if err != nil {
			return row{}, err
		}
		log.Printf("%s: %s against %s", c.name, seconds(subject.elapsed), seconds(baseline.elapsed))
		r.subject, r.baseline = append(r.subject, subject), append(r.baseline, baseline)
	}
	return r, nil
}

// try measures a trial on a new model.
func (b *bench) try(t trial) (_ sample, err error) {
	session, bundle, err := b.open(t.path, t.text)
	if err != nil {
		return sample{}, err
	}
	defer func() { err = errors.Join(err, session.Close()) }()
	args := append([]string{"deploy", bundle, "--trust"}, t.flags...)
	if t.rerun {
		if _, err := session.Run(t.plugin, args...); err != nil {
			return sample{}, err
		}
	}
	return measurePaused(session, t.link, session.Command(t.plugin, args...))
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
		return sample{}, fmt.Errorf("juju-bundler %s: %w\n%s", strings.Join(command.Args[1:], " "), err, &output)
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
