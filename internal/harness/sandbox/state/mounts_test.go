package state

import (
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

func filesystemAt(location string) string {
	return "storage: {data: {type: filesystem, location: " + location + "}}"
}

func TestFilesystemsOnOneMachineMayNotNest(t *testing.T) {
	const several = ", multiple: {range: 1-2}"
	for _, test := range []struct{ name, first, second, words string }{
		{"the same", "/srv", "/srv", `mount point "/srv" for "data" storage contains mount point "/srv"`},
		{"the same once cleaned", "/srv", "/x/../srv/", `contains mount point "/x/../srv/"`},
		{"within", "/srv", "/srv/db", `"/srv" for "data" storage contains mount point "/srv/db"`},
		{"around", "/srv/db", "/srv", `"/srv" for "data" storage contains mount point "/srv/db"`},
		{"around one with no location", `""`, "/var/lib", `contains mount point "/var/lib/juju/storage/data/0"`},
		{"in Juju's directory", "/srv", "/var/lib/juju/storage/x", "must not fall within"},
		{"a longer name", "/srv", "/srv2", ""},
		{"both numbered", "/srv" + several, "/srv" + several, ""},
		{"neither located", `""`, `""`, ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			f := newFixture(t, Machines)
			f.unit(f.app("a", filesystemAt(test.first)), nil)
			f.app("b", filesystemAt(test.second))
			if _, err := f.model.AddUnits("b", 1, on("0")); test.words == "" {
				f.ok(err)
			} else {
				f.refused(err, "", test.words)
			}
		})
	}
}

func TestAContainerHasMountPointsOfItsOwn(t *testing.T) {
	f := newFixture(t, Machines)
	app := f.app("a", filesystemAt("/srv"))
	f.unit(app, nil)
	f.unit(app, []Placement{{"lxd", "0"}})
}

func TestARefreshCannotAddStorageThatAMachineCannotTake(t *testing.T) {
	for _, test := range []struct {
		name, location, pool string
		placement            Placement
		code                 Code
		words                string
	}{
		{"a MAAS disk", "/opt", "maas", Placement{MachineScope, "0"}, NotSupported, "does not support dynamic storage"},
		{"a disk for a container", "/opt", "persistent", Placement{"lxd", "0"}, NotSupported, `storage of type "maas" to lxd container`},
		{"a neighbour's mount point", "/srv", "rootfs", Placement{MachineScope, "0"}, "", "storage data/1: validating filesystem mount points"},
	} {
		t.Run(test.name, func(t *testing.T) {
			f := newFixture(t, MAAS)
			f.unit(f.app("neighbour", filesystemAt("/srv")), nil)
			app := f.app("a", "")
			unit := f.unit(app, []Placement{test.placement})
			r := Refresh{CharmURL: f.upload("a", filesystemAt(test.location)), Origin: local, Storage: map[string]value.Storage{"data": {Pool: test.pool}}}
			f.refused(f.SetCharm(app, r), test.code, test.words)
			f.equal([]int{app.Charm.URL.Revision, len(unit.Storage)}, []int{0, 0})
		})
	}
}
