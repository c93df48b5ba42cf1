package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/savedstatus"
)

// input is a file, as large as the limits allow in a shape of its own.
type input struct {
	name  string
	parts []part
}

const oneApplication = "applications:\n  a:\n    charm: a\n"

// largestBundles each come within two hundredths of a limit on values, text or units.
func largestBundles() []input {
	applications := func(count int) part { return numbered(count, "  a#: {charm: a}\n") }
	return []input{
		{"Aliases of 1,000 options", []part{
			text("variables: {a: &a {charm: a, options: {"), numbered(1000, "o#: 1,"), text("}}}\napplications:\n"), numbered(495, "  a#: *a\n"),
		}},
		{"Aliases of a long text", []part{
			text(`variables: {t: &t "` + strings.Repeat(`a\tb `, 250_000) + "\"}\napplications:\n"), numbered(66, "  a#: {charm: a, options: {o: *t}}\n"),
		}},
		{"499,000 options", []part{text(oneApplication + "    options:\n"), numbered(499_000, "      o#: v#\n")}},
		{"332,000 relations", []part{text(oneApplication + "  b: {charm: b}\nrelations:\n"), numbered(332_000, "- [a:e#, b]\n")}},
		{"199,000 machines with containers, 99,000 applications", []part{
			text("machines:\n"), numbered(199_000, "  #: {}\n"),
			text(oneApplication + "    to: ["), numbered(199_000, "'lxd:#',"), text("]\n"), applications(99_000),
		}},
		{"200,000 units in containers, 249,000 applications", []part{
			text(oneApplication + "    num_units: 200000\n    to: ['lxd:new']\n"), applications(249_000),
		}},
	}
}

// largestStatuses are real in shape, or else the costliest for their size and number of values.
func largestStatuses() []input {
	const values = savedstatus.MaxValues - 100
	json := func(start string, items part, end string) []part {
		return padded(savedstatus.MaxSize, []part{text(`{"model":{"name":"m"},` + start), items, text(end + `,"padding":"`)}, `"}`)
	}
	return []input{
		{"Status of 40,000 machines, JSON", statusJSON(40_000)},
		{"Status of 40,000 machines, YAML", statusYAML(40_000)},
		{"Status of bare machines, JSON", json(`"machines":{`, joined(199_000, `"#":{}`, ","), "}")},
		{"Status of bare units, JSON", json(`"applications":{"a":{"units":{`, joined(values/2, `"a/#":{}`, ","), "}}}")},
		{"Status of bare relations, JSON", json(`"applications":{"a":{"relations":{"e":[`, joined(values, `"a#"`, ","), "]}}}")},
		{"Status of bare units, YAML", padded(savedstatus.MaxSize, []part{
			text("model: {name: m}\napplications: {a: {units: {"), numbered(values, "a/#,"), text("}}}\npadding: "),
		}, "\n")},
	}
}

// limits measures the memory that the largest inputs take.
func (b *bench) limits() (table, error) {
	rows := table{{"Input", "`render --origins`", "Plan, as text", "Plan, as JSON"}}
	plan := []string{"deploy", bundleFile, "--dry-run", "--from-status", statusFile}
	planJSON := slices.Concat(plan, []string{"--format", "json"})
	measure := func(name string, bundle, status []part, commands ...[]string) error {
		return b.inNewModel(func(m model) error {
			if err := errors.Join(m.write(bundleFile, bundle...), m.write(statusFile, status...)); err != nil {
				return err
			}
			cells := make([]string, len(rows[0])-len(commands))
			cells[0] = name
			for _, args := range commands {
				s, err := m.measure(args...)
				if err != nil {
					return err
				}
				cells = append(cells, mebibytes(s.peak))
			}
			rows.add(cells...)
			return nil
		})
	}
	for _, in := range largestBundles() {
		if err := measure(in.name, in.parts, []part{text("model: {name: m}")}, []string{"render", bundleFile, "--origins"}, plan, planJSON); err != nil {
			return nil, err
		}
	}
	for _, in := range largestStatuses() {
		if err := measure(in.name, []part{text("applications: {b: {charm: b, num_units: 1}}")}, in.parts, plan, planJSON); err != nil {
			return nil, err
		}
	}
	return rows, nil
}
