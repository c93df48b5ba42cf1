package deployer_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/harness/bundletest"
	"github.com/juju-bundler/juju-bundler/internal/harness/loadtest"
	"github.com/juju-bundler/juju-bundler/internal/load"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

const (
	oneService = "base:\n  services:\n    a: {charm: ch:a}\n"
	twoTargets = oneService + "prod:\n  inherits: base\n  services:\n    a: {num_units: 3}\n"
)

// withUnits is what oneService becomes with n units.
func withUnits(n int) string {
	return fmt.Sprintf("applications: {a: {charm: a, num_units: %d}}", n)
}

func TestTargetIsChosenOrTheChoicesAreListed(t *testing.T) {
	runScenarios(t, []scenario{{
		name: "the only one needs no flag",
		text: oneService,
		want: withUnits(1),
	}, {
		name: "one of several",
		text: twoTargets, opts: target("prod"),
		want: withUnits(3),
	}, {
		name:     "several are listed",
		text:     twoTargets,
		problems: []string{"error: d.yaml: there are 2 targets: base, prod (choose one with --target"},
	}, {
		name: "a misspelt name",
		text: twoTargets, opts: target("prud"),
		problems: []string{`error: --target: no target is named "prud" (did you mean "prod"?)`},
	}, {
		name: "a target may be called services",
		text: "services:\n  services:\n    a: {charm: ch:a}",
		want: withUnits(1),
	}, {
		name: "holders of anchors and variables are no targets",
		text: "variables: {n: &n 1}\nsmall: &small {charm: ch:a}\nt:\n  services:\n    a: {<<: *small, num_units: *n}",
		opts: load.Options{Vars: []string{"n=4"}},
		want: withUnits(4),
	}, {
		name:     "a key that lost its indentation",
		text:     oneService + "series: jammy",
		problems: []string{`warning: d.yaml:4: "series" is ignored: a target is a mapping`},
	}, {
		name: "a bundle keeps its own rules",
		text: "applications: {a: {charm: a}}",
		want: "applications: {a: {charm: a}}",
	}, {
		name: "a bundle has no targets",
		text: withUnits(1), opts: target("prod"),
		problems: []string{"error: --target: d.yaml is a bundle, and has no named targets"},
	}, {
		name: "broken YAML is reported once",
		text: "base:\n\tservices: {}", opts: target("base"),
		problems: []string{"error: d.yaml:2: the line is indented with a tab"},
	}})
}

func TestTargetsOfEveryFileAreListed(t *testing.T) {
	opts := load.Options{Overlays: []bundle.Source{source(t, "p10: {inherits: base}\np9: {inherits: base}")}}
	names, problems := load.Targets(source(t, twoTargets), opts)
	bundletest.CheckProblems(t, problems)
	if want := []string{"base", "p9", "p10", "prod"}; !slices.Equal(names, want) {
		t.Errorf("got %q, want %q", names, want)
	}
	_, problems = load.Targets(source(t, withUnits(1)), load.Options{})
	bundletest.CheckProblems(t, problems, "error: d.yaml: the file has no named targets")
}

func TestATargetNamesNoDeployment(t *testing.T) {
	if b, _ := (scenario{text: twoTargets, opts: target("prod")}).load(t); b.Name != "" {
		t.Errorf("the bundle is named %q", b.Name)
	}
}

