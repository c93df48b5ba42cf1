package deployer_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/bundletest"
	"github.com/juju-bundler/juju-bundler/internal/load"
	"github.com/juju-bundler/juju-bundler/internal/placement"
	"github.com/juju-bundler/juju-bundler/internal/savedstatus"
)

const (
	seriesNote = "note: d.yaml:1: each series is read as its base"
	lxcNote    = `note: d.yaml:...: "lxc:" is read as "lxd:"`
)

func TestCharmComesFromACheckoutOrCharmhub(t *testing.T) {
	runScenarios(t, []scenario{{
		name:     "bare names with no checkout",
		text:     "t:\n  services:\n    a: {}\n    b: {charm: c, local: c}",
		files:    map[string]string{"a/notes.txt": "", "c": ""},
		want:     "applications: {a: {charm: a, num_units: 1}, b: {charm: c, num_units: 1}}",
		problems: []string{"note: d.yaml:3: charms with no checkout under the working directory come from Charmhub: a, c"},
	}, {
		name: "checkouts",
		text: "t: {series: jammy, services: {a: {}, b: {series: noble}, c: {charm: local:noble/b}, d: {}}}",
		files: map[string]string{
			"repo/jammy/a/metadata.yaml": "", "repo/a/metadata.yaml": "", "repo/noble/b/metadata.yaml": "", "repo/d/metadata.yaml": "",
		},
		opts: load.Options{Repository: "repo"},
		want: `series: jammy
applications:
  a: {charm: ./repo/jammy/a, num_units: 1}
  b: {charm: ./repo/noble/b, num_units: 1, series: noble}
  c: {charm: ./repo/noble/b, num_units: 1, series: noble}
  d: {charm: ./repo/d, num_units: 1}`,
		problems: []string{seriesNote},
	}, {
		name:  "no series means the old directory, but no base",
		text:  "t: {services: {a: {}}}",
		files: map[string]string{"precise/a/metadata.yaml": ""},
		want:  "applications: {a: {charm: ./precise/a, num_units: 1}}",
	}, {
		name:  "--base leaves the directory alone",
		text:  "t: {series: trusty, services: {a: {}}}",
		files: map[string]string{"trusty/a/metadata.yaml": ""},
		opts:  load.Options{Base: "ubuntu@24.04"},
		want:  "default-base: ubuntu@24.04\napplications: {a: {charm: ./trusty/a, num_units: 1}}",
	}, {
		name:  "a checkout is neither updated nor built",
		text:  "t: {services: {a: {branch: lp:a, build: make}}}",
		files: map[string]string{"a/metadata.yaml": ""},
		want:  "applications: {a: {charm: ./a, num_units: 1}}",
		problems: []string{
			"note: d.yaml:1: each checkout is used as it is",
			"warning: d.yaml:1: the build command is not run (build the charm in ...",
		},
	}, {
		name: "no checkout, and no further errors",
		text: "t:\n  services:\n    a: {branch: lp:a}\n    b: {build: make}\n    c: {charm: local:x}\n    d: {charm: ch:d, to: a}\n  relations: [[a, [b, c]]]",
		problems: []string{
			`error: d.yaml:3: service "a" has no checkout, and names a Bazaar branch...check it out yourself at ...precise/a, ..."charm: ch:a"`,
			`error: d.yaml:4: service "b" has no checkout, and names a build command...precise/b`,
			`error: d.yaml:5: service "c" has no checkout, and names a local charm...precise/x`,
		},
	}, {
		name:  "the store beats a checkout",
		text:  "t:\n  services:\n    a: {charm_url: cs:x}\n    b: {charm: cs:y, charm_url: cs:x, branch: lp:b}",
		files: map[string]string{"a/metadata.yaml": ""},
		want:  "applications: {a: {charm: x, num_units: 1}, b: {charm: y, num_units: 1}}",
		problems: []string{
			`note: d.yaml:3: each "cs:" charm`,
			`warning: d.yaml:4: branch is ignored, since the charm is "cs:y"`,
		},
	}, {
		name:     "a missing repository does not send charms to Charmhub",
		text:     "t: {services: {a: {}, b: {}}}",
		opts:     load.Options{Repository: "gone"},
		problems: []string{`error: d.yaml:1: cannot look for a checkout of charm "a"...gone...(check JUJU_REPOSITORY)`},
	}})
}

