package placement_test

import (
	"slices"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/loadtest"
	"github.com/juju-bundler/juju-bundler/internal/harness/modeltest"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/placement"
)

func TestWhatCameOfAnIntent(t *testing.T) {
	s := modeltest.Parse(t, `
machines:
  0: {}
  1: {units: [a/0]}
  2: {name: node-2}
  3: {}
  4: {units: [other/0]}
  5: {base: ubuntu@24.04}
record:
  created: {a: [3]}
  intents:
    - applications: [a]
      seen: [0]
      requests: [{base: ubuntu@22.04}, {base: ubuntu@22.04}, {base: ubuntu@22.04}, {base: ubuntu@22.04}]`)
	intent := s.Record.Intents[0]
	if got := placement.Outstanding(s, intent); got != 1 {
		t.Errorf("%d machines are outstanding, want 1", got)
	}
	if got, want := placement.Unused(s, intent), []object.MachineRef{{ID: "2", Name: "node-2"}}; !slices.Equal(got, want) {
		t.Errorf("%v are unused, want %v", got, want)
	}
}

func TestIntentIsRecoveredHoweverItIsSpelled(t *testing.T) {
	b := loadtest.MustLoad(t, `
applications: {a: {charm: a, num_units: 1, to: [0]}}
machines: {0: {base: ubuntu@22.04, constraints: "cores=2 mem=2G tags=fast,ssd"}}`)
	for request, want := range map[string]string{
		`{base: ubuntu@22.04, constraints: "cores=2 mem=2048M tags=fast,ssd"}`:                "7",
		`{base: Ubuntu@22.04/stable, constraints: "cores=2 mem=2048M tags=fast,ssd"}`:         "7",
		`{base: ubuntu@22.04, constraints: "tags=fast,ssd  mem=2G cpu-cores=2"}`:              "7",
		`{base: ubuntu@22.04, constraints: "cores=2 mem=2048M tags=ssd,fast"}`:                "7",
		`{base: ubuntu@22.04, constraints: "cores=2 mem=2048M tags=fast,ssd ip-family=dual"}`: "7",
		`{base: ubuntu@24.04, constraints: "cores=2 mem=2048M tags=fast,ssd"}`:                "",
		`{base: ubuntu@22.04, constraints: "cores=2 mem=4096M tags=fast,ssd"}`:                "",
	} {
		s := modeltest.Parse(t, `
machines: {7: {constraints: "cores=2 mem=2048M tags=fast,ssd"}}
record: {intents: [{applications: [a], requests: [`+request+`]}]}`)
		if got := placement.Outstanding(s, s.Record.Intents[0]); (got == 0) != (want != "") {
			t.Errorf("%s: %d machines are outstanding", request, got)
		}
		mapping, _ := placement.MapMachines(placement.Request{Bundle: b, Model: s})
		placed, _ := placement.PlaceUnits(mapping, mapping.Platforms())
		if got := placed.Destination(placed.Units[0].Destination).Machine.ID; got != want {
			t.Errorf("%s: the unit goes to machine %q, want %q", request, got, want)
		}
	}
}

// A later run cannot tell whether the bundle was edited to move a unit, or only to drop one.
func TestSurplusUnitIsReplacedIfANewerOneIsElsewhere(t *testing.T) {
	const (
		machines = "machines: {4: {units: [db/0]}, 5: {units: [db/1]}}\nleaders: [db/1]\n"
		moved    = "record: {bindings: [{id: 0, machine: 5, applications: [db]}]}"
		edited   = "record: {bindings: [{id: 0, machine: 5, applications: [db]}, {id: 1, machine: 4, applications: [db]}]}"
		placed   = "applications: {db: {charm: db, num_units: 1, to: [0]}}\nmachines: {0: {}}"
		unplaced = "applications: {db: {charm: db, num_units: 1}}"
	)
	for _, test := range []struct {
		name, bundle, record string
		relocate             bool
		want                 []string
	}{
		{"an earlier run had another map", placed, moved, false, []string{"db/0"}},
		{"the bundle no longer has its machine", placed, edited, false, []string{"db/0"}},
		{"either unit would do", unplaced, "", false, nil},
		{"this run relocates", unplaced, "", true, []string{"db/0"}},
	} {
		request := placement.Request{Bundle: loadtest.MustLoad(t, test.bundle), Model: modeltest.Parse(t, machines+test.record), Relocate: test.relocate}
		mapping, _ := placement.MapMachines(request)
		got, _ := placement.PlaceUnits(mapping, mapping.Platforms())
		if !slices.Equal(got.Surplus, []string{"db/0"}) || !slices.Equal(got.Replaced, test.want) {
			t.Errorf("%s: %v are surplus and %v replaced, want %v replaced", test.name, got.Surplus, got.Replaced, test.want)
		}
	}
}
