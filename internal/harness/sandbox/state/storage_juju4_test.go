package state

import (
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

const dataStore = "storage: {data: {type: filesystem, location: /srv}}"

// appOfPool deploys a charm that has dataStore.
func (f fixture) appOfPool(name, pool string) *Application {
	f.Helper()
	d := f.deployment(name, dataStore)
	d.Storage = map[string]value.Storage{"data": {Pool: pool}}
	return f.deployed(d)
}

func TestJuju4DefaultPools(t *testing.T) {
	for _, test := range []struct {
		cloud             Cloud
		settings          Settings
		filesystem, block string
	}{
		{Machines, nil, "rootfs", "loop"},
		{Machines, Settings{defaultBlockSource: "persistent"}, "rootfs", "persistent"},
		{Machines, Settings{defaultFilesystemSource: "tmpfs", defaultBlockSource: "absent"}, "tmpfs", "loop"},
		{MAAS, nil, "rootfs", "loop"},
		{OpenStack, nil, "cinder", "cinder"},
		{LXD, Settings{defaultFilesystemSource: ""}, "lxd", "loop"},
	} {
		t.Run(string(test.cloud), func(t *testing.T) {
			f := newApplicationsFixture(t, test.cloud)
			f.ok(f.SetConfig(test.settings))
			d := f.deployment("a", "storage: {bare: {type: filesystem}, sized: {type: filesystem}, disk: {type: block}}")
			d.Storage = map[string]value.Storage{"sized": {Size: 5}}
			f.equal(f.deployed(d).Storage, map[string]value.Storage{
				"bare":  {Pool: test.filesystem, Size: 1024, Count: 1},
				"sized": {Pool: test.filesystem, Size: 5, Count: 1},
				"disk":  {Pool: test.block, Size: 1024, Count: 1},
			})
		})
	}
}

func TestJuju4RefusesStores(t *testing.T) {
	for _, test := range []struct {
		store string
		given value.Storage
		code  Code
		words string
	}{
		{"type: filesystem, shared: true", value.Storage{Pool: "rootfs"}, "", "missing storage directive"},
		{"type: filesystem, location: /charmed", value.Storage{}, NotValid, `must not be in "/charm"`},
		{"type: filesystem, location: /var/lib/juju/storage/a, multiple: {range: 0-1}", value.Storage{}, NotValid, "prohibited location"},
		{"type: filesystem", value.Storage{Pool: "maas"}, "", `does not support charm storage "filesystem"`},
		{"type: block", value.Storage{Pool: "rootfs"}, "", `does not support charm storage "block"`},
		{"type: block", value.Storage{Pool: "absent"}, NotFound, "unknown storage pool"},
		{"type: block", value.Storage{Count: 2}, NotValid, "maximum count of 1"},
		{"type: block, multiple: {range: 2-3}", value.Storage{Count: 1}, NotValid, "minimum count of 2"},
		{"type: block, minimum-size: 2M", value.Storage{Size: 1}, "", "minimum requirement of 2"},
	} {
		t.Run(test.words, func(t *testing.T) {
			f := newApplicationsFixture(t, MAAS)
			d := f.deployment("a", "storage: {data: {"+test.store+"}}")
			d.Storage = map[string]value.Storage{"data": test.given}
			f.refused(f.model.Deploy(d), test.code, test.words)
		})
	}
}

func TestJuju4SkipsAnOptionalSharedStore(t *testing.T) {
	f := newApplicationsFixture(t, Machines)
	d := f.deployment("a", "storage: {data: {type: filesystem, shared: true, multiple: {range: 0-1}}}")
	d.Storage = map[string]value.Storage{"data": {Count: 1}}
	f.equal(len(f.deployed(d).Storage), 0)
}

func TestJuju4LetsAnyMachineHaveAnyStorage(t *testing.T) {
	f := newApplicationsFixture(t, OpenStack)
	host := f.machine(MachineTemplate{})
	container := f.machine(MachineTemplate{ContainerType: "lxd", Host: host.ID})
	cloudy, rooted := f.appOfPool("cloudy", ""), f.appOfPool("rooted", "rootfs")
	f.equal(f.unit(cloudy, on(host.ID)).AwaitsStorage(), false)
	f.equal(f.unit(cloudy, on(container.ID)).AwaitsStorage(), true)
	f.equal(f.unit(rooted, on(container.ID)).AwaitsStorage(), false)
}

func TestJuju4StorageOfAMachineStaysUntilThatGoes(t *testing.T) {
	for _, pool := range []string{"rootfs", "loop", exoticProvider} {
		t.Run(pool, func(t *testing.T) {
			f := newApplicationsFixture(t, Machines)
			host := f.machine(MachineTemplate{})
			bound, free := f.unit(f.appOfPool("a", pool), on(host.ID)), f.unit(f.appOfPool("b", "persistent"), on(host.ID))
			f.equal(bound.Storage[0].Filesystem, "0")
			f.RemoveUnit(bound)
			f.RemoveUnit(free)
			f.equal(len(f.Storage), 2)
			f.RemoveMachine(host)
			f.equal(len(f.Storage), 1)
			f.equal(f.providerName(f.Storage[0].Pool), "cinder")
		})
	}
}

func TestJuju4PodsHaveFilesystemsWithoutVolumes(t *testing.T) {
	f := newApplicationsFixture(t, Kubernetes)
	f.AddPod(f.appOfPool("a", ""), 0)
	st := f.Storage[0]
	f.equal([]any{st.Pool, st.Store.Type, st.Volume, st.Detachable}, []any{"kubernetes", charm.FilesystemStorage, "", true})
}

func TestJuju4RefreshOverridesFieldsOfDirectives(t *testing.T) {
	f := newApplicationsFixture(t, Machines)
	app := f.appOfPool("a", "persistent")
	unit := f.unit(app, nil)
	r := f.refreshTo(app, "storage: {data: {type: filesystem, location: /srv}, logs: {type: filesystem}}")
	r.Storage = map[string]value.Storage{"absent": {}}
	f.refused(f.SetCharm(app, r), "", "does not exist in the charm")
	r.Storage = map[string]value.Storage{"data": {Size: 5}}
	f.ok(f.SetCharm(app, r))
	f.equal(app.Storage, map[string]value.Storage{"data": {Pool: "persistent", Size: 5, Count: 1}, "logs": {Pool: "rootfs", Size: 1024, Count: 1}})
	f.equal(unit.countStorage("logs"), 1)
}
