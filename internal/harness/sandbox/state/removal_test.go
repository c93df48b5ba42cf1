package state

import (
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

func TestAMachineGoesWithItsLastUnitUnlessItHasAContainer(t *testing.T) {
	f := newFixture(t, Machines)
	app := f.app("a", "")
	bare, host := f.machine(MachineTemplate{}), f.machine(MachineTemplate{})
	container := f.machine(MachineTemplate{ContainerType: "lxd", Host: host.ID})
	first, last := f.unit(app, on(bare.ID)), f.unit(app, on(bare.ID))
	f.RemoveUnit(first)
	f.equal(bare.Life, Alive)
	f.RemoveUnit(last)
	f.equal(bare.Life, Dying)

	f.RemoveUnit(f.unit(app, on(host.ID)))
	f.RemoveMachine(container)
	f.equal(host.Life, Alive)
}

func TestAMachineInUseIsRemovedOnlyByForce(t *testing.T) {
	f := newFixture(t, Machines)
	container := f.unit(f.app("a", ""), []Placement{{Scope: "lxd"}}).Machine
	f.refused(f.DestroyMachine(container.Host, Removal{}), HasContainers, `"0/lxd/0"`)
	f.refused(f.DestroyMachine(container, Removal{}), HasAssignedUnits, `"a/0"`)
	f.ok(f.DestroyMachine(container.Host, Removal{Force: true}))
}

func TestOnlyAUnitThatNeverRanGoesAtOnce(t *testing.T) {
	f := newFixture(t, Machines)
	app := f.app("a", "")
	started := f.unit(app, nil)
	stranded, err := f.AddUnit("a")
	f.ok(err)
	f.DestroyUnit(started, Removal{})
	f.DestroyUnit(stranded, Removal{})
	f.equal(len(app.Units), 1)
	f.equal(app.Units[0].Life, Dying)
}

func TestADyingApplicationKeepsItsNameAndTakesNothingNew(t *testing.T) {
	f := newFixture(t, Machines)
	db := f.app("db", providesSQL)
	f.app("web", requiresSQL)
	unit := f.unit(db, nil)
	f.ok(f.DestroyApplication(db, Removal{}))
	f.equal([]Life{db.Life, unit.Life}, []Life{Dying, Alive})
	f.refused(f.model.Deploy(f.deployment("db", "")), AlreadyExists, "application already exists")
	f.refused(errorOf(f.AddRelation([]string{"web", "db"})), "", "not alive")
	f.refused(errorOf(f.model.AddUnits("db", 1, nil)), "", "not alive")
}

func TestHostStorageDiesAndPersistentStorageDetaches(t *testing.T) {
	f := newFixture(t, Machines)
	d := f.deployment("a", "storage: {data: {type: filesystem}, logs: {type: filesystem}}")
	d.Storage = map[string]value.Storage{"data": {Pool: "persistent"}}
	app := f.deployed(d)
	unit := f.unit(app, nil)
	data, logs := unit.Storage[0], unit.Storage[1]
	f.equal([]string{data.Filesystem, logs.Pool, logs.Filesystem}, []string{"0", "rootfs", "0/1"})
	f.RemoveUnit(unit)
	f.equal(len(f.Storage), 1)
	f.equal(f.Storage[0].ID+" "+string(data.Status.Value), "data/0 detached")

	unit = f.unit(app, nil)
	f.DestroyUnit(unit, Removal{DestroyStorage: true})
	f.RemoveUnit(unit)
	f.equal(len(f.Storage), 1)
}