func TestOverridesMergeAndIncludesAreFoundInLoadingOrder(t *testing.T) {
	b, problems := scenario{
		text: `include-config: sub/1.yaml
base: {overrides: {p: base, q: base, r: base}}
t: {inherits: base, overrides: {q: t}}`,
		files: map[string]string{
			"sub/1.yaml": "t:\n  overrides: {s: include-base64://top}\n  services: {a: {charm: ch:a, options: {x: include-file://both, y: include-file://own}}}",
			"top":        "top", "both": "first", "sub/both": "second", "sub/own": "own",
		},
		opts: load.Options{Target: "t", Sets: []string{"*.r=flag"}},
	}.load(t)
	bundletest.CheckProblems(t, problems, "warning: sub/1.yaml:3: including .../both, as juju-deployer did, and not .../sub/both")
	for name, want := range map[string]string{"p": "base", "q": "t", "r": "flag", "s": "dG9w"} {
		if got := b.Overrides[name]; got.Content.Reveal() != want || got.Explicit != (name == "r") {
			t.Errorf("override %s is %+v, want %q", name, got, want)
		}
	}
	for name, want := range map[string]string{"x": "first", "y": "own"} {
		if got := b.Applications["a"].Options[name].Content.Reveal(); got != want {
			t.Errorf("option %s is %q, want %q", name, got, want)
		}
	}
}

func TestEverySpellingOfARelationGivesPairs(t *testing.T) {
	const (
		services = "t:\n  services: {a: {charm: ch:a}, b: {charm: ch:a}, c: {charm: ch:a}}\n"
		want     = "x: &x {charm: a, num_units: 1}\napplications: {a: *x, b: *x, c: *x}\nrelations: [['a:db', b], ['a:db', c]]"
	)
	runScenarios(t, []scenario{{
		name: "pairs, one of them repeated",
		text: services + "  relations: [['a:db', b], ['a:db', c], [b, 'a:db']]",
		want: want,
	}, {
		name: "fan-out",
		text: services + "  relations: [['a:db', [b, c]]]",
		want: want,
	}, {
		name:     "weights",
		text:     services + "  relations: {'a:db': {weight: 10, consumes: [b, c]}}",
		want:     want,
		problems: []string{"note: d.yaml:3: weights are ignored"},
	}, {
		name: "layers add up in any spelling",
		text: services + "  relations: [['a:db', b]]\nu: {inherits: t, relations: {'a:db': {consumes: c}}}\nv: {inherits: u, relations: }",
		opts: target("v"),
		want: want,
	}, {
		name:     "an unknown end has its own line",
		text:     services + "  relations:\n  - - a\n    - - b\n      - d",
		problems: []string{`error: d.yaml:6: the relation names "d"`},
	}, {
		name:     "only the second end fans out",
		text:     services + "  relations: [[[a, b], c]]",
		problems: []string{"error: d.yaml:3: endpoint must be a single value"},
	}, {
		name: "nothing consumed",
		text: services + "  relations:\n    a:\n    b: [c]",
		problems: []string{
			`error: d.yaml:4: the relations of "a" have no "consumes"`,
			`error: d.yaml:5: the relations of "b" must be a mapping, not a list`,
		},
	}})
}

func TestEachEntryOfToPlacesOneUnit(t *testing.T) {
	for _, c := range []struct {
		keys, want string
		problems   []string
	}{
		{keys: "num_units: 0", want: ""},
		{keys: "to: h", want: "h/0"},
		{keys: "num_units: 3, to: lxc:h", want: "lxd:h/0,,", problems: []string{lxcNote}},
		{keys: "num_units: 3, to: [0, h, kvm:h]", want: "0,h/1,kvm:h/2"},
		{keys: "num_units: 2, to: [{lxd: h}, lxd:h=2]", want: "lxd:h/0,lxd:h/2"},
		{keys: "num_units: 2, to: [maas=n1.maas, zone=az1]", want: "maas=n1.maas,zone=az1"},
		{keys: "force-machine: 4", want: "4"},
		{keys: "force-machine: 4, to: 5", want: "5", problems: []string{`warning: d.yaml:1: force-machine is ignored, because "to"`}},
		{keys: "to: [1, 2]", want: "1", problems: []string{`warning: d.yaml:1: service "a" has 1 unit, so "to" is ignored from entry 2 on`}},
		{keys: "to: lxd:maas=n1", want: "lxd:maas=n1", problems: []string{"warning: d.yaml:1: ...makes a container, which juju-deployer did not"}},
		{keys: "to: h=x", want: "", problems: []string{`error: d.yaml:1: cannot read placement "h=x"`}},
	} {
		t.Run(c.keys, func(t *testing.T) {
			b, problems := scenario{text: "t: {services: {h: {charm: ch:h, num_units: 3}, a: {charm: ch:a, " + c.keys + "}}}"}.load(t)
			bundletest.CheckProblems(t, problems, c.problems...)
			var slots []string
			for _, slot := range b.Applications["a"].Slots() {
				slots = append(slots, slot.String())
			}
			if got := strings.Join(slots, ","); got != c.want {
				t.Errorf("got slots %q, want %q", got, c.want)
			}
		})
	}
}

