package main

import (
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/harness/testbed"
)

// commandsOfALife take a bundle from an empty model back to an empty one.
var commandsOfALife = [][]string{
	{"deploy", bundleFile},
	{"wait", bundleFile, "--settle", "0s"},
	{"export"},
	// Juju chose or made the machines of unplaced units, so they are not Bundler's.
	{"remove", bundleFile, "--wait", "--no-prompt", "--release-machines", "--timeout", "2h"},
}

// life measures each command once on a large deployment, with the simulated agents at work.
// Every shape comes at a quarter of its size too, to show how the costs grow.
func (b *bench) life() (table, error) {
	rows := table{{"Deployment"}}
	for _, args := range commandsOfALife {
		rows[0] = append(rows[0], "`"+args[0]+"`")
	}
	rows[0] = append(rows[0], "Memory")
	for _, shape := range []struct{ name, bundle string }{
		{"250 units", testbed.LargeBundle(250, 10)},
		{"1,000 units", testbed.LargeBundle(1000, 10)},
		{"65 applications, 145 relations", testbed.WideBundle(65, 145)},
		{"260 applications, 580 relations", testbed.WideBundle(260, 580)},
	} {
		err := b.inNewModel(func(m model) error {
			cells, err := m.live(shape.bundle)
			rows.add(append([]string{shape.name}, cells...)...)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return rows, nil
}

// live returns the client's processor time and calls for each command, and then their highest peak.
func (m model) live(bundle string) (cells []string, err error) {
	if err := m.write(bundleFile, text(bundle)); err != nil {
		return nil, err
	}
	if err := m.publish(bundleFile); err != nil {
		return nil, err
	}
	var peak int64
	for _, args := range commandsOfALife {
		s, err := m.measure(args...)
		if err != nil {
			return nil, err
		}
		cells, peak = append(cells, fmt.Sprintf("%s, %s", seconds(s.cpu), thousands(len(s.calls)))), max(peak, s.peak)
	}
	return append(cells, mebibytes(peak)), nil
}
