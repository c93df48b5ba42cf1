package main

import (
	"fmt"
	"slices"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/testbed"
)

// delays are what the link adds. The zero value is plain loopback.
type delays struct{ controller, charmhub time.Duration }

// trial is one deploy to measure.
type trial struct {
	plugin string
	// The bundle is the file at path, or else text.
	path, text string
	flags      []string
	link       delays
	// rerun says that the bundle is deployed beforehand.
	rerun bool
}

// comparison is a row of the table.
type comparison struct {
	name, baselineName string
	subject, baseline  trial
}

// comparisons returns those that the options ask for.
func (o options) comparisons() []comparison {
	first := trial{plugin: o.plugin, path: o.bundle, text: testbed.CloudBundle(), link: o.slow}
	rerun := first
	rerun.rerun = true

	var chosen []comparison
	for _, c := range []comparison{
		{"First deploy, slow link", "`--parallel 1`", first, first.serial()},
		{"Unchanged rerun, slow link", "`--parallel 1`", rerun, rerun.serial()},
		{"Unchanged rerun, slow link", "The first deploy", rerun, first},
		o.tenfold(1),
		o.tenfold(10),
	} {
		if o.against != "" {
			c.baselineName, c.baseline = "The other build", c.subject
			c.baseline.plugin = o.against
		}
		repeated := slices.ContainsFunc(chosen, func(d comparison) bool { return d.name == c.name && d.baselineName == c.baselineName })
		if o.only.MatchString(c.name) && !repeated {
			chosen = append(chosen, c)
		}
	}
	return chosen
}

func (t trial) serial() trial {
	t.flags = []string{"--parallel", "1"}
	return t
}

// tenfold compares the dry runs of two bundles, one with ten times the units of the other.
func (o options) tenfold(applications int) comparison {
	dryRun := func(units int) (string, trial) {
		size := fmt.Sprintf("%d × %s units", applications, thousands(units/applications))
		return size, trial{plugin: o.plugin, text: testbed.LargeBundle(units, applications), flags: []string{"--dry-run"}}
	}
	largeSize, large := dryRun(10 * o.units)
	smallSize, small := dryRun(o.units)
	return comparison{"Dry run, " + largeSize, smallSize, large, small}
}
