package render_test

import (
	"bytes"
	"strconv"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/harness/bundletest"
	"github.com/juju-bundler/juju-bundler/internal/harness/loadtest"
	"github.com/juju-bundler/juju-bundler/internal/load"
	"github.com/juju-bundler/juju-bundler/internal/render"
)

func TestEveryFieldIsWrittenWithItsOrigin(t *testing.T) {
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
    channel: 6.1/stable # b.yaml:11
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
      gpu: 2,nvidia.com/gpu,a=b # b.yaml:21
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
          - 10.0.0.0/8 # b.yaml:25
    offers:
      site:
        endpoints:
          - website # b.yaml:27
        acl:
          ann: consume # b.yaml:27
`
	b := loadtest.MustLoad(t, loadtest.EveryField)
	got, problems := render.Bundle(b, true)
	bundletest.CheckProblems(t, problems)
	if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Errorf("rendering (-want +got):\n%s", diff)
	}
	loadtest.CheckFixedPoint(t, b)
	if acl := loadtest.MustReadPlain(t, want).Applications["web"].Offers["site"].ACL; acl["ann"] != "consume" {
		t.Errorf("YAML 1.1 gives the ACL as %v", acl)
	}
}

// checkTextReadsBack renders text as an option's value and as its name.
func checkTextReadsBack(t *testing.T, text string) {
	t.Helper()
	quoted := strconv.QuoteToASCII(text)
	key := strconv.QuoteToASCII(strings.Map(asciiOnly, text))
	b := loadtest.MustLoad(t, "applications: {a: {charm: a, options: {k: "+quoted+"}}, b: {charm: a, options: {? "+key+": v}}}")
	loadtest.CheckFixedPoint(t, b)
	if got := loadtest.MustLoad(t, loadtest.Render(t, b)).Applications["a"].Options["k"].Content.Reveal(); got != text {
		t.Errorf("%q comes back as %q", text, got)
	}
	if got := loadtest.MustReadPlain(t, loadtest.Render(t, b)).Applications["a"].Options["k"]; got != text {
		t.Errorf("YAML 1.1 reads %q as %#v", text, got)
	}
}

// asciiOnly drops the characters that a key may not hold, and more.
func asciiOnly(r rune) rune {
	if r > unicode.MaxASCII {
		return -1
	}
	return r
}

func TestAnyTextReadsBackUnchanged(t *testing.T) {
	for _, text := range []string{
		"no", "Y", "0755", "1.10", "01182252", "1e3", "1:30", "2024-01-01", ".inf", "null", "~", "", " ", "<<", "=", "*a", "a #b", "a: b",
		"a:", "- a", "one\ntwo", "one\n\n  two\n", "one\n\n", "\none", "one \ntwo", "one\n \n", "a\r\nb", "\ta\nb", "---\n...\n", "é\x01",
	} {
		checkTextReadsBack(t, text)
	}
}

func TestWarnsOfWhatJujuCannotRead(t *testing.T) {
	b := loadtest.MustLoad(t, `applications:
  a:
    charm: a
    num_units: 4
    to: [maas=n1, zone=z, live/3, b=1]
    options: {mode: 0755, ratio: 0.5, debug: True}
  b: {charm: b, num_units: 1}`)
	text, problems := render.Bundle(b, false)
	bundletest.CheckProblems(t, problems,
		`warning: b.yaml:5: juju deploy refuses placement "b/1": the unit is not in the bundle`,
		`warning: b.yaml:5: juju deploy refuses placement "live/3": the application is not in the bundle`,
		`warning: b.yaml:5: juju deploy refuses placement "maas=n1"`,
		`warning: b.yaml:5: juju deploy refuses placement "zone=z"`,
		"warning: b.yaml:6: juju deploy reads this option as a boolean or a number")
	if !bytes.Contains(text, []byte("mode: 0755\n")) {
		t.Errorf("the option is not as written in:\n%s", text)
	}
	loadtest.CheckFixedPoint(t, b)
}

func TestImagesGoInTheSecondDocument(t *testing.T) {
	b := loadtest.MustLoad(t, `default-base: ubuntu@24.04
machines: {0: {constraints: image-id=m}, 1: {constraints: cores=2}}
applications: {a: {charm: a, num_units: 2, to: [0, 1], constraints: image-id=a}}`)
	text := loadtest.Render(t, b)
	if first, _, _ := strings.Cut(text, "---"); strings.Contains(first, "image-id") {
		t.Errorf("the first document has an image:\n%s", first)
	}
	data := loadtest.MustReadPlain(t, text)
	got := []string{data.Machines["0"].Constraints, data.Machines["1"].Constraints, data.Applications["a"].Constraints}
	if diff := cmp.Diff([]string{"image-id=m", "cores=2", "image-id=a"}, got); diff != "" {
		t.Errorf("constraints (-want +got):\n%s", diff)
	}
	loadtest.CheckFixedPoint(t, b)
}

func TestIncludesAreInlined(t *testing.T) {
	b := loadtest.MustLoad(t, string(loadtest.Zip(t, map[string]string{
		"bundle.yaml": "applications: {a: {charm: a, options: {p: 'include-file://p', q: 'include-file://q'}}}",
		"p":           "0755",
		"q":           "include-file://p",
	})))
	text, problems := render.Bundle(b, false)
	bundletest.CheckProblems(t, problems, "error: b.yaml:1: cannot write the included text: it starts like an include")
	if want := "applications:\n  a:\n    charm: a\n    options:\n      p: \"0755\"\n"; string(text) != want {
		t.Errorf("got:\n%swant:\n%s", text, want)
	}
}

func TestOriginsCreditVarToTheFlag(t *testing.T) {
	b, problems := loadtest.Load(t, `variables: {port: &port 80, space: &space a, disk: &disk 1G, rev: &rev 1, kept: &kept x}
applications:
  a:
    charm: a
    options: {port: *port, kept: *kept}
    bindings: {db: *space}
    storage: {data: *disk}
    resources: {bin: *rev}`, load.Options{Vars: []string{"port=9007199254740993", "space=b", "disk=2G", "rev=2"}})
	bundletest.CheckProblems(t, problems)
	const want = `applications:
  a:
    charm: a # b.yaml:4
    options:
      kept: x # b.yaml:5
      port: 9007199254740993 # --var port
    bindings:
      db: b # --var space
    storage:
      data: 1,2048M # --var disk
    resources:
      bin: 2 # --var rev
`
	got, problems := render.Bundle(b, true)
	bundletest.CheckProblems(t, problems)
	if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Errorf("rendering (-want +got):\n%s", diff)
	}
}

func TestWarnsThatAnOverrideIsLeftOut(t *testing.T) {
	b := loadtest.MustLoad(t, "t:\n  services: {a: {charm: ch:a}}\n  overrides: {source: proposed}")
	_, problems := render.Bundle(b, false)
	bundletest.CheckProblems(t, problems, `warning: b.yaml:3: option "source" for every application`)
}

func FuzzTextReadsBack(f *testing.F) {
	f.Add(" a\n b")
	f.Add("22:22")
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || bundle.IsInclude(text) {
			t.Skip("no option can hold this text")
		}
		checkTextReadsBack(t, text)
	})
}
