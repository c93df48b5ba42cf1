package main

import (
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/harness/testbed"
)

// scaling returns a table of the whole life of large deployments, once each. Every
// shape comes at a quarter of its size too, to show how the costs grow.
func (b *bench) scaling(o options) (string, error) {
	var text strings.Builder
	text.WriteString("| Deployment | Command | Time | Client's processor time | Calls (writes) | Memory |\n|---|---|---|---|---|---|\n")
	for _, shape := range []struct{ name, bundle string }{
		{"250 units", testbed.LargeBundle(250, 10)},
		{"1,000 units", testbed.LargeBundle(1000, 10)},
		{"65 applications, 145 relations", testbed.WideBundle(65, 145)},
		{"260 applications, 580 relations", testbed.WideBundle(260, 580)},
	} {
		if !o.only.MatchString(shape.name) {
			continue
		}
		rows, err := b.wholeLife(o.plugin, shape.name, shape.bundle)
		if err != nil {
			return "", err
		}
		text.WriteString(rows)
	}
	return text.String(), nil
}

// wholeLife returns a row for each command, with the simulated agents at work.
func (b *bench) wholeLife(plugin, name, text string) (rows string, err error) {
	session, bundle, err := b.open("", text)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, session.Close()) }()
	for _, args := range [][]string{
		{"deploy", bundle},
		{"wait", bundle, "--settle", "0s"},
		{"diff", bundle},
		{"export"},
		// Juju chose or made the machines of unplaced units, so they are not Bundler's.
		{"remove", bundle, "--wait", "--no-prompt", "--release-machines", "--timeout", "2h"},
	} {
		s, err := measure(session, session.Command(plugin, args...))
		if err != nil {
			return "", err
		}
		d := describe(s)
		row := fmt.Sprintf("| %s | `%s` | %s | %s | %s | %s |\n", name, args[0], d.time, seconds(s.cpu), d.calls, d.memory)
		log.Print(row)
		rows += row
	}
	return rows, nil
}