func TestChildBeatsItsParentsInOrder(t *testing.T) {
	const family = `
root: {services: {a: {charm: ch:a, options: {w: root}}}}
one: {inherits: root, services: {a: {options: {x: one}}}}
two: {inherits: root, services: {a: {options: {w: two, x: two, y: two, z: two}}}}
t: {inherits: [one, two], services: {a: {options: {z: t}}}}`
	runScenarios(t, []scenario{{
		name: "the child wins, then the first parent with its ancestors",
		text: family, opts: target("t"),
		want: "applications: {a: {charm: a, num_units: 1, options: {w: root, x: one, y: two, z: t}}}",
	}, {
		name: "mappings merge and all else replaces",
		text: `
base:
  services:
    a: {charm: ch:a, constraints: {mem: 1G, cores: 2}, to: [new], options: {x: 1}}
    b: {charm: ch:b, constraints: mem=1G cores=2}
t:
  inherits: base
  services:
    a: {constraints: {mem: 2G}, to: [zone=z], options: null}
    b: {constraints: [mem=2G, arch=arm64]}`,
		opts: target("t"),
		want: `applications:
  a: {charm: a, num_units: 1, constraints: mem=2G cores=2, to: [zone=z]}
  b: {charm: b, num_units: 1, constraints: mem=2G arch=arm64}`,
	}, {
		name: "null removes a service with its relations",
		text: "base: {services: {a: {charm: ch:a}, b: {}}, relations: [[a, 'b:db']]}\nt: {inherits: base, services: {b: }}",
		opts: target("t"),
		want: withUnits(1),
	}, {
		name:     "null with nothing to remove",
		text:     oneService + "    b:\n  relations: [[a, b]]",
		problems: []string{`error: d.yaml:4: service "b" has no value, and there is none to remove (write {}`},
	}, {
		name: "an unknown parent",
		text: oneService + "t: {inherits: bace}", opts: target("t"),
		problems: []string{`error: d.yaml:4: target "t" inherits "bace", which no file defines (did you mean "base"?...--overlay`},
	}, {
		name: "another target's faults do not matter",
		text: oneService + "t: {inherits: gone, servces: 1}", opts: target("base"),
		want: withUnits(1),
	}, {
		name: "a cycle",
		text: "t: {inherits: u}\nu: {inherits: v}\nv: {inherits: u}", opts: target("t"),
		problems: []string{"error: d.yaml:3: targets inherit in a cycle: u -> v -> u"},
	}, {
		name:     "a parent that is no name",
		text:     "t: {inherits: {base: yes}}",
		problems: []string{"error: d.yaml:1: inherits must be a target's name or a list of names"},
	}})
}

// Visiting every path through these diamonds would never end.
func TestSharedAncestorsAreVisitedOnce(t *testing.T) {
	var text strings.Builder
	text.WriteString("t0: {services: {a: {charm: ch:a}}}\nt1: {inherits: t0}\n")
	for i := 2; i <= 5000; i++ {
		fmt.Fprintf(&text, "t%d: {inherits: [t%d, t%d], services: {a: {num_units: %[1]d}}}\n", i, i-1, i-2)
	}
	runScenarios(t, []scenario{{name: "diamonds", text: text.String(), opts: target("t5000"), want: withUnits(5000)}})
}

func TestUnknownAndRepeatedKeysAreReported(t *testing.T) {
	runScenarios(t, []scenario{{
		name:     "a repeated key",
		text:     oneService + "    a: {charm: ch:a, num_units: 2}",
		want:     withUnits(2),
		problems: []string{`warning: d.yaml:4: key "a" is written twice, first on line 3 (the last one counts)`},
	}, {
		name: "misspelt keys",
		text: "t:\n  overides: {}\n  services:\n    a: {charm: ch:a, forcemachine: new}",
		problems: []string{
			`error: d.yaml:2: unknown target key "overides" (did you mean "overrides"?)`,
			`error: d.yaml:4: unknown application key "forcemachine" (did you mean "force-machine"?)`,
		},
	}, {
		name: "unknown keys warn once",
		text: "t:\n  constraints: mem=1G\n  services:\n    a: {charm: ch:a, owner: x}\n    b: {charm: ch:b, owner: x}",
		problems: []string{
			`warning: d.yaml:2: unknown target key "constraints"`,
			`warning: d.yaml:4: unknown application key "owner"`,
		},
	}, {
		name: "modern keys",
		text: "t:\n  default-base: ubuntu@24.04\n  applications:\n    a: {charm: ch:a, channel: edge, scale: 2}",
		want: "default-base: ubuntu@24.04\napplications: {a: {charm: a, channel: edge, num_units: 2}}",
	}, {
		name:     "sections of the wrong shape",
		text:     "t:\n  services: {a: {charm: ch:a}, b: [x]}\n  overrides: [x]",
		problems: []string{"error: d.yaml:2: the application must be a mapping", "error: d.yaml:3: overrides must be a mapping"},
	}})
}

