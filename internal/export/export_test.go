package export_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/juju-bundler/juju-bundler/internal/export"
	"github.com/juju-bundler/juju-bundler/internal/harness/bundletest"
	"github.com/juju-bundler/juju-bundler/internal/harness/loadtest"
	"github.com/juju-bundler/juju-bundler/internal/harness/modeltest"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

func exportOf(t *testing.T, s *model.Snapshot, opts export.Options) *export.Export {
	t.Helper()
	exported, err := export.Model(s, opts)
	if err != nil {
		t.Fatal(err)
	}
	return exported
}

func TestMachineIDsNeverLeadToAnotherHostOnRecord(t *testing.T) {
	exported := exportOf(t, modeltest.Parse(t, `
machines:
  1: {name: twin, units: [a/0]}
  4: {name: node-4, units: [a/1]}
  5: {name: node-5, units: [b/0]}
  6: {name: twin, units: [a/2]}
  7: {name: "12", units: [c/0]}
record:
  bindings:
    - {id: 1, machine: 4, applications: [a]}
    - {id: 1, machine: 5, applications: [b]}
    - {id: 6, machine: 9, applications: [a]}`), export.Options{})
	want := map[string]string{"0": "1", "1": "node-4", "5": "node-5", "2": "6", "7": "7"}
	if diff := cmp.Diff(want, exported.Hosts); diff != "" {
		t.Errorf("hosts (-want +got):\n%s", diff)
	}
}

func TestWhatABundleCannotSayIsNamed(t *testing.T) {
	exported := exportOf(t, modeltest.Parse(t, `
machines:
  0: {name: node-0}
  0/lxd/0: {units: [a/0, a/1]}
  1: {name: node-1}
applications:
  a: {resources: {bin: {uploaded: true, fingerprint: ab}, doc: {uploaded: true}}}
  own: {local: true}
  old: {base: ubuntu@18.04}`), export.Options{})
	bundletest.CheckProblems(t, exported.Problems,
		"warning: Juju 3 does not support ubuntu@18.04",
		"warning: a: resource doc is left out, since a deploy could not tell",
		"warning: a: uploaded resources are left out: bin",
		"warning: machines with no units are left out...: 1 (node-1)",
		"warning: own runs local:",
		"warning: these units get a container of their own...: a/1")
}

func TestUnknownDeploymentIsAnError(t *testing.T) {
	s := modeltest.Parse(t, "applications: {a: {}}")
	s.Record.Deployments = map[string]record.Deployment{"shop": {Applications: []string{"a"}}}
	bundletest.CheckProblems(t, exportOf(t, s, export.Options{Name: "shpo"}).Problems,
		`error: the model has no deployment named "shpo" on record (did you mean "shop"?)`)
}

func TestSecretFilesStayInTheirDirectory(t *testing.T) {
	s := modeltest.Parse(t, `applications: {a: {annotations: {"../../token": x, "a b/é-key": x}}}`)
	got := slices.Sorted(maps.Keys(exportOf(t, s, export.Options{Secrets: export.IncludeSecrets}).Files))
	want := []string{"secrets/a/annotations/%2E.%2F..%2Ftoken", "secrets/a/annotations/a%20b%2F%C3A9-key"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("files (-want +got):\n%s", diff)
	}
}

func TestJujuSecretIsExportedByName(t *testing.T) {
	const id = "d0f4t2vmp25c77tq8p0g"
	s := modeltest.Parse(t, "applications: {a: {}}")
	s.Secrets = model.Secrets{{ID: id, Name: "db-users"}}
	s.Applications["a"].Settings.Options = map[string]model.Option{"users": {Value: "secret:" + id, Type: "secret", Set: true}}
	text := loadtest.Render(t, exportOf(t, s, export.Options{}).Bundle)
	if !strings.Contains(text, "users: secret:db-users\n") || loadtest.MustLoad(t, text).Secrets["db-users"] == nil {
		t.Errorf("got:\n%s", text)
	}
}
