package charm_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/juju/version"
)

const (
	header = "name: db\nsummary: s\ndescription: ''\n"

	sidecarMeta = header + `
docs: https://example.com/db
provides: {sql: pgsql}
requires:
  logs: {interface: loki, limit: "1", optional: yes, scope: container}
peers: {on: {interface: ring}}
extra-bindings: {admin: }
storage:
  data: {type: filesystem, location: /srv, minimum-size: 1.5GiB, description: Rows., properties: [transient]}
  disks: {type: block, multiple: {range: 0+}, minimum-size: 100, shared: "true", read-only: true}
devices:
  card: {type: gpu, countmin: 0}
resources:
  image: {type: oci-image, upstream-source: db}
  plugin: {filename: p.tgz, description: Extra.}
containers:
  db: {resource: image, mounts: [{storage: data}]}
assumes: [k8s-api]
`
	podSpecMeta = header + `
series: [kubernetes]
deployment: {type: stateful, mode: workload, service: omit, min-version: "1.15"}
min-juju-version: 2.8.0
`
)

func readMeta(text string) (*charm.Meta, error) { return charm.ReadMeta(strings.NewReader(text)) }

func TestMetadataOfASidecarCharmIsRead(t *testing.T) {
	got, err := readMeta(sidecarMeta)
	checkParsed(t, sidecarMeta, got, err, &charm.Meta{
		Name:     "db",
		Provides: map[string]charm.Relation{"sql": {Name: "sql", Role: charm.RoleProvider, Interface: "pgsql", Scope: charm.ScopeGlobal}},
		Requires: map[string]charm.Relation{
			"logs": {Name: "logs", Role: charm.RoleRequirer, Interface: "loki", Limit: 1, Optional: true, Scope: charm.ScopeContainer},
		},
		Peers:         map[string]charm.Relation{"on": {Name: "on", Role: charm.RolePeer, Interface: "ring", Scope: charm.ScopeGlobal}},
		ExtraBindings: map[string]charm.ExtraBinding{"admin": {Name: "admin"}},
		Storage: map[string]charm.Storage{
			"data": {
				Name: "data", Description: "Rows.", Type: charm.StorageFilesystem, CountMin: 1, CountMax: 1,
				MinimumSize: 1536, Location: "/srv", Properties: []string{"transient"},
			},
			"disks": {Name: "disks", Type: charm.StorageBlock, CountMax: -1, MinimumSize: 100, Shared: true, ReadOnly: true},
		},
		Devices: map[string]charm.Device{"card": {Name: "card", Type: "gpu", CountMax: 1}},
		Resources: map[string]charm.ResourceMeta{
			"image":  {Name: "image", Type: charm.TypeContainerImage},
			"plugin": {Name: "plugin", Type: charm.TypeFile, Path: "p.tgz", Description: "Extra."},
		},
		Containers: map[string]charm.Container{"db": {Resource: "image"}},
		Assumes:    charm.Assumes{{Feature: "k8s-api"}},
	})
}

func TestMetadataOfAPodSpecCharmIsRead(t *testing.T) {
	got, err := readMeta(podSpecMeta)
	checkParsed(t, podSpecMeta, got, err, &charm.Meta{
		Name: "db", Series: []string{"kubernetes"}, MinJujuVersion: version.MustParse("2.8.0"),
		Deployment: &charm.Deployment{DeploymentType: "stateful", DeploymentMode: "workload", ServiceType: "omit", MinVersion: "1.15"},
	})
}

