package bundle_test

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/harness/bundletest"
	"github.com/juju-bundler/juju-bundler/internal/harness/loadtest"
	"github.com/juju-bundler/juju-bundler/internal/load"
)

func TestFileDirectoryAndArchiveReadAlike(t *testing.T) {
	files := map[string]string{
		"bundle.yaml": "applications: {a: {charm: a, options: {k: 'include-file://./d/k'}}}",
		"d/k":         "secret\r\n",
	}
	files["b.bundle"] = string(loadtest.Zip(t, files))
	t.Chdir(writeFiles(t, files))
	for _, path := range []string{".", "bundle.yaml", "b.bundle"} {
		b, _, problems := load.Bundle(bundletest.Open(t, path), load.Options{})
		bundletest.CheckProblems(t, problems)
		if got := b.Applications["a"].Options["k"]; got.Content.Reveal() != "secret\r\n" || !got.Included || got.Bare {
			t.Errorf("%s: got %+v", path, got)
		}
	}
	for _, path := range []string{"absent.yaml", "d"} {
		if _, err := bundle.Open(path); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: got %v, want ErrNotExist", path, err)
		}
	}
}

func TestPathsAreRelativeToTheirOwnFile(t *testing.T) {
	dir := writeFiles(t, map[string]string{
		"b/bundle.yaml": "variables: {v: &v 'include-file://k'}\napplications: {a: {charm: ./a.charm, resources: {f: ./d/t.file}}}",
		"b/k":           "bundle's",
		"b/shared":      "",
		"o/k":           "overlay's",
		"o/c.pem":       "\xff\x00",
		"o/ov.yaml": `applications:
  a: {options: {cert: 'include-base64://c.pem', k: *v}, annotations: {k: 'include-file://k'}, resources: {own: own, shared: shared}}
  b: {charm: ../charms/b}`,
	})
	overlay := bundletest.Open(t, filepath.Join(dir, "o/ov.yaml"))
	b, _, problems := load.Bundle(bundletest.Open(t, filepath.Join(dir, "b")), load.Options{Overlays: []bundle.Source{overlay}})
	bundletest.CheckProblems(t, problems)
	a := b.Applications["a"]
	for _, pair := range [][2]string{
		{a.Charm.Path, filepath.Join(dir, "b/a.charm")},
		{b.Applications["b"].Charm.Path, filepath.Join(dir, "charms/b")},
		{a.Options["cert"].Content.Reveal(), "/wA="},
		{a.Options["k"].Content.Reveal(), "bundle's"},
		{a.Annotations["k"].Content.Reveal(), "overlay's"},
		{a.Resources["f"].Path, filepath.Join(dir, "b/d/t.file")},
		{a.Resources["own"].Path, filepath.Join(dir, "o/own")},
		{a.Resources["shared"].Path, filepath.Join(dir, "b/shared")},
	} {
		if pair[0] != pair[1] {
			t.Errorf("got %q, want %q", pair[0], pair[1])
		}
	}
}

func TestFaultyIncludesNameTheirCause(t *testing.T) {
	t.Chdir(writeFiles(t, map[string]string{
		"b.yaml": `applications:
  a:
    charm: a
    options:
      p: include-file://absent
      q: include-file://d
      r: include-file://d/binary
      s: include-base64://d/large
      t: include-file://`,
		"d/binary": "\xff",
		"d/large":  strings.Repeat("x", bundle.MaxIncludeSize+1),
	}))
	_, _, problems := load.Bundle(bundletest.Open(t, "b.yaml"), load.Options{})
	bundletest.CheckProblems(t, problems,
		`error: b.yaml:5: cannot include a file in option "p": ...absent`,
		"error: b.yaml:6: ...not a regular file",
		`error: b.yaml:7: option "r" is not UTF-8 text (use include-base64://`,
		"error: b.yaml:8: ...larger than the limit of 8 MiB",
		"error: b.yaml:9: ...the path is empty")
}

func TestDownloadedBundleReadsNoLocalFile(t *testing.T) {
	dir := writeFiles(t, map[string]string{"secret": "x"})
	t.Chdir(dir)
	src, err := bundle.Downloaded("shop", loadtest.Zip(t, map[string]string{"inside": "ok", "bundle.yaml": fmt.Sprintf(`applications:
  a:
    charm: a
    contstraints: mem=1G
    resources: {r: '%[1]s'}
    options:
      inside: include-file://inside
      p: &p include-file://%[1]s
      q: include-file://../secret
      r: include-file://secret
  b: {charm: '%[1]s'}`, filepath.Join(dir, "secret"))}))
	if err != nil {
		t.Fatal(err)
	}
	overlay := loadtest.Source(t, "o.yaml", "applications: {a: {options: {alias: *p}}}")
	b, _, problems := load.Bundle(src, load.Options{Overlays: []bundle.Source{overlay}})
	bundletest.CheckProblems(t, problems,
		`warning: shop:4: unknown application key "contstraints"`,
		`error: shop:8: ..."alias"...may not use local files`,
		`error: shop:8: ..."p"...may not use local files`,
		"error: shop:9: ...outside the bundle's archive",
		"error: shop:10: ...does not exist",
		"error: shop:11: cannot use local charm")
	a := b.Applications["a"]
	if len(a.Options) != 1 || a.Options["inside"].Content.Reveal() != "ok" || a.Resources["r"].Path != "" {
		t.Errorf("got options %+v and resources %+v", a.Options, a.Resources)
	}
}

