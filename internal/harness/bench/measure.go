package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/testbed"
)

// sample is one measured command.
type sample struct {
	// cpu is the processor time that it used.
	elapsed, cpu time.Duration
	// peak is the most memory that it held, in bytes.
	peak          int64
	calls, writes []string
}

// The files of a model's directory.
const (
	bundleFile = "bundle.yaml"
	statusFile = "status"
	// outputFile has what the last command printed.
	outputFile = "output"
)

// model is an empty model of the sandbox, and a directory to run the plugin in.
type model struct {
	*testbed.Session
	plugin string
}

// inNewModel calls f with a model of its own.
func (b *bench) inNewModel(f func(model) error) (err error) {
	dir, err := os.MkdirTemp(b.dir, "")
	if err != nil {
		return err
	}
	session, err := b.server.Open(dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, session.Close(), os.RemoveAll(dir)) }()
	return f(model{session, b.plugin})
}

// sandbox runs some of its commands.
func (m model) sandbox(commands ...[]string) error {
	for _, args := range commands {
		if _, err := m.Run("sandbox", args...); err != nil {
			return err
		}
	}
	return nil
}

// publish makes the charms, spaces and pools that a bundle needs.
func (m model) publish(bundle string) error {
	return m.sandbox([]string{"publish", bundle}, []string{"prepare", bundle})
}

// measure runs the plugin once. Its output goes to a file, since on Linux a child's
// peak memory starts at its parent's, and so this process must stay small.
func (m model) measure(args ...string) (_ sample, err error) {
	if err := m.sandbox([]string{"calls", "--reset"}); err != nil {
		return sample{}, err
	}
	output, err := os.Create(filepath.Join(m.Dir, outputFile))
	if err != nil {
		return sample{}, err
	}
	defer func() { err = errors.Join(err, output.Close()) }()
	var stderr strings.Builder
	command := m.Command(m.plugin, args...)
	command.Stdout, command.Stderr = output, &stderr
	start := time.Now()
	if err := command.Run(); err != nil {
		return sample{}, fmt.Errorf("juju-bundler %s: %w\n%s", strings.Join(args, " "), err, &stderr)
	}
	state := command.ProcessState
	s := sample{elapsed: time.Since(start), cpu: state.UserTime() + state.SystemTime(), peak: peakMemory(state)}
	s.calls, s.writes, err = m.Calls()
	return s, err
}

// inTurn measures each of some commands several times, and returns their typical
// samples. They take turns, so that a change in the host's load falls on all.
func (b *bench) inTurn(commands ...func(model) (sample, error)) ([]sample, error) {
	samples := make([][]sample, len(commands))
	for range b.runs {
		for i, measure := range commands {
			err := b.inNewModel(func(m model) error {
				s, err := measure(m)
				samples[i] = append(samples[i], s)
				return err
			})
			if err != nil {
				return nil, err
			}
		}
	}
	results := make([]sample, len(commands))
	for i := range samples {
		results[i] = typical(samples[i])
	}
	return results, nil
}

// typical returns the sample of median time, with the highest peak of all.
func typical(samples []sample) sample {
	byTime := slices.SortedFunc(slices.Values(samples), func(a, b sample) int { return int(a.elapsed - b.elapsed) })
	median := byTime[len(byTime)/2]
	for _, s := range samples {
		median.peak = max(median.peak, s.peak)
	}
	return median
}
