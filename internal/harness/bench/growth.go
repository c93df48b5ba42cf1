package main

import (
	"errors"

	"github.com/juju-bundler/juju-bundler/internal/harness/testbed"
)

// growth compares the plan of each input with that of one ten times its size.
func (b *bench) growth() (table, error) {
	rows := table{{"Plan", "Size", "Time", "Ratio", "Memory"}}
	for _, work := range []struct {
		name string
		size int
		plan func(m model, size int) (sample, error)
	}{
		{"Units of one application", 5000, dryRun(1)},
		{"Units of ten applications", 5000, dryRun(10)},
		{"Machines, `--from-status` JSON", 2000, fromStatus(statusJSON)},
		{"Machines, `--from-status` YAML", 2000, fromStatus(statusYAML)},
	} {
		samples, err := b.inTurn(
			func(m model) (sample, error) { return work.plan(m, work.size) },
			func(m model) (sample, error) { return work.plan(m, 10*work.size) },
		)
		if err != nil {
			return nil, err
		}
		small, large := samples[0], samples[1]
		rows.add(work.name, thousands(work.size)+"; "+thousands(10*work.size), seconds(small.elapsed)+"; "+seconds(large.elapsed),
			ratio(large.elapsed, small.elapsed), mebibytes(small.peak)+"; "+mebibytes(large.peak))
	}
	return rows, nil
}

// dryRun plans units for an empty model, over plain loopback.
func dryRun(applications int) func(model, int) (sample, error) {
	return func(m model, units int) (sample, error) {
		if err := m.write(bundleFile, text(testbed.LargeBundle(units, applications))); err != nil {
			return sample{}, err
		}
		if err := m.publish(bundleFile); err != nil {
			return sample{}, err
		}
		return m.measure("deploy", bundleFile, "--dry-run")
	}
}

// fromStatus plans a bundle that is deployed already, and so infers each machine's mapping.
func fromStatus(status func(machines int) []part) func(model, int) (sample, error) {
	return func(m model, machines int) (sample, error) {
		if err := errors.Join(m.write(bundleFile, text(testbed.LargeBundle(machines, 1))), m.write(statusFile, status(machines)...)); err != nil {
			return sample{}, err
		}
		return m.measure("deploy", bundleFile, "--dry-run", "--from-status", statusFile)
	}
}