func TestOverlaysOfEitherFormatApply(t *testing.T) {
	runScenarios(t, []scenario{{
		name: "files merge before inheritance, and the later wins",
		text: twoTargets, opts: target("prod"),
		files: map[string]string{
			"1.yaml": "base: {services: {a: {num_units: 9, options: {x: one, y: one}}}}",
			"2.yaml": "base: {services: {a: {options: {y: two}}}}",
			"3.yaml": "prod: {default-base: ubuntu@24.04}",
		},
		overlays: []string{"1.yaml", "2.yaml", "3.yaml"},
		want:     "default-base: ubuntu@24.04\napplications: {a: {charm: a, num_units: 3, options: {x: one, y: two}}}",
	}, {
		name: "a parent in another file",
		text: "prod: {inherits: base}", opts: target("prod"),
		files: map[string]string{"o.yaml": oneService}, overlays: []string{"o.yaml"},
		want: withUnits(1),
	}, {
		name: "an overlay for some other target",
		text: twoTargets, opts: target("prod"),
		files: map[string]string{"o.yaml": "prdo: {overrides: {x: 1}}"}, overlays: []string{"o.yaml"},
		problems: []string{`warning: o.yaml:1: no target in overlay o.yaml is "prod" or one that it inherits`},
	}, {
		name:     "a modern overlay mends what the target cannot deploy",
		text:     "t: {services: {a: {branch: lp:a, to: [new, new]}, b: {branch: lp:b}}, relations: [[a, b]]}",
		files:    map[string]string{"o.yaml": "applications: {a: {charm: a, num_units: 2}, b: }"},
		overlays: []string{"o.yaml"},
		want:     "applications: {a: {charm: a, num_units: 2, to: [new, new]}}",
	}, {
		name:  "a modern overlay keeps its own rules",
		text:  oneService,
		files: map[string]string{"o.yaml": "applications:\n  a: {}\n  a: {}"}, overlays: []string{"o.yaml"},
		problems: []string{`error: o.yaml:3: key "a" is written twice`},
	}, {
		name:  "targets over a bundle",
		text:  withUnits(1),
		files: map[string]string{"o.yaml": oneService}, overlays: []string{"o.yaml"},
		problems: []string{"error: o.yaml:1: this is a juju-deployer file with named targets, which cannot be an overlay of a bundle"},
	}})
}

func TestIncludedFilesMergeOrNameTheirFault(t *testing.T) {
	chain, wide := map[string]string{}, strings.Repeat("e.yaml, ", 257)
	for i := range 20 {
		chain[fmt.Sprintf("%d.yaml", i)] = fmt.Sprintf("include-config: %d.yaml", i+1)
	}
	runScenarios(t, []scenario{{
		name: "depth first, each beside its includer and beating it",
		text: "include-configs: [sub/1.yaml, 3.yaml]\nt: {services: {a: {charm: ch:a, options: {w: d, x: d, y: d, z: d}}}}",
		files: map[string]string{
			"sub/1.yaml": "include-config: 2.yaml\nt: {services: {a: {options: {x: one, y: one, z: one}}}}",
			"sub/2.yaml": "t: {services: {a: {options: {y: two, z: two}}}}",
			"3.yaml":     "t: {services: {a: {options: {z: three}}}}",
		},
		want: "applications: {a: {charm: a, num_units: 1, options: {w: d, x: one, y: two, z: three}}}",
	}, {
		name:     "faults name the included file",
		text:     "include-config: sub/1.yaml",
		files:    map[string]string{"sub/1.yaml": oneService + "    b: {charm: ch:b, num_units: few}"},
		problems: []string{`error: sub/1.yaml:4: cannot read num_units "few"`},
	}, {
		name:     "both spellings",
		text:     "include-configs: 1.yaml\ninclude-config: 2.yaml",
		files:    map[string]string{"1.yaml": oneService},
		problems: []string{"warning: d.yaml:2: include-config is ignored, because include-configs is set too"},
	}, {
		name:     "a cycle",
		text:     "include-config: sub/1.yaml",
		files:    map[string]string{"sub/1.yaml": "include-config: ../d.yaml"},
		problems: []string{"error: sub/1.yaml:1: cannot include ...: the files include one another: d.yaml -> sub/1.yaml -> d.yaml"},
	}, {
		name:     "a missing file",
		text:     "include-config: gone.yaml",
		problems: []string{`error: d.yaml:1: cannot include "gone.yaml"`},
	}, {
		name:     "a URL",
		text:     "include-config: https://example.invalid/a.yaml",
		problems: []string{"error: d.yaml:1: cannot include ...a URL is never fetched"},
	}, {
		name:     "a bundle",
		text:     "include-config: b.yaml",
		files:    map[string]string{"b.yaml": withUnits(1)},
		problems: []string{"error: b.yaml:1: include-config needs a file of named targets"},
	}, {
		name: "too deep",
		text: "include-config: 0.yaml", files: chain,
		problems: []string{"error: 15.yaml:1: ...limit of 16 levels"},
	}, {
		name: "too many",
		text: "include-configs: [" + wide + "]", files: map[string]string{"e.yaml": ""},
		problems: []string{"error: d.yaml:1: ...limit of 256 files"},
	}})
}

