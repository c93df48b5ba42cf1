package bundle_test

import (
	"bytes"
	"errors"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/juju/charm/v12"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/bundle/bundletest"
)

// readAsJuju merges and verifies a rendered bundle with Juju's own reader.
func readAsJuju(t testing.TB, text string) *charm.BundleData {
	t.Helper()
	src, err := charm.StreamBundleDataSource(strings.NewReader(text), ".")
	if err != nil {
		t.Fatalf("Juju cannot parse:\n%s\n%v", text, err)
	}
	data, err := charm.ReadAndMergeBundleData(src)
	if err == nil {
		err = verifyAsJuju(data)
	}
	if err != nil {
		t.Fatalf("Juju refuses:\n%s\n%v", text, err)
	}
	return data
}

// verifyAsJuju returns what Juju finds wrong, absent local charms aside.
func verifyAsJuju(data *charm.BundleData) error {
	err := data.Verify(nil, nil, nil)
	verification, ok := errors.AsType[*charm.VerificationError](err)
	if !ok {
		return err
	}
	var faults []error
	for _, fault := range verification.Errors {
		if !strings.HasPrefix(fault.Error(), "charm path in application") {
			faults = append(faults, fault)
		}
	}
	return errors.Join(faults...)
}

// checkFixedPoint asserts that a rendering, with or without origins, renders
// again to the same text.
func checkFixedPoint(t testing.TB, b *bundle.Bundle) {
	t.Helper()
	want := bundletest.Render(t, b)
	commented, _ := bundle.Render(b, true)
	for _, text := range []string{want, string(commented)} {
		if diff := cmp.Diff(want, bundletest.Render(t, mustLoad(t, text))); diff != "" {
			t.Errorf("second rendering (-first +second):\n%s", diff)
		}
	}
}

func TestRenderEveryField(t *testing.T) {
	const want = `name: shop
description: A shop.
default-base: ubuntu@22.04 # b.yaml:3
saas:
  logs:
    url: ops:admin/cos.loki # b.yaml:5
machines:
  "0":
    base: ubuntu@24.04 # b.yaml:7
    constraints: mem=4096M # b.yaml:7
    annotations:
      rack: "7" # b.yaml:7
applications:
  web:
    charm: wordpress # b.yaml:10
    channel: "6.1/stable" # b.yaml:11
    revision: 12 # b.yaml:12
    base: ubuntu@24.04 # b.yaml:13
    num_units: 2 # b.yaml:14
    to:
      - "0" # b.yaml:15
      - lxd:0 # b.yaml:15
    constraints: cores=2 # b.yaml:16
    expose: false # b.yaml:23
    trust: true # b.yaml:17
    options:
      port: 80 # b.yaml:17
      title: Shop # b.yaml:17
      unset: null # b.yaml:17
    annotations:
      owner: sales # b.yaml:18
    bindings:
      "": internal # b.yaml:19
      website: public # b.yaml:19
    storage:
      data: ebs,2,10240M # b.yaml:20
    devices:
      gpu: "2,nvidia.com/gpu,a=b" # b.yaml:21
    resources:
      bin: 3 # b.yaml:22
      img: org/x:1.2 # b.yaml:22
      latest: -1 # b.yaml:22
relations:
  - ['web:logging', logs] # b.yaml:29
---
applications:
  web:
    exposed-endpoints:
      website:
        expose-to-spaces:
          - public # b.yaml:25
        expose-to-cidrs:
          - "10.0.0.0/8" # b.yaml:25
    offers:
      site:
        endpoints:
          - website # b.yaml:27
        acl:
          ann: consume # b.yaml:27
`
	b := mustLoad(t, everyField)
	got, problems := bundle.Render(b, true)
	bundletest.CheckProblems(t, problems)
	if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Errorf("rendering (-want +got):\n%s", diff)
	}
	checkFixedPoint(t, b)
	if acl := readAsJuju(t, want).Applications["web"].Offers["site"].ACL; acl["ann"] != "consume" {
		t.Errorf("Juju reads the ACL as %v", acl)
	}
}

