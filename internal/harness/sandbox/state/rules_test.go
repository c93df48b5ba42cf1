package state

import (
	"errors"
	"testing"
	"testing/synctest"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// newRuledFixture has the rules of Juju 4, but for those of applications.
func newRuledFixture(t *testing.T) fixture {
	t.Helper()
	f := newFixture(t, Machines)
	f.Rules = Juju4Rules()
	f.Rules.ApplicationRules = ApplicationRules{}
	f.model.Rules = f.Rules
	return f
}

func TestJuju4AbortsNoWrite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newRuledFixture(t)
		f.app("a", "")
		machine := func() error { return errorOf(f.model.AddMachine(MachineTemplate{})) }
		unit := func() error { return errorOf(f.model.AddUnits("a", 1, nil)) }
		f.ok(errors.Join(overlap(machine, machine, unit, unit)...))
		f.equal(len(f.Machines), 4)
	})
}

func TestJuju4AddsAllUnitsOrNone(t *testing.T) {
	f := newRuledFixture(t)
	app, host := f.app("a", "storage: {data: {type: filesystem}}"), f.machine(MachineTemplate{})
	placements := []Placement{{MachineScope, host.ID}, {}, {Scope: "lxd"}, {MachineScope, "9"}}
	_, err := f.model.AddUnits("a", 4, placements)
	f.refused(err, NotFound, `adding 4 units to application "a": machine 9 not found`)
	f.equal([]int{len(app.Units), len(host.Units), len(f.Storage), len(f.Machines)}, []int{0, 0, 0, 1})
	unit := f.unit(app, []Placement{{Scope: "lxd"}})
	f.equal([]string{unit.Name, unit.Machine.ID, unit.Storage[0].ID}, []string{"a/0", "1/lxd/0", "data/0"})
}

func TestJuju4RefusesMachinesWithoutUsingANumber(t *testing.T) {
	f := newRuledFixture(t)
	for words, template := range map[string]MachineTemplate{
		`invalid container type "kvm"`: {ContainerType: "kvm"},
		`unknown os type "centos"`:     {Base: value.Base{OS: "centos", Track: "7"}},
		`space "dmz" does not exist`:   {Constraints: f.constraints("spaces=alpha,dmz")},
		`machine "9" not found`:        {ContainerType: "lxd", Host: "9"},
	} {
		f.refused(errorOf(f.model.AddMachine(template)), "", words)
	}
	f.equal(f.machine(MachineTemplate{}).ID, "0")
	f.refused(f.SetModelConstraints(f.constraints("spaces=dmz")), NotFound, "does not exist")
}

func TestJuju4TakesADirectiveOnlyInTheLiteralScope(t *testing.T) {
	f := newRuledFixture(t)
	app := f.app("a", "")
	f.equal(f.unit(app, []Placement{{ModelScope, "zone=a"}}).Machine.Placement, "zone=a")
	for _, scope := range []string{f.UUID, "kvm"} {
		d := f.deployment("b", "")
		d.NumUnits, d.Placements = 1, []Placement{{scope, "0"}}
		f.refused(errorOf(f.model.AddUnits("a", 1, d.Placements)), "", `invalid container type "`+scope)
		f.refused(f.model.Deploy(d), "", `invalid container type "`+scope)
	}
}

func TestJuju4PicksNoMachineAndChecksNoBase(t *testing.T) {
	f := newRuledFixture(t)
	app := f.app("a", "")
	f.provisioned(Hardware{Arch: "amd64"})
	f.equal(f.unit(app, nil).Machine.ID, "1")
	older := f.machine(MachineTemplate{Base: value.Ubuntu("22.04")})
	f.equal(f.unit(app, on(older.ID)).Machine.ID, older.ID)
}

func TestJuju4ResolvesOnlyAUnitInError(t *testing.T) {
	f := newRuledFixture(t)
	unit := f.unit(f.app("a", ""), nil)
	f.refused(unit.Resolve(RetryHook), "", "unit is not in error state")
	unit.Agent = NewStatus(Error, "")
	f.ok(errors.Join(unit.Resolve(RetryHook), unit.Resolve(SkipHook)))
	f.equal(unit.Resolved, SkipHook)
}

func TestJuju4RefusesRelationsWithNoCode(t *testing.T) {
	f := newRuledFixture(t)
	f.app("db", providesSQL)
	f.app("web", requiresSQL)
	f.relate("web", "db")
	logger := f.deployment("logger", subordinate)
	logger.Origin.Base = value.Ubuntu("22.04")
	f.deployed(logger)
	for other, words := range map[string]string{
		"web":    `adding relation between endpoints "web" and "db": already exists`,
		"logger": `no compatible bases found for application "logger" and "db"`,
		"absent": `cannot relate endpoints "absent" and "db"`,
	} {
		f.refused(errorOf(f.AddRelation([]string{other, "db"})), "", words)
	}
	f.refused(errorOf(f.AddRelation([]string{"db"})), BadRequest, "exactly two")
}

