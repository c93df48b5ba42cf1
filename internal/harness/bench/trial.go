package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/testbed"
)

// delays are what the link adds. The zero value is plain loopback.
type delays struct{ controller, charmhub time.Duration }

// trial is some runs of one bundle, one after another on a model that starts empty.
type trial struct {
	// rows names each run.
	rows []string
	// The bundle is the file at path, or else text.
	path, text string
	link       delays
	dryRun     bool
	// beyondStock marks a bundle that stock would take hours over.
	beyondStock bool
}

func (o options) trials() ([]trial, error) {
	path, text := "", testbed.CloudBundle()
	if o.bundle != "" {
		var err error
		if path, err = filepath.Abs(o.bundle); err != nil {
			return nil, err
		}
	}
	dryRun := func(units, applications int) trial {
		name := fmt.Sprintf("Dry run, %d × %s units", applications, thousands(units/applications))
		return trial{rows: []string{name}, text: testbed.LargeBundle(units, applications), dryRun: true, beyondStock: units > o.units}
	}
	trials := slices.DeleteFunc([]trial{
		{rows: []string{"First deploy, loopback"}, path: path, text: text},
		{rows: []string{"First deploy, slow link", "Unchanged rerun, slow link"}, path: path, text: text, link: o.slow},
		// Stock's cost grows with the square of one application's units, so the shape matters.
		dryRun(o.units, 1), dryRun(10*o.units, 1),
		dryRun(o.units, 10), dryRun(10*o.units, 10),
	}, func(t trial) bool { return !slices.ContainsFunc(t.rows, o.only.MatchString) })
	if len(trials) == 0 {
		return nil, errors.New("no row matches -only")
	}
	return trials, nil
}
