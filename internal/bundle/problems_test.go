package bundle_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestProblemsNameTheFaultyValue(t *testing.T) {
	var scenarios []scenario
	for keys, problem := range map[string]string{
		"devices: {GPU: '1,gpu'}":                               `device name "GPU" is not valid (use lower-case letters`,
		"resources: {'': 1}":                                    "the resource has no name",
		"resources: {image: [x]}":                               `resource "image" must be a single value, not a list (quote text`,
		"annotations: {'': x}":                                  "an annotation has an empty key, which Juju refuses",
		"num_units: 1, to: ['']":                                `the placement is empty (write "new" for a new machine)`,
		"exposed-endpoints: {web: {expose-to-cidrs: ['']}}":     "the CIDR is empty",
		"exposed-endpoints: {web: {expose-to-spaces: {a: b}}}":  "space must be a list, not a mapping",
		"exposed-endpoints: {web: {expose-to-spaces: a, x: b}}": `unknown exposed endpoint key "x" is ignored`,
	} {
		scenarios = append(scenarios, scenario{
			name: keys, text: "applications: {a: {charm: a, " + keys + "}}", problems: []string{"...b.yaml:1: " + problem},
		})
	}
	runScenarios(t, scenarios)
}

func TestProblemsCutLongNamesAndListsShort(t *testing.T) {
	many := "applications:\n"
	for i := range 14 {
		many += fmt.Sprintf("  a%d: {charm: a}\n", i+1)
	}
	runScenarios(t, []scenario{{
		name:     "a name",
		text:     "applications: {a: {charm: a, series: " + strings.Repeat("é", 81) + "}}",
		problems: []string{`error: b.yaml:1: unknown series "` + strings.Repeat("é", 80) + `"`},
	}, {
		name:     "a list",
		text:     many + "relations: [[a1, mysql]]",
		problems: []string{`error: b.yaml:16: the relation names "mysql"...(choose from a1, a2, ...a11, a12 and 2 more)`},
	}})
}
