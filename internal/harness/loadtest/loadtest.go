// Package loadtest loads and renders bundles for tests.
package loadtest

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/load"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/render"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

// EveryField is a bundle that uses each key of the format.
const EveryField = `name: shop
description: A shop.
default-base: ubuntu@22.04
saas:
  logs: {url: "ops:admin/cos.loki"}
machines:
  0: {base: ubuntu@24.04, constraints: mem=4G, annotations: {rack: 7}}
applications:
  web:
    charm: ch:wordpress
    channel: "6.1"
    revision: 12
    base: ubuntu@24.04/stable
    num_units: 2
    to: [0, "lxd:0"]
    constraints: cores=2
    options: {port: 80, title: "Shop", unset: null, trust: true}
    annotations: {owner: sales}
    bindings: {"": internal, website: public}
    storage: {data: "ebs,10G,2"}
    devices: {gpu: "2,nvidia.com/gpu,a=b"}
    resources: {bin: 3, img: "org/x:1.2", latest: -1}
    expose: false
    exposed-endpoints:
      website: {expose-to-spaces: [public], expose-to-cidrs: [10.0.0.0/8]}
    offers:
      site: {endpoints: [website], acl: {ann: consume}}
relations:
  - [web:logging, logs]
`

// Source returns text as a file whose relative paths lead nowhere.
func Source(t testing.TB, name, text string) bundle.Source {
	t.Helper()
	src, err := bundle.Read(name, strings.NewReader(text), "no-such-directory")
	if err != nil {
		t.Fatal(err)
	}
	return src
}

// Load reads text as b.yaml, with overlays named o1.yaml and so on.
func Load(t testing.TB, text string, opts load.Options, overlays ...string) (*bundle.Bundle, diag.List) {
	t.Helper()
	for i, overlay := range overlays {
		opts.Overlays = append(opts.Overlays, Source(t, fmt.Sprintf("o%d.yaml", i+1), overlay))
	}
	b, _, problems := load.Bundle(Source(t, "b.yaml", text), opts)
	return b, problems
}

// MustLoad is Load for files that have no errors.
func MustLoad(t testing.TB, text string, overlays ...string) *bundle.Bundle {
	t.Helper()
	b, problems := Load(t, text, load.Options{}, overlays...)
	if problems.Errors() > 0 {
		t.Fatalf("cannot load:\n%s\n%s", text, wording.Lines(problems))
	}
	return b
}

// Render returns the text of a bundle that must have loaded.
func Render(t testing.TB, b *bundle.Bundle) string {
	t.Helper()
	if b == nil {
		t.Fatal("no bundle")
	}
	text, problems := render.Bundle(b, false)
	if problems.Errors() > 0 {
		t.Fatalf("cannot render:\n%s", wording.Lines(problems))
	}
	return string(text)
}

// CheckFixedPoint asserts that a rendering, with or without origins, renders
// again to the same text.
func CheckFixedPoint(t testing.TB, b *bundle.Bundle) {
	t.Helper()
	want := Render(t, b)
	commented, _ := render.Bundle(b, true)
	for _, text := range []string{want, string(commented)} {
		if diff := cmp.Diff(want, Render(t, MustLoad(t, text))); diff != "" {
			t.Errorf("second rendering (-first +second):\n%s", diff)
		}
	}
}

// Zip returns an archive of files.
func Zip(t testing.TB, files map[string]string) []byte {
	t.Helper()
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for name, text := range natural.All(files) {
		file, err := writer.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
		if err != nil {
			t.Fatal(err)
		}
		if _, err := file.Write([]byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return archive.Bytes()
}

// Renumbered renders a bundle with its machines numbered in the order of their
// first use, so that bundles which differ only in those numbers read the same.
func Renumbered(t testing.TB, text string) string {
	t.Helper()
	b := MustLoad(t, text)
	ids, machines := map[string]string{}, map[string]*bundle.Machine{}
	for _, app := range natural.All(b.Applications) {
		for i, placement := range app.To {
			if placement.Target != bundle.OnMachine {
				continue
			}
			if ids[placement.Name] == "" {
				id := strconv.Itoa(len(ids))
				ids[placement.Name], machines[id] = id, b.Machines[placement.Name]
				machines[id].ID = id
			}
			app.To[i].Name = ids[placement.Name]
		}
	}
	b.Machines = machines
	return Render(t, b)
}
