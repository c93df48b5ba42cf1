package testbed

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const exampleBundle = `
series: noble
machines:
  "0": {constraints: mem=2G}
applications:
  db: {charm: "ch:db", channel: latest/edge, num_units: 1, to: ["0"], options: {port: 5432}}
  web: {charm: web, num_units: 1, to: ["lxd:db"], bindings: {"": outer}}
relations:
  - [web, "db:sql"]
---
applications:
  db:
    offers: {ledger: {endpoints: [sql]}}
`

// exampleModel is that bundle deployed, with machine 7 as its machine 0.
var exampleModel = Facts{
	"applications.db.base":                    "ubuntu@24.04",
	"applications.db.bindings.sql":            "alpha",
	"applications.db.channel":                 "edge",
	"applications.db.charm":                   "db",
	"applications.db.constraints":             "arch=amd64",
	"applications.db.num_units":               "1",
	"applications.db.offers.ledger.acl.admin": "admin",
	"applications.db.offers.ledger.endpoints": "sql",
	"applications.db.options.port":            "5432",
	"applications.db.revision":                "3",
	"applications.web.base":                   "ubuntu@24.04",
	"applications.web.bindings.":              "outer",
	"applications.web.bindings.db":            "outer",
	"applications.web.channel":                "latest/stable",
	"applications.web.charm":                  "web",
	"applications.web.num_units":              "1",
	"machines.7.base":                         "ubuntu@24.04",
	"machines.7.constraints":                  "mem=2048M",
	"machines.7/lxd/(web#0).base":             "ubuntu@24.04",
	"machines.7/lxd/(web#0).constraints":      "spaces=outer",
	"relations.db:sql web:db":                 "related",
	"units.db#0.machine":                      "7",
	"units.web#0.machine":                     "7/lxd/(web#0)",
}

func TestDeparturesFromABundle(t *testing.T) {
	path := filepath.Join(t.TempDir(), "bundle.yaml")
	if err := os.WriteFile(path, []byte(exampleBundle), 0o600); err != nil {
		t.Fatal(err)
	}
	expected, err := Expected(path, map[string]string{"0": "7"})
	if err != nil {
		t.Fatal(err)
	}
	if departures := exampleModel.Departures(expected); departures != "" {
		t.Fatalf("a model that is right has departures:\n%s", departures)
	}
	for path, wrong := range (Facts{
		"applications.db.channel":                  "stable",
		"applications.db.offers.ledger.acl.nobody": "consume",
		"applications.db.options.extra":            "1",
		"applications.db.options.port":             "5433",
		"applications.db.trust":                    "true",
		"applications.web.bindings.db":             "alpha",
		"machines.(empty 1).base":                  "ubuntu@24.04",
		"machines.7.constraints":                   "",
		"relations.db:logs other:logs":             "related",
		"units.web#0.machine":                      "7",
	}) {
		model := maps.Clone(exampleModel)
		model[path] = wrong
		if departures := model.Departures(expected); !strings.HasPrefix(departures, path+" is ") {
			t.Errorf("with %s as %q, the departures are %q", path, wrong, departures)
		}
	}
}