func TestMachineNumbersAreTheModelsUnlessDeclared(t *testing.T) {
	const service = "t:\n  services: {a: {charm: ch:a, to: 1}}\n"
	for text, inModel := range map[string]bool{service: true, service + "  machines: {1: {constraints: {mem: 4G}}}": false} {
		b, quirks, problems := scenario{text: text}.loadWithQuirks(t)
		bundletest.CheckProblems(t, problems)
		if b.Machines["1"] == nil || quirks.ModelMachines["1"] != inModel {
			t.Errorf("machine 1 of %q is %+v, with %+v", text, b.Machines["1"], quirks)
		}
	}
}

func TestSubordinatesHaveNoUnits(t *testing.T) {
	b, quirks, problems := scenario{text: `t:
  services:
    web: {charm: ch:web}
    ntp: {charm: ch:ntp}
    nrpe: {charm: ch:nrpe, num_units: 2}
    placed: {charm: ch:ntp, to: web}`}.loadWithQuirks(t)
	bundletest.CheckProblems(t, problems)
	bundletest.CheckProblems(t, quirks.RenderWarnings(b), "warning: d.yaml:5: num_units is written for nrpe, ntp, web, though a subordinate")

	settled := quirks.WithoutSubordinateUnits(b, func(name string) bool { return name != "web" })
	// A placed subordinate keeps its unit, so that the planner refuses it.
	for name, want := range map[string]int{"web": 1, "ntp": 0, "nrpe": 0, "placed": 1} {
		if got := len(settled.Applications[name].Slots()); got != want {
			t.Errorf("%s has %d units, want %d", name, got, want)
		}
	}
	if b.Applications["ntp"].Units.Value != 1 {
		t.Error("the first bundle was changed")
	}
	if quirks.WithoutSubordinateUnits(settled, func(name string) bool { return name != "web" }) != settled {
		t.Error("a settled bundle was copied")
	}
}

func TestUnitNumbersFindTheirHostsDespiteGaps(t *testing.T) {
	var machines, units strings.Builder
	for _, n := range []int{0, 10, 12, 15, 16, 19} {
		fmt.Fprintf(&machines, "  '%d': {juju-status: {current: started}}\n", 100+n)
		fmt.Fprintf(&units, "      host/%d: {machine: '%d', juju-status: {current: idle}}\n", n, 100+n)
	}
	snapshot, statusProblems, err := savedstatus.Parse("status.yaml", []byte("model: {name: m}\nmachines:\n"+machines.String()+
		"applications:\n  host:\n    charm: host\n    units:\n"+units.String()), nil)
	if err != nil {
		t.Fatal(err)
	}
	b, problems := scenario{opts: target("prod"), text: `
base: {services: {db: {charm: ch:db, to: [lxc:host=15, lxc:host=16]}}}
prod: {inherits: base, services: {db: {num_units: 2}}}`}.load(t)
	mapping, mappingProblems := placement.MapMachines(placement.Request{Bundle: b, Model: snapshot})
	placed, placingProblems := placement.PlaceUnits(mapping, mapping.Platforms())
	bundletest.CheckProblems(t, slices.Concat(statusProblems, problems, mappingProblems, placingProblems), lxcNote)

	var got []string
	for _, unit := range placed.Units {
		got = append(got, fmt.Sprintf("%s:%s", placed.Destination(unit.Destination).Container, placed.Top(unit.Destination).Machine.ID))
	}
	if want := []string{"lxd:115", "lxd:116"}; !slices.Equal(got, want) {
		t.Errorf("got units in %q, want %q", got, want)
	}
}
