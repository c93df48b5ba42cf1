package state

import (
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

func TestMAASChecksZonesButNotHosts(t *testing.T) {
	f := newFixture(t, MAAS)
	f.provisioned(Hardware{Zone: "rack-a"})
	for _, placement := range []string{"anything", "system-id=abc123", "zone=zone2", "zone=rack-a"} {
		f.machine(MachineTemplate{Placement: placement})
	}
	f.refused(errorOf(f.AddMachine(MachineTemplate{Placement: "zone=rack-b"})), NotValid, `availability zone "rack-b" not valid`)
	f.refused(errorOf(f.AddMachine(MachineTemplate{Placement: "maas=host"})), "", "unknown placement directive: maas=host")
}

func (f fixture) appWithMAASDisk() *Application {
	f.Helper()
	d := f.deployment("osd", "storage: {data: {type: block, multiple: {range: 1-2}}}")
	d.Storage = map[string]value.Storage{"data": {Pool: "maas"}}
	return f.deployed(d)
}

func TestAMAASVolumeComesOnlyWithANewMachine(t *testing.T) {
	const static = `"maas" storage provider does not support dynamic storage`
	f := newFixture(t, MAAS)
	app := f.appWithMAASDisk()
	f.provisioned(Hardware{Arch: "amd64"})
	pending := f.machine(MachineTemplate{})

	unplaced, placed := f.unit(app, nil), f.unit(app, []Placement{{f.UUID, "node-9"}})
	f.equal([]string{unplaced.Machine.ID, unplaced.Storage[0].Volume, placed.Machine.ID, placed.Storage[0].Volume}, []string{"2", "0", "3", "1"})
	f.refused(errorOf(f.model.AddUnits("osd", 1, on(pending.ID))), NotSupported, static)
	f.refused(errorOf(f.AddStorage(placed, "data", value.Storage{})), NotSupported, static)
}

func TestOnMAASADirectiveWithNoPoolMeansMAAS(t *testing.T) {
	f := newFixture(t, MAAS)
	d := f.deployment("a", "storage: {disk: {type: block}, files: {type: filesystem}, unstated: {type: filesystem}}")
	d.Storage = map[string]value.Storage{"disk": {Count: 1}, "files": {Size: 10}}
	got := f.deployed(d).Storage
	f.equal([]string{got["disk"].Pool, got["files"].Pool, got["unstated"].Pool}, []string{"maas", "maas", "rootfs"})
}

func TestAMAASVolumeGoesWithItsMachine(t *testing.T) {
	f := newFixture(t, MAAS)
	unit := f.unit(f.appWithMAASDisk(), nil)
	storage := unit.Storage[0]
	f.ok(f.CheckDestroy(false))
	f.RemoveUnit(unit)
	f.equal([]bool{len(f.Storage) == 1, storage.Unit == nil, storage.Host() == unit.Machine}, []bool{true, true, true})
	f.RemoveMachine(unit.Machine)
	f.equal(len(f.Storage), 0)
}
