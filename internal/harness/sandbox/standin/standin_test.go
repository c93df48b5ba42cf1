package standin_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charmhub"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/standin"
)

func read(t *testing.T, text string) *standin.Bundle {
	t.Helper()
	path := filepath.Join(t.TempDir(), "bundle.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	bundle, err := standin.Read(path)
	if err != nil {
		t.Fatal(err)
	}
	return bundle
}

func charmsFor(t *testing.T, text string, existing map[string]*charm.Meta) []charmhub.Charm {
	t.Helper()
	charms, err := read(t, text).Charms(func(name string) *charm.Meta { return existing[name] })
	if err != nil {
		t.Fatal(err)
	}
	return charms
}

func parseMeta(t *testing.T, text string) *charm.Meta {
	t.Helper()
	meta, err := charm.ParseMeta(text)
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return meta
}

func TestEndpoints(t *testing.T) {
	existing := map[string]*charm.Meta{
		"authored": parseMeta(t, "{name: authored, summary: s, description: d, requires: {store: {interface: s3}}}"),
	}
	for _, test := range []struct {
		name, bundle string
		want         []string
	}{{
		name: "a shared endpoint provides",
		bundle: `
applications: {a: {charm: a, num_units: 1}, b: {charm: b, num_units: 1}, db: {charm: db, num_units: 1}}
relations: [["a:data", "db:sql"], ["db:sql", "b:backend"]]`,
		want: []string{"a:data requirer sql global", "b:backend requirer sql global", "db:sql provider sql global"},
	}, {
		name: "omitted endpoints reuse what others named",
		bundle: `
applications: {a: {charm: web, num_units: 1}, b: {charm: web, num_units: 1}, db: {charm: db, num_units: 1}}
relations: [[b, db], ["a:data", "db:sql"], ["a:data", db]]`,
		want: []string{"db:sql requirer data global", "web:data provider data global"},
	}, {
		name: "a subordinate joins its host and not the shared service",
		bundle: `
applications:
  a: {charm: a, num_units: 1}
  b: {charm: b, num_units: 1}
  db: {charm: db, num_units: 1}
  one: {charm: proxy}
  two: {charm: proxy}
relations: [["one:up", "db:sql"], ["two:up", "db:sql"], ["one:down", "a:data"], ["two:down", "b:data"]]`,
		want: []string{
			"a:data provider down global", "b:data provider down global", "db:sql provider sql global",
			"proxy:down requirer down container", "proxy:up requirer sql global",
		},
	}, {
		name: "juju-info is implicit on the principal",
		bundle: `
applications: {a: {charm: a, num_units: 1}, log: {charm: log}}
relations: [["log:host", "a:juju-info"]]`,
		want: []string{"log:host requirer juju-info container"},
	}, {
		name: "an existing charm decides interface and role",
		bundle: `
applications: {a: {charm: authored, num_units: 1}, b: {charm: b, num_units: 1}}
relations: [[b, a]]`,
		want: []string{"b:store provider s3 global"},
	}, {
		name: "a saas provides",
		bundle: `
applications: {a: {charm: a, num_units: 1}}
saas: {far: {url: admin/other.db}}
relations: [["a:data", "far:sql"]]`,
		want: []string{"a:data requirer sql global"},
	}} {
		t.Run(test.name, func(t *testing.T) {
			var got []string
			for _, ch := range charmsFor(t, test.bundle, existing) {
				meta := parseMeta(t, ch.Metadata)
				for _, r := range meta.Relations() {
					got = append(got, fmt.Sprintf("%s:%s %s %s %s", meta.Name, r.Name, r.Role, r.Interface, r.Scope))
				}
			}
			if slices.Sort(got); !slices.Equal(got, test.want) {
				t.Errorf("got %q\nwant %q", got, test.want)
			}
		})
	}
}

func TestOptionsTakeEveryValueGiven(t *testing.T) {
	charms := charmsFor(t, `
applications:
  a: {charm: "ch:c", num_units: 1, options: {ratio: 1, port: "80", debug: yes, name: x, trust: true}}
  b: {charm: c, num_units: 1, options: {ratio: 0.5, port: 80}}`, nil)
	config, err := charm.ParseConfig(charms[0].Config)
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	for name, option := range config {
		got[name] = option.Type
	}
	if want := map[string]string{"ratio": "float", "port": "int", "debug": "boolean", "name": "string"}; !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOverlayPinsAreReleasedToo(t *testing.T) {
	charms := charmsFor(t, `
applications: {a: {charm: a, channel: 1/edge, revision: 9, num_units: 1}}
---
applications: {a: {revision: 4}}`, nil)
	var got []string
	for _, ch := range charms {
		if ch.Revision != nil {
			got = append(got, fmt.Sprint(ch.Channels, *ch.Revision))
		}
	}
	if want := []string{"[1/edge] 4", "[1/edge] 9"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSpacesAndPools(t *testing.T) {
	bundle := read(t, `
model-config: {default-space: home, update-status-hook-interval: 1m}
model-constraints: mem=4G spaces=wide
storage-pools: {own: {type: loop}}
applications: {a: {charm: a, bindings: {"": oam}, constraints: "spaces=pub,^dmz", storage: {data: "fast,1G", logs: 1G, cache: own}}}`)
	if got, want := bundle.Spaces(), []string{"dmz", "home", "oam", "pub", "wide"}; !slices.Equal(got, want) {
		t.Errorf("got spaces %q, want %q", got, want)
	}
	if got, want := bundle.Pools(), []string{"fast"}; !slices.Equal(got, want) {
		t.Errorf("got pools %q, want %q", got, want)
	}
}

func TestPinnedRevisionIsBuiltForItsApplicationsArchitecture(t *testing.T) {
	for fields, want := range map[string]string{
		"revision: 7, constraints: arch=arm64": "[arm64 amd64]",
		"constraints: arch=arm64":              "[amd64 arm64]",
		"revision: 7":                          "[amd64]",
	} {
		ch := charmsFor(t, "applications: {a: {charm: a, num_units: 1, "+fields+"}}", nil)[0]
		if fmt.Sprint(ch.Architectures) != want {
			t.Errorf("%s: built for %v, want %s", fields, ch.Architectures, want)
		}
	}
}
