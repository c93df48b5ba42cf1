package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var randomModels = flag.Uint64("models", 6, "how many random models to export")

// randomCharms are the files of the charms that a random model runs.
var randomCharms = map[string]string{
	"service/metadata.yaml": `
name: service
summary: s
description: d
provides: {sql: {interface: sql}}
requires: {backend: {interface: sql}}
resources: {tools: {type: file, filename: tools.tgz}}
storage: {logs: {type: filesystem, multiple: {range: 0-2}}}`,
	"service/config.yaml": `
options:
  text: {type: string, default: usual}
  password: {type: string}
  port: {type: int}
  ratio: {type: float}
  debug: {type: boolean}`,
	"agent/metadata.yaml": "{name: agent, summary: s, description: d, subordinate: true, requires: {host: {interface: juju-info, scope: container}}}",
	"tools.tgz":           "tools of our own",
}

// awkwardTexts are values that a careless writer of YAML would change.
var awkwardTexts = []string{"", "yes", "null", "~", "007", "1e3", "1.10", "2024-01-01", "a: b", "- a", "#a", " a ", "a\nb\n", "é\t☃", `"a"`, "{a}", "*a"}

// TestExportOfRandomModels deploys a random bundle, and then changes its model by hand.
func TestExportOfRandomModels(t *testing.T) {
	needSandbox(t)
	t.Parallel()
	for seed := range *randomModels {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			m := randomModel{newRig(t, filepath.Join(dir, "bundle.yaml")), rand.New(rand.NewPCG(seed, 0))}
			// A container keeps the constraints that it was made with, and a bundle has only its application's.
			m.ignored = append(m.ignored, regexp.MustCompile(`^machines\..*/lxd/.*\.constraints$`))
			for name, text := range randomCharms {
				m.check(os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
				m.check(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
			}
			applications := []string{"a", "b", "c", "d"}[:1+m.IntN(4)]
			text := m.bundleOf(applications)
			t.Log(text)
			m.check(os.WriteFile(m.bundle, []byte(text), 0o600))
			m.must("sandbox", "publish-charm", filepath.Join(dir, "service"), "--revision", "3", "--resource", "tools=2")
			m.must("sandbox", "publish-charm", filepath.Join(dir, "agent"))
			m.must("sandbox", "prepare", m.bundle)
			m.check(m.bundler("deploy", "--trust"))
			for range m.IntN(5) {
				m.must("sandbox", "settle")
				m.changeByHand(m.pick(applications...))
			}
			// The export must hold to what is deployed, and not to this.
			m.must("sandbox", "publish-charm", filepath.Join(dir, "service"), "--revision", "4", "--resource", "tools=5")
			m.must("sandbox", "settle")
			m.checkRoundTrip(m.bundle, nil)
		})
	}
}

type randomModel struct {
	*rig
	*rand.Rand
}

func (m randomModel) pick(from ...string) string {
	return from[m.IntN(len(from))]
}

// some returns each of the entries or not, as a YAML mapping's.
func (m randomModel) some(entries ...string) string {
	return strings.Join(slices.DeleteFunc(entries, func(string) bool { return m.IntN(2) == 0 }), ", ")
}

func (m randomModel) text() string {
	return strconv.Quote(m.pick(awkwardTexts...))
}

func (m randomModel) bundleOf(applications []string) string {
	var specs, relations, overlay []string
	for i, name := range applications {
		specs = append(specs, name+": "+m.application(applications[:i]))
		if i > 0 && m.IntN(2) == 0 {
			relations = append(relations, fmt.Sprintf("[%s:backend, %s:sql]", name, m.pick(applications[:i]...)))
		}
		if m.IntN(3) == 0 {
			relations = append(relations, fmt.Sprintf("[agent, %s]", name))
		}
		overlay = append(overlay, fmt.Sprintf("%s: {%s}", name, m.some(
			"offers: {"+name+"-offer: {endpoints: [sql]}}", "exposed-endpoints: {sql: {expose-to-cidrs: [10.0.0.0/8]}}",
		)))
	}
	return fmt.Sprintf("{%s}\n---\n{applications: {%s}}\n", strings.Join([]string{
		"name: " + m.pick(`""`, "shop"), "default-base: " + m.pick("ubuntu@22.04", "ubuntu@24.04"),
		fmt.Sprintf("machines: {0: {%s}, 5: {}}", m.some("constraints: cores=2", "annotations: {rack: "+m.text()+"}")),
		"applications: {agent: {charm: agent}, anchor: {charm: service, num_units: 2, to: [0, 5]}, " + strings.Join(specs, ",\n  ") + "}",
		"relations: [" + strings.Join(relations, ", ") + "]",
	}, ",\n"), strings.Join(overlay, ", "))
}

func (m randomModel) application(earlier []string) string {
	var to []string
	for range 1 + m.IntN(3) {
		to = append(to, m.pick("", "lxd:")+m.pick("0", "5", "new", m.pick(append(slices.Clone(earlier), "anchor")...)+"/0"))
	}
	// No container can be asked for two units of one application.
	to = slices.Compact(slices.Sorted(slices.Values(to)))
	options := m.some("text: "+m.text(), "password: "+m.text(), "port: "+m.pick("0", "-1", "9007199254740993"), "ratio: "+m.pick("0.1", "100000", "1e21"), "debug: false")
	return fmt.Sprintf(`{charm: service, num_units: %d, to: ["%s"], options: {%s}, %s}`, len(to), strings.Join(to, `", "`), options, m.some(
		"constraints: "+m.pick("mem=2G", "cores=2 arch=amd64"), "trust: true", "annotations: {note: "+m.text()+"}",
		"storage: {logs: "+m.pick(`"rootfs,1G"`, `"tmpfs,2,512M"`)+"}", "resources: {tools: "+m.pick("2", "./tools.tgz")+"}",
	))
}

func (m randomModel) changeByHand(application string) {
	changes := [][]string{
		{"config", application, "text=" + m.pick(awkwardTexts[1:]...)},
		{"add-unit", application, "--to", m.pick("0", "lxd:0", "lxd")},
		{"add-unit", application},
		{"expose", application, "--to-cidrs", m.pick("192.0.2.0/24", "0.0.0.0/0,::/0")},
		{"deploy", "service", fmt.Sprint("extra", m.Uint32()), "-n", m.pick("1", "2")},
		{"set-constraints", application, "arch=amd64 mem=3G"},
	}
	change := changes[m.IntN(len(changes))]
	m.t.Log("juju", change)
	m.must("juju", change...)
}