func TestRenderKeepsText(t *testing.T) {
	for _, text := range []string{
		"no", "Y", "0755", "1.10", "01182252", "1e3", "1:30", "2024-01-01", ".inf", "null", "~", "", " ", "<<", "=", "*a", "a #b", "a: b",
		"a:", "- a", "one\ntwo", "one\n\n  two\n", "one\n\n", "\none", "one \ntwo", "one\n \n", "a\r\nb", "\ta\nb", "---\n...\n", "é\x01",
	} {
		quoted := strconv.QuoteToASCII(text)
		b := mustLoad(t, "applications: {a: {charm: a, options: {k: "+quoted+", "+quoted+": v}}}")
		checkFixedPoint(t, b)
		if got := mustLoad(t, bundletest.Render(t, b)).Applications["a"].Options["k"].Value; got != text {
			t.Errorf("%q comes back as %q", text, got)
		}
		if got := readAsJuju(t, bundletest.Render(t, b)).Applications["a"].Options["k"]; got != text {
			t.Errorf("Juju reads %q as %#v", text, got)
		}
	}
}

func TestRenderWarnsOfWhatJujuCannotRead(t *testing.T) {
	b := mustLoad(t, `applications:
  a:
    charm: a
    num_units: 4
    to: [maas=n1, zone=z, live/3, b=1]
    options: {mode: 0755, ratio: 0.5, debug: True}
  b: {charm: b, num_units: 1}`)
	text, problems := bundle.Render(b, false)
	bundletest.CheckProblems(t, problems,
		`warning: b.yaml:5: juju deploy refuses placement "b/1": the unit is not in the bundle`,
		`warning: b.yaml:5: juju deploy refuses placement "live/3": the application is not in the bundle`,
		`warning: b.yaml:5: juju deploy refuses placement "maas=n1"`,
		`warning: b.yaml:5: juju deploy refuses placement "zone=z"`,
		"warning: b.yaml:6: juju deploy reads this option as a boolean or a number")
	if !bytes.Contains(text, []byte("mode: 0755\n")) {
		t.Errorf("the option is not as written in:\n%s", text)
	}
	checkFixedPoint(t, b)
}

func TestRenderMovesImagesToTheOverlay(t *testing.T) {
	b := mustLoad(t, `default-base: ubuntu@24.04
machines: {0: {constraints: image-id=m}, 1: {constraints: cores=2}}
applications: {a: {charm: a, num_units: 2, to: [0, 1], constraints: image-id=a}}`)
	text := bundletest.Render(t, b)
	if first, _, _ := strings.Cut(text, "---"); strings.Contains(first, "image-id") {
		t.Errorf("the first document has an image:\n%s", first)
	}
	data := readAsJuju(t, text)
	got := []string{data.Machines["0"].Constraints, data.Machines["1"].Constraints, data.Applications["a"].Constraints}
	if diff := cmp.Diff([]string{"image-id=m", "cores=2", "image-id=a"}, got); diff != "" {
		t.Errorf("constraints (-want +got):\n%s", diff)
	}
	checkFixedPoint(t, b)
}

func TestRenderInlinesIncludes(t *testing.T) {
	b := mustLoad(t, string(zipped(t, map[string]string{
		"bundle.yaml": "applications: {a: {charm: a, options: {p: 'include-file://p', q: 'include-file://q'}}}",
		"p":           "0755",
		"q":           "include-file://p",
	})))
	text, problems := bundle.Render(b, false)
	bundletest.CheckProblems(t, problems, "error: b.yaml:1: cannot write the included text: it starts like an include")
	if want := "applications:\n  a:\n    charm: a\n    options:\n      p: \"0755\"\n"; string(text) != want {
		t.Errorf("got:\n%swant:\n%s", text, want)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(everyField, "applications: {web: {options: {port: null}, to: [lxc:db=1]}, db: {charm: cs:jammy/db}}")
	f.Add("bundle: kubernetes\nx: &x {charm: a, scale: 1}\napplications:\n  a:\n    <<: *x\n", "applications: {b: *x, a: }")
	f.Add(largeBundle(2), "machines: {0: {constraints: {tags: [a, b]}}, 1: }")
	f.Fuzz(func(t *testing.T, text, overlay string) {
		b, problems := bundle.Load(confined(t, text), bundle.Options{Overlays: []bundle.Source{confined(t, overlay)}})
		checkConsistent(t, b)
		if problems.Errors() == 0 {
			checkFixedPoint(t, b)
		}
	})
}

// confined returns a source that cannot read the files of the test's host.
func confined(t *testing.T, text string) bundle.Source {
	t.Helper()
	src, err := bundle.Downloaded("b.yaml", zipped(t, map[string]string{"bundle.yaml": text}))
	if err != nil {
		t.Skip(err)
	}
	return src
}
