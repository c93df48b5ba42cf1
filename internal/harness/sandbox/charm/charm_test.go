package charm_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

func parseMeta(t *testing.T, text string) *charm.Meta {
	t.Helper()
	meta, err := charm.ParseMeta(text)
	if err != nil {
		t.Fatal(err)
	}
	return meta
}

func expectEqual(t *testing.T, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestMeta(t *testing.T) {
	meta := parseMeta(t, `
name: db
provides: {sql: mysql}
requires: {host: {interface: juju-info, scope: container, limit: 1}}
peers: {ring: {interface: ring}}
extra-bindings: {public: , admin: }
storage:
  data: {type: filesystem, location: /srv, shared: true, minimum-size: 2G}
  disks: {type: block, multiple: {range: 0+}}
  pair: {type: block, multiple: {range: 2}, minimum-size: 100}
devices: {gpu: {type: gpu, countmin: 0}}
resources: {tools: {filename: tools.tgz}}
deployment: {type: stateful}`)
	expectEqual(t, meta, &charm.Meta{
		Name:          "db",
		Provides:      map[string]charm.Relation{"sql": {Name: "sql", Role: charm.Provider, Interface: "mysql", Scope: charm.GlobalScope}},
		Requires:      map[string]charm.Relation{"host": {Name: "host", Role: charm.Requirer, Interface: "juju-info", Scope: charm.ContainerScope, Limit: 1}},
		Peers:         map[string]charm.Relation{"ring": {Name: "ring", Role: charm.Peer, Interface: "ring", Scope: charm.GlobalScope}},
		ExtraBindings: []string{"admin", "public"},
		Storage: map[string]charm.Storage{
			"data":  {Name: "data", Type: "filesystem", Location: "/srv", Shared: true, CountMin: 1, CountMax: 1, MinimumSize: 2048},
			"disks": {Name: "disks", Type: "block", CountMax: -1},
			"pair":  {Name: "pair", Type: "block", CountMin: 2, CountMax: 2, MinimumSize: 100},
		},
		Devices:    map[string]charm.Device{"gpu": {Name: "gpu", Type: "gpu", CountMax: 1}},
		Resources:  map[string]charm.Resource{"tools": {Name: "tools", Type: "file", Path: "tools.tgz"}},
		Deployment: &charm.Deployment{Type: "stateful"},
	})
}

func TestBadMeta(t *testing.T) {
	for fields, want := range map[string]string{
		"provides: {a: x}, requires: {a: x}":                  "duplicated",
		"provides: {juju-info: x}":                            "reserved relation name",
		"provides: {a: juju-info}":                            "reserved interface",
		"subordinate: true, requires: {a: x}":                 "container scope",
		"storage: {a: {}}":                                    `type "" not valid`,
		"storage: {a: {type: block, multiple: {range: 3-2}}}": "range",
		"resources: {a: {type: file}}":                        "missing filename",
		"min-juju-version: 3":                                 "min-juju-version",
		"assumes: [juju > 3]":                                 "assumption",
		"assumes: [{one-of: [juju]}]":                         "any-of",
	} {
		if _, err := charm.ParseMeta("{name: db, " + fields + "}"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", fields, err, want)
		}
	}
}

func TestAssumes(t *testing.T) {
	features := charm.Features{"juju": {Major: 3, Minor: 6}, "k8s-api": nil}
	for assumes, holds := range map[string]bool{
		`["juju>=3.6","juju < 4"]`: true,
		`["juju < 3.6"]`:           false,
		`["k8s-api >= 9"]`:         true,
		`["gpu"]`:                  false,
		`[{"any-of":["gpu",{"all-of":["juju","k8s-api"]}]}]`: true,
		`[{"any-of":["gpu",{"all-of":["juju","tpu"]}]}]`:     false,
	} {
		parsed := parseMeta(t, "{name: db, assumes: "+assumes+"}").Assumes
		if err := parsed.Check(features); (err == nil) != holds {
			t.Errorf("%s: got %v", assumes, err)
		}
		wire, err := json.Marshal(parsed)
		var got, want any
		if err := errors.Join(err, json.Unmarshal(wire, &got), json.Unmarshal([]byte(assumes), &want)); err != nil {
			t.Fatal(err)
		}
		expectEqual(t, got, want)
	}
}

func TestStringsAreReadByTheOptionsType(t *testing.T) {
	config, err := charm.ParseConfig("options: {s: {}, i: {type: int}, f: {type: float, default: 1}, b: {type: boolean}, k: {type: secret}}")
	if err != nil {
		t.Fatal(err)
	}
	expectEqual(t, config["f"].Default, 1.0)
	const secret = "secret:cs1u2kvmp25c7a4g0hb0"
	for setting, want := range map[string]any{
		"s=1": "1", "i=-7": int64(-7), "f=2": 2.0, "b=True": true, "k=" + secret: secret, "k=": "",
		"i=0x1F": nil, "i=": nil, "f=NaN": nil, "b=yes": nil, "k=hunter2": nil, "absent=1": nil,
	} {
		name, text, _ := strings.Cut(setting, "=")
		if got, err := config.Parse(name, text); got != want || (err == nil) != (want != nil) {
			t.Errorf("%s: got %#v and %v, want %#v", setting, got, err, want)
		}
	}
}

func TestBadConfig(t *testing.T) {
	for _, text := range []string{"", "{}", "options: {a: {type: list}}", "options: {a: {type: int, default: x}}"} {
		if _, err := charm.ParseConfig(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestRead(t *testing.T) {
	files := fstest.MapFS{
		"metadata.yaml":    {Data: []byte("{name: db, series: [focal]}")},
		"manifest.yaml":    {Data: []byte("bases: [{name: ubuntu, channel: 22.10, architectures: [aarch64]}]")},
		"lxd-profile.yaml": {Data: []byte("config: {boot.autostart: true}")},
		"revision":         {Data: []byte("7\n")},
	}
	ch, err := charm.Read(files)
	if err != nil {
		t.Fatal(err)
	}
	expectEqual(t, ch.Manifest.Bases, []charm.Platform{{Base: value.Ubuntu("22.10"), Architectures: []string{"arm64"}}})
	expectEqual(t, ch.Bases(), []value.Base{value.Ubuntu("22.10")})
	expectEqual(t, ch.Revision, 7)
	if ch.LXDProfile.Validate() == nil {
		t.Error("a profile that sets boot.autostart is valid")
	}
	ch.Manifest = nil
	expectEqual(t, ch.Bases(), []value.Base{value.Ubuntu("20.04")})

	delete(files, "metadata.yaml")
	if _, err := charm.Read(files); err == nil {
		t.Error("a charm with no metadata was read")
	}
}