func TestFaultyMetaNamesItsFault(t *testing.T) {
	for text, want := range map[string]string{
		"":                       "it has no name",
		"name: db":               "it has no summary",
		"{name: db, summary: s}": "it has no description",
		"- db":                   "line 1: expected a map",
		"name: [db]":             "line 1: expected text",
		"a: b\n\tc: d":           "line 2",
		"a:\n\tb: c":             "line 2: found character that cannot start any token, such as a tab",
		"a:\u00a0b\nc: d":        "no-break space",
	} {
		_, err := readMeta(text)
		checkRefused(t, text, err, want)
	}
	for text, want := range map[string]string{
		"subordinate: perhaps":                                 "line 4: expected true or false",
		"subordinate: true\nrequires: {a: x}":                  "a subordinate charm needs",
		"series: jammy":                                        "line 4: expected a list",
		"series: [jammy]\nassumes: [juju]":                     "cannot be used with series",
		"min-juju-version: 2.8":                                "min-juju-version",
		"provides: {a: }":                                      `endpoint "a": it has no interface`,
		"provides: {a: [x]}":                                   "line 4: expected a map",
		"provides: {a: {interface: x, limit: one}}":            "line 4: expected a whole number",
		"provides: {a: {interface: x, scope: host}}":           "the scope is global or container",
		"provides: {a: x}\npeers: {a: x}":                      `endpoint "a" is declared twice`,
		"provides: {a: juju-info}":                             "reserved for Juju",
		"requires: {juju: x}":                                  "reserved for Juju",
		"requires: {juju-a: {interface: x, scope: container}}": "reserved for Juju",
		"extra-bindings: {a: space}":                           "it takes no value",
		"storage: {a: {}}":                                     `storage "a": the type is block or filesystem`,
		"storage: {a: {type: block, minimum-size: 1Gi}}":       "minimum-size",
		"storage: {a: {type: block, multiple: {range: 0}}}":    "allows no instance",
		"storage: {a: {type: block, multiple: {range: 3-2}}}":  "allows no instance",
		"storage: {a: {type: block, multiple: {range: -1}}}":   "the range is",
		"devices: {a: {}}":                                     "it has no type",
		"devices: {a: {type: gpu, countmin: -1}}":              "countmin is negative",
		"devices: {a: {type: gpu, countmin: 2}}":               "less than its countmin",
		"resources: {a: {type: snap}}":                         "the type is file or oci-image",
		"resources: {a: {type: file}}":                         "it has no filename",
	} {
		_, err := readMeta(header + text)
		checkRefused(t, text, err, want)
	}
}

func TestReservedNamesHaveExceptions(t *testing.T) {
	for _, text := range []string{
		header + "requires: {host: juju-info}",
		header + "subordinate: true\nrequires: {juju-info: {interface: juju-info, scope: container}}",
		"{name: juju-dashboard, summary: s, description: d, provides: {juju-a: juju-a}}",
	} {
		if _, err := readMeta(text); err != nil {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestAnyMetaReadsBack(t *testing.T) {
	for r := range trials() {
		// Some of the names mean something else to YAML 1.1 unless they are quoted.
		name := pick(r, "db", "y", "off", "1e3", "null")
		end := charm.Relation{
			Name: name, Role: charm.RoleRequirer, Interface: pick(r, "sql", "no", "null"),
			Optional: pick(r, true, false), Limit: r.IntN(3), Scope: pick(r, charm.ScopeGlobal, charm.ScopeContainer),
		}
		store := charm.Storage{Name: name, Type: pick(r, charm.StorageBlock, charm.StorageFilesystem), CountMin: r.IntN(3), MinimumSize: r.Uint64N(1 << 40)}
		store.CountMax = pick(r, -1, store.CountMin+1+r.IntN(9))
		count := fmt.Sprintf("%d-%d", store.CountMin, store.CountMax)
		if store.CountMax < 0 {
			count = fmt.Sprint(store.CountMin, pick(r, "+", "-"))
		}
		text := marshalYAML(t, object{
			"name": name, "summary": "", "description": "",
			"requires": object{name: object{"interface": end.Interface, "optional": end.Optional, "limit": end.Limit, "scope": end.Scope}},
			"storage": object{name: object{
				"type": store.Type, "multiple": object{"range": count}, "minimum-size": fmt.Sprint(store.MinimumSize, pick(r, "", "M", "MB", "MiB")),
			}},
		})
		got, err := readMeta(text)
		checkParsed(t, text, got, err, &charm.Meta{Name: name, Requires: map[string]charm.Relation{name: end}, Storage: map[string]charm.Storage{name: store}})
	}
}

func FuzzReadMeta(f *testing.F) {
	f.Add(sidecarMeta)
	f.Add(podSpecMeta)
	f.Fuzz(func(t *testing.T, text string) {
		meta, err := readMeta(text)
		if err != nil {
			return
		}
		if declared := len(meta.Provides) + len(meta.Requires) + len(meta.Peers); len(meta.CombinedRelations()) != declared {
			t.Errorf("%q: two endpoints share a name", text)
		}
		for _, s := range meta.Storage {
			if s.CountMin < 0 || (s.CountMax != -1 && s.CountMax < max(s.CountMin, 1)) {
				t.Errorf("%q: storage takes from %d to %d instances", text, s.CountMin, s.CountMax)
			}
		}
	})
}
