package load_test

import (
	"maps"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/harness/bundletest"
	"github.com/juju-bundler/juju-bundler/internal/harness/loadtest"
	"github.com/juju-bundler/juju-bundler/internal/load"
)

func TestUnitCountsNameTheirVar(t *testing.T) {
	b, problems := loadtest.Load(t, `
variables: {size: &n 1, unset: &m 1, hosts: &hosts [new], shape: &shape {scale: 1}}
applications:
  counted: {charm: a, num_units: *n}
  placed: {charm: a, to: *hosts}
  merged: {charm: a, <<: *shape}
  overlaid: {charm: a, num_units: *n}
  default: {charm: a, num_units: *m}`,
		load.Options{Vars: []string{"n=3", "hosts=[new, new]", "shape={scale: 4}"}}, "applications: {overlaid: {num_units: 2}}")
	bundletest.CheckProblems(t, problems, `note: --var hosts:1: an application with "to"`)
	for name, want := range map[string]string{"counted": "size", "placed": "hosts", "merged": "shape", "overlaid": "", "default": ""} {
		if got := b.Applications[name].UnitsVariable; got != want {
			t.Errorf("%s has its count from variable %q, want %q", name, got, want)
		}
	}
}

func TestOverlayThatChangesAVariableIsPointedToVar(t *testing.T) {
	const text = "variables: {origin: &origin distro, same: &same [1], set: &set 1}\napplications: {a: {charm: a, options: {p: *origin}}}"
	b, problems := loadtest.Load(t, text, load.Options{Vars: []string{"set=3"}}, "variables:\n  origin: proposed\n  same: &same [1]\n  set: 2\n  new: 1")
	bundletest.CheckProblems(t, problems, `warning: o1.yaml:2: variable "origin" is already set at b.yaml:1...--var origin=VALUE`)
	if got := b.Applications["a"].Options["p"].Content.Reveal(); got != "distro" {
		t.Errorf("the option is %q", got)
	}
}

func TestOptionsAreSecretFromTheMomentTheyAreRead(t *testing.T) {
	archive := loadtest.Zip(t, map[string]string{"key.pem": "hunter2", "bundle.yaml": `
variables:
  admin-password: &a hunter2
  other: &api-token hunter2
  passwords: {db: &db hunter2}
  root-password: &flag unset
  region: &region shown
applications:
  a:
    charm: a
    annotations: {note: *a}
    options:
      included: include-base64://key.pem
      rootpw: &reused hunter2
      header: Bearer hunter2
      by-key: *a
      by-anchor: *api-token
      by-parent: *db
      by-flag: *flag
      by-option: *reused
      shown: *region`})
	b, problems := loadtest.Load(t, string(archive), load.Options{
		Vars: []string{"flag=hunter2"},
		Sets: []string{"a.bindpw=hunter2", "*.dbpass=hunter2"},
	})
	bundletest.CheckProblems(t, problems)
	app := b.Applications["a"]
	texts := map[string]bundle.Text{"annotation": app.Annotations["note"], "override": b.Overrides["dbpass"]}
	maps.Copy(texts, app.Options)
	if len(texts) != 12 {
		t.Errorf("got %d values, want 12", len(texts))
	}
	for name, text := range texts {
		if want := name != "shown"; text.Content.IsSecret() != want {
			t.Errorf("%s: secret is %t, want %t", name, !want, want)
		}
	}
}