func TestLocalCharmInsideAnArchiveIsRefused(t *testing.T) {
	archive := loadtest.Zip(t, map[string]string{"bundle.yaml": "applications: {a: {charm: ./a}}"})
	_, problems := loadtest.Load(t, string(archive), load.Options{})
	bundletest.CheckProblems(t, problems, `error: b.yaml:1: cannot use local charm "./a": ...must be unpacked first`)
}

func TestSourcesPastTheLimitsAreRefused(t *testing.T) {
	large := strings.Repeat("x", yamltree.MaxFileSize+1)
	many := map[string]string{}
	for i := range bundle.MaxArchiveFiles + 1 {
		many[fmt.Sprintf("%d/", i)] = ""
	}
	for want, text := range map[string]string{
		"cannot read b: it is larger than the limit of 16 MiB":                 large,
		"cannot read bundle.yaml in b: it is larger than the limit of 16 MiB":  string(loadtest.Zip(t, map[string]string{"bundle.yaml": large})),
		"cannot read b: the archive passes the limit of 64 MiB or 10000 files": string(loadtest.Zip(t, many)),
		"cannot read b: the archive has no bundle.yaml at its top":             string(loadtest.Zip(t, map[string]string{"d/bundle.yaml": ""})),
		"cannot read b: zip: not a valid zip file":                             "PK\x03\x04",
	} {
		if _, err := bundle.Read("b", strings.NewReader(text), "."); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestIncludesAreLimitedTogether(t *testing.T) {
	text := "applications:\n  a:\n    charm: a\n    options:\n"
	for i := range bundle.MaxIncluded/bundle.MaxIncludeSize + 1 {
		text += fmt.Sprintf("      o%d: include-file://large\n", i)
	}
	t.Chdir(writeFiles(t, map[string]string{"b.yaml": text, "large": strings.Repeat("x", bundle.MaxIncludeSize)}))
	_, _, problems := load.Bundle(bundletest.Open(t, "b.yaml"), load.Options{})
	bundletest.CheckProblems(t, problems, "error: b.yaml:13: ...the includes together pass the limit of 64 MiB")
}

func TestUnitsAreLimited(t *testing.T) {
	runScenarios(t, []scenario{{
		name:     "one application",
		text:     "applications: {a: {charm: a, num_units: 1000000000}}",
		problems: []string{`error: b.yaml:1: application "a" makes the bundle exceed the limit of 200000 units`},
	}, {
		name:     "several together",
		text:     "applications:\n  a: {charm: a, num_units: 200000}\n  b: {charm: b, num_units: 1}",
		problems: []string{`error: b.yaml:3: application "b" makes`},
	}})
}

// largeBundle places five units on each machine, and chains its applications.
func largeBundle(machines int) string {
	var text strings.Builder
	text.WriteString("machines:\n")
	for i := range machines {
		fmt.Fprintf(&text, "  %d: {constraints: mem=4G}\n", i)
	}
	text.WriteString("applications:\n")
	for i := range machines {
		fmt.Fprintf(&text, "  a%d: {charm: a, num_units: 5, to: [%[1]d, lxd:%[1]d, lxd:%[1]d, new, a%d/0]}\n", i, i+1)
	}
	text.WriteString("relations:\n")
	for i := 1; i < machines; i++ {
		fmt.Fprintf(&text, "  - [a0:db, a%d]\n", i)
	}
	return text.String()
}

func TestTenThousandMachinesLoad(t *testing.T) {
	b := loadtest.MustLoad(t, largeBundle(10_000))
	checkConsistent(t, b)
	if len(b.Machines) != 10_000 || len(b.Relations) != 9_999 || b.Applications["a9999"].To[1].String() != "lxd:9999" {
		t.Errorf("got %d machines and %d relations", len(b.Machines), len(b.Relations))
	}
}

func BenchmarkLoad(b *testing.B) {
	for _, machines := range []int{1_000, 10_000} {
		b.Run(fmt.Sprintf("%d-units", 5*machines), func(b *testing.B) {
			text := largeBundle(machines)
			for b.Loop() {
				loadtest.MustLoad(b, text)
			}
		})
	}
}