func TestJuju4NeverChangesAnOffer(t *testing.T) {
	f := newRuledFixture(t)
	f.app("db", "provides: {sql: mysql, metrics: metrics}")
	f.ok(errors.Join(f.Offer(offerOnly("sql")), f.Offer(offerOnly("sql"))))
	f.refused(f.Offer(offerOnly("metrics")), BadRequest, "updating offers is not supported")
}

func TestJuju4LetsAnApplicationInUseGoButNotItsOffer(t *testing.T) {
	f := newRuledFixture(t)
	app := f.consumed(providesSQL)
	f.refused(f.RemoveOffer(f.Offers["db"], false), "", "it has 2 connections")
	f.ok(f.DestroyApplication(app, Removal{}))
}

func TestJuju4ConsumesAnOfferOnce(t *testing.T) {
	f := newRuledFixture(t)
	f.ok(f.Consume(Saas{Name: "db", OfferUUID: "one"}))
	f.ok(f.Consume(Saas{Name: "alias", OfferUUID: "one"}))
	f.equal(sortedKeys(f.Saas), []string{"db"})
	f.refused(f.Consume(Saas{Name: "db", OfferUUID: "two"}), AlreadyExists, `application "db" already exists`)
}

func TestJuju4MarksAllThatGoesAndRemovesNothing(t *testing.T) {
	f := newRuledFixture(t)
	app := f.app("db", providesSQL)
	f.app("web", requiresSQL)
	relation := f.relate("web", "db")
	alone, beside := f.unit(app, nil), f.unit(app, nil)
	alone.Charm = nil
	container := f.machine(MachineTemplate{ContainerType: "lxd", Host: beside.Machine.ID})
	f.ok(f.DestroyApplication(app, Removal{}))
	f.equal([]Life{alone.Life, alone.Machine.Life, beside.Machine.Life, relation.Life}, []Life{Dying, Dying, Alive, Dying})
	f.equal([]int{len(app.Units), len(f.Relations)}, []int{2, 1})

	f.refused(f.DestroyMachine(beside.Machine, Removal{}), "", "machine has containers")
	f.RemoveMachine(container)
	f.refused(f.DestroyMachine(beside.Machine, Removal{}), "", "machine has units")
	f.RemoveUnit(beside)
	f.equal(beside.Machine.Life, Alive)
}

func TestJuju4KeepsAMachineWhileASubordinateLives(t *testing.T) {
	f := newRuledFixture(t)
	unit := f.unit(f.app("db", ""), nil)
	f.AddSubordinate(f.app("logger", subordinate), unit)
	f.DestroyUnit(unit, Removal{})
	f.equal(unit.Machine.Life, Alive)
	f.DestroyUnit(unit.Subordinates[0], Removal{})
	f.equal(unit.Machine.Life, Dying)
}

func TestJuju4KeepsARelationToASaasUnlessForced(t *testing.T) {
	f := newRuledFixture(t)
	app := f.app("web", requiresSQL)
	f.ok(f.Consume(saasProviding("sql", "mysql")))
	relation := f.relate("web", "db")
	f.ok(f.DestroyApplication(app, Removal{}))
	f.equal(relation.Life, Alive)
	f.ok(f.DestroyApplication(app, Removal{Force: true}))
	f.equal(relation.Life, Dying)
}

func TestReplacingAnnotations(t *testing.T) {
	f := newRuledFixture(t)
	write := func(changes, want Annotations) {
		t.Helper()
		f.ok(f.Annotate(value.ModelKind, f.UUID, changes))
		f.equal(f.Annotations, want)
	}
	write(Annotations{"a": "1"}, Annotations{"a": "1"})
	write(Annotations{"b": "2"}, Annotations{"a": "1", "b": "2"})
	f.ok(f.SetReplacing(true))
	write(Annotations{"c": "3", "d": ""}, Annotations{"c": "3"})
	f.refused(f.Annotate(value.ModelKind, f.UUID, Annotations{"a.b": "1"}), "", "contains period")
	f.equal(f.Annotations, Annotations{"c": "3"})
	write(nil, Annotations{})
	f.refused(newFixture(t, Machines).SetReplacing(true), "", "always merges")
}

func TestDropAnnotations(t *testing.T) {
	f := newFixture(t, Machines)
	unit := f.unit(f.app("a", ""), nil)
	all := []Annotations{f.Annotations, unit.Annotations, unit.Application.Annotations, unit.Machine.Annotations}
	for _, annotations := range all {
		annotations["k"] = "v"
	}
	f.DropAnnotations()
	f.equal(all, []Annotations{{}, {}, {}, {}})
}
