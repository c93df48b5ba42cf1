package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/juju-bundler/juju-bundler/internal/harness/testbed"
)

// trips counts the round trips of a first deploy and of its rerun, on a link so slow
// that nothing else matters. The baselines are one call at a time, and the floor.
func (b *bench) trips() (table, error) {
	rows := table{{"Work", "Time, in round trips", "At `--parallel 1`", "Floor", "Calls", "Writes"}}
	for _, work := range []struct {
		name  string
		rerun bool
	}{{"First deploy", false}, {"Unchanged rerun", true}} {
		var least int
		byDefault := func(m model) (sample, error) {
			s, err := b.slowDeploy(m, work.rerun)
			if err != nil {
				return s, err
			}
			events, err := os.ReadFile(filepath.Join(m.Dir, outputFile))
			if err != nil {
				return s, err
			}
			least, err = floor(s.calls, events)
			return s, err
		}
		serially := func(m model) (sample, error) { return b.slowDeploy(m, work.rerun, "--parallel", "1") }
		samples, err := b.inTurn(byDefault, serially)
		if err != nil {
			return nil, err
		}
		s, serial := samples[0], samples[1]
		rows.add(work.name, ratio(s.elapsed, b.rtt), ratio(serial.elapsed, b.rtt), strconv.Itoa(least), thousands(len(s.calls)), thousands(len(s.writes)))
	}
	return rows, nil
}

// slowDeploy measures a deploy over the slow link. The simulated agents are paused, so
// that their work does not compete for the host.
func (b *bench) slowDeploy(m model, rerun bool, flags ...string) (sample, error) {
	bundle := cmp.Or(b.bundle, bundleFile)
	if err := m.write(bundleFile, text(testbed.CloudBundle())); err != nil {
		return sample{}, err
	}
	if err := m.publish(bundle); err != nil {
		return sample{}, err
	}
	deploy := []string{"deploy", bundle, "--trust", "--format", "json"}
	if rerun {
		if _, err := m.Run(m.plugin, deploy...); err != nil {
			return sample{}, fmt.Errorf("cannot deploy before the rerun: %w", err)
		}
	}
	if err := m.sandbox([]string{"pause"}, []string{"link", "--delay", b.rtt.String()}); err != nil {
		return sample{}, err
	}
	return m.measure(slices.Concat(deploy, flags)...)
}
