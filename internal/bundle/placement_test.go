package bundle_test

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/harness/bundletest"
	"github.com/juju-bundler/juju-bundler/internal/harness/loadtest"
	"github.com/juju-bundler/juju-bundler/internal/harness/vectortest"
	"github.com/juju-bundler/juju-bundler/internal/juju/instance"
	"github.com/juju-bundler/juju-bundler/internal/load"
)

var validPlacements = map[string]bundle.Placement{
	"0":           {Target: bundle.OnMachine, Name: "0"},
	"kvm:12":      {Target: bundle.OnMachine, Name: "12", Container: instance.KVM},
	"new":         {Target: bundle.OnNew},
	"lxd:new":     {Target: bundle.OnNew, Container: instance.LXD},
	"db":          {Target: bundle.BesideApplication, Name: "db"},
	"lxd":         {Target: bundle.BesideApplication, Name: "lxd"},
	"db/15":       {Target: bundle.BesideUnit, Name: "db", Unit: 15},
	"lxc:db=2":    {Target: bundle.BesideUnit, Name: "db", Unit: 2, Container: instance.LXD, Positional: true},
	"maas=n7.lan": {Target: bundle.OnHost, Name: "n7.lan"},
	"zone=1":      {Target: bundle.InZone, Name: "1"},
}

func TestEveryFormOfPlacementParses(t *testing.T) {
	for text, want := range validPlacements {
		if got, err := bundle.ParsePlacement(text); err != nil || got != want {
			t.Errorf("%q: got %#v, %v; want %#v", text, got, err, want)
		}
	}
	for _, text := range []string{
		"", "01", "-1", "lxd:", "docker:0", "lxd:lxd:0", "0/lxd/1", "new/1", "db/", "db=x", "0=1", "maas=", "zone=a b", "DB",
		"db/99999999999999999999",
	} {
		if got, err := bundle.ParsePlacement(text); err == nil {
			t.Errorf("%q: got %#v, want an error", text, got)
		}
	}
}

func TestShortListRepeatsOnlyNewOrAnApplication(t *testing.T) {
	type slot struct {
		Text string
		Unit int
	}
	for to, want := range map[string][]slot{
		"[lxd:new]":   {{"lxd:new", 0}, {"lxd:new", 0}, {"lxd:new", 0}},
		"[db/4, db]":  {{"db/4", 4}, {"db", 0}, {"db", 1}},
		"[new, db/1]": {{"new", 0}, {"db/1", 1}, {"", 0}},
	} {
		var got []slot
		for _, p := range loadtest.MustLoad(t, "applications: {a: {charm: a, num_units: 3, to: "+to+"}}").Applications["a"].Slots() {
			got = append(got, slot{p.String(), p.Unit})
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", to, diff)
		}
	}
}

func TestImpossiblePlacementsAreReported(t *testing.T) {
	runScenarios(t, []scenario{{
		name: "the model may have what the bundle lacks",
		text: "applications: {a: {charm: a, num_units: 2, to: [lxd:live/15, b/9]}, b: {charm: b}}",
	}, {
		name:     "to gives the number of units",
		text:     "applications: {a: {charm: a, to: [new, new]}}",
		want:     "applications: {a: {charm: a, num_units: 2, to: [new, new]}}",
		problems: []string{`note: b.yaml:1: an application with "to" and no num_units`},
	}, {
		name:     "more entries than units",
		text:     "machines: {0: , 1: }\napplications:\n  a:\n    charm: a\n    num_units: 1\n    to:\n    - 0\n    - 1",
		problems: []string{`error: b.yaml:8: application "a" has 1 unit, but "to" places 2...b.yaml:5`},
	}, {
		name:     "undeclared and unused machines",
		text:     "machines: {0: }\napplications: {a: {charm: a, num_units: 1, to: lxd:1}}",
		problems: []string{"error: b.yaml:1: no placement uses machine 0", `error: b.yaml:2: placement "lxd:1" names a machine that the bundle does not declare`},
	}, {
		name:     "a faulty entry leaves no machine unused",
		text:     "machines: {0: }\napplications: {a: {charm: a, num_units: 1, to: lxx:0}}",
		problems: []string{`error: b.yaml:2: cannot read placement "lxx:0": the container type is lxd or kvm`},
	}, {
		name:     "a faulty section leaves no machine undeclared",
		text:     "machines: [0]\napplications: {a: {charm: a, num_units: 1, to: 0}}",
		problems: []string{"error: b.yaml:1: machines must be a mapping, not a list"},
	}, {
		name:     "a saas is no host",
		text:     "saas: {s: {url: m.s}}\napplications: {a: {charm: a, num_units: 1, to: s}}",
		problems: []string{`error: b.yaml:2: placement "s" names a saas`},
	}, {
		name: "cycles",
		text: `applications:
  a: {charm: a, num_units: 1, to: b}
  b: {charm: b, num_units: 1, to: lxd:c/0}
  c: {charm: c, num_units: 2, to: [b, b]}
  d: {charm: d, num_units: 2, to: [new, d/0]}`,
		problems: []string{"error: b.yaml:4: ...in a cycle: b, c", `error: b.yaml:5: application "d" is placed beside itself`},
	}})
}

