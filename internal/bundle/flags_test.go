package bundle_test

import (
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/harness/bundletest"
	"github.com/juju-bundler/juju-bundler/internal/harness/loadtest"
	"github.com/juju-bundler/juju-bundler/internal/load"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

func TestFlagsBeatEveryFile(t *testing.T) {
	const site = `variables:
  origin: &source distro
  hosts: &hosts [new]
  plain: 1
applications:
  web: {charm: web, num_units: 2, to: *hosts, options: {p: *source}, storage: {data: 1G, logs: 1G}}`
	want := func(fields string) string { return "applications: {web: {charm: web, num_units: 2, " + fields + "}}" }
	runScenarios(t, []scenario{{
		name:     "--var reaches every file",
		text:     site,
		overlays: []string{"variables: {origin: &again x}\napplications: {web: {options: {q: *source, r: *again}, storage: }}"},
		opts:     load.Options{Vars: []string{"origin=early", "origin=a=b: [c]", "hosts=[new, lxd:new]"}},
		want:     want("to: [new, lxd:new], options: {p: &v 'a=b: [c]', q: *v, r: *v}"),
	}, {
		name: "--var takes an anchor's name, and the later name wins",
		text: site,
		opts: load.Options{Vars: []string{"origin=early", "source=0755"}},
		want: want("to: new, options: {p: 0755}, storage: {data: 1G, logs: 1G}"),
	}, {
		name:     "--set, --storage and --device come last",
		text:     site,
		overlays: []string{"applications: {web: {options: {p: overlay}}}"},
		opts: load.Options{
			Sets:    []string{"web.p=", "web.a.b=c=d", "web.trust=yes", "web.word=null"},
			Storage: []string{"web:data=ebs,5G", "web:cache"},
			Devices: []string{"web:gpu=2,gpu"},
		},
		want: want(`to: new, trust: true, options: {p: "", a.b: c=d, word: "null"}, storage: {data: "ebs,5G", logs: 1G, cache: 1}, devices: {gpu: "2,gpu"}`),
	}, {
		name: "mistakes",
		text: site,
		opts: load.Options{
			Vars:    []string{"orign=x", "plain=2", "secret"},
			Sets:    []string{"wep.p=secret", "secret", "*.trust=true"},
			Storage: []string{"data=1G", "web:data=1G,2G"},
			Devices: []string{"db:gpu=1,gpu"},
		},
		problems: []string{
			`error: --device db:gpu: the bundle has no application "db"`,
			"error: --set: the form is APP.OPTION=VALUE",
			"error: --set *.trust: trust is given to one application at a time",
			`error: --set wep.p: the bundle has no application "wep" (did you mean "web"?)`,
			"error: --storage data: for a bundle, the form is APP:NAME=DIRECTIVE",
			"error: --storage web:data: cannot read storage directive",
			"error: --var: the form is NAME=VALUE",
			`error: --var orign: no anchored value...did you mean "origin"?`,
			"error: --var plain: no anchored value",
		},
	}})
}

func TestSetForOneApplicationIsExplicit(t *testing.T) {
	b, problems := loadtest.Load(t, "applications: {a: {charm: a}}", load.Options{Sets: []string{"a.p=1", "*.p=2"}})
	bundletest.CheckProblems(t, problems)
	own := bundle.Text{Content: sensitive.Plain("1"), At: diag.Pos{File: "--set a.p"}, Bare: true, Explicit: true}
	if got := b.Applications["a"].Options["p"]; got != own {
		t.Errorf("got option %+v, want %+v", got, own)
	}
	all := bundle.Text{Content: sensitive.Plain("2"), At: diag.Pos{File: "--set *.p"}, Bare: true, Explicit: true}
	if got := b.Overrides["p"]; got != all {
		t.Errorf("got override %+v, want %+v", got, all)
	}
}