func TestDownloadedTargetsKeepToTheirArchive(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "a/metadata.yaml", "")
	b, _, problems := load.Bundle(downloaded(t, map[string]string{
		"bundle.yaml": "include-config: sub/1.yaml",
		"sub/1.yaml":  "t: {services: {a: {options: {x: include-file://x.txt}}}}",
		"sub/x.txt":   "packed",
	}), load.Options{})
	bundletest.CheckProblems(t, problems)
	if app := b.Applications["a"]; app.Charm.Name != "a" || app.Options["x"].Content.Reveal() != "packed" {
		t.Errorf("got charm %+v and options %+v", app.Charm, app.Options)
	}
	_, _, problems = load.Bundle(downloaded(t, map[string]string{"bundle.yaml": "include-config: ../a/metadata.yaml"}), load.Options{})
	bundletest.CheckProblems(t, problems, "error: d.zip:1: ...outside the bundle's archive")
}

// downloaded returns a source that cannot read the files of the test's host.
func downloaded(t *testing.T, files map[string]string) bundle.Source {
	t.Helper()
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for name, text := range files {
		file, err := writer.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
		if err == nil {
			_, err = file.Write([]byte(text))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	src, err := bundle.Downloaded("d.zip", archive.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	return src
}

func FuzzLoad(f *testing.F) {
	f.Add("include-config: i.yaml\nt: {inherits: [prod, base], series: jammy, overrides: {x: 1}}", twoTargets, "t")
	f.Add("t: {services: {a: {num_units: 2}, b: {num_units: 2, to: [lxc:a, kvm:0]}, c: {force-machine: a=1}}, relations: [[a, [b, c]]]}",
		"t: {services: {c: }, relations: {a: {weight: 1, consumes: [b]}}}", "")
	f.Add("t: {services: {a: {charm: local:jammy/a, branch: x, charm_url: cs:a, to: 1}}, machines: {1: }}", "applications: {a: {charm: b}}", "t")
	f.Fuzz(func(t *testing.T, text, other, name string) {
		opts := target(name)
		opts.Overlays = []bundle.Source{downloaded(t, map[string]string{"bundle.yaml": other})}
		b, _, problems := load.Bundle(downloaded(t, map[string]string{"bundle.yaml": text, "i.yaml": other}), opts)
		for _, problem := range problems {
			if problem.At.File == "" {
				t.Errorf("a problem has no position: %s", wording.Of(problem))
			}
		}
		// Rendering refuses included text that looks like an include.
		if problems.Errors() == 0 && !strings.Contains(text+other, "include-file") {
			loadtest.CheckFixedPoint(t, b)
		}
	})
}