func TestPlacementBesideWhatWasLeftOutIsDropped(t *testing.T) {
	b, problems := loadtest.Load(t, `machines: {node: }
applications:
  lost: {num_units: 1}
  vague: {charm: v, num_units: some}
  a: {charm: a, num_units: 4, to: [lost, vague/0, node, new]}`, load.Options{})
	bundletest.CheckProblems(t, problems, `error: b.yaml:1: machine ID "node"`, "error: b.yaml:3: ", "error: b.yaml:4: ")
	want := []bundle.Placement{{At: at(5)}, {At: at(5)}, {At: at(5)}, {At: at(5), Target: bundle.OnNew}}
	if diff := cmp.Diff(want, b.Applications["a"].To); diff != "" {
		t.Errorf("to (-want +got):\n%s", diff)
	}
}

func TestPlacementVectors(t *testing.T) {
	for _, row := range vectortest.Read(t, "placement.tsv") {
		if row["kind"] == "cli" {
			continue
		}
		p, err := bundle.ParsePlacement(row["input"])
		if row.Parsed(t, err) {
			row.Check(t, "canonical", p.String())
			row.CheckJSON(t, "parts", partsOf(p))
		}
	}
}

func partsOf(p bundle.Placement) map[string]any {
	parts := map[bundle.Target]map[string]any{
		bundle.OnNew:             {"machine": "new"},
		bundle.OnMachine:         {"machine": p.Name},
		bundle.BesideApplication: {"application": p.Name},
		bundle.BesideUnit:        {"application": p.Name, "unit": p.Unit},
		bundle.OnHost:            {"host": p.Name},
		bundle.InZone:            {"zone": p.Name},
	}[p.Target]
	if p.Container != "" {
		parts["container"] = p.Container
	}
	return parts
}

func TestAnyPlacementReadsBack(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		name := []string{"db", "lxd", "maas", "zone", "newt", "s3-2fa"}[r.IntN(6)]
		want := []bundle.Placement{
			{Target: bundle.OnNew},
			{Target: bundle.OnMachine, Name: strconv.Itoa(r.IntN(1000))},
			{Target: bundle.BesideApplication, Name: name},
			{Target: bundle.BesideUnit, Name: name, Unit: r.IntN(1000)},
			{Target: bundle.OnHost, Name: name + ".lan"},
			{Target: bundle.InZone, Name: name},
		}[r.IntN(6)]
		want.Container = []instance.ContainerType{"", instance.LXD, instance.KVM}[r.IntN(3)]
		if got, err := bundle.ParsePlacement(want.String()); err != nil || got != want {
			t.Fatalf("%#v reads back as %#v, %v", want, got, err)
		}
	}
}

func FuzzParsePlacement(f *testing.F) {
	for text := range validPlacements {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		first, err := bundle.ParsePlacement(text)
		if err != nil {
			return
		}
		first.Positional = false
		if second, err := bundle.ParsePlacement(first.String()); err != nil || second != first {
			t.Errorf("%q reads as %#v, and then as %#v, %v", text, first, second, err)
		}
	})
}
