package state

import (
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

func TestEachUploadIsANewRevision(t *testing.T) {
	f := newFixture(t, Machines)
	f.equal([]string{f.upload("a", ""), f.upload("a", "")}, []string{"local:a-0", "local:a-1"})
	f.refused(errorOf(f.Charm("local:a-2")), NotFound, "local:a-2")
}

func TestDeployRefuses(t *testing.T) {
	for _, test := range []struct {
		name, metadata string
		change         func(*Deployment)
		code           Code
		words          string
	}{
		{"a later Juju", "min-juju-version: 9.0.0", nil, "", "min version"},
		{"what is not there to assume", "assumes: [k8s-api]", nil, NotSupported, "k8s-api"},
		{"a missing device", "devices: {card: {type: gpu}}", nil, "", "no constraints specified for device"},
		{"shared storage", "storage: {s: {type: filesystem, shared: true}}", nil, "", "shared charm storage"},
		{"units of a subordinate", subordinate, func(d *Deployment) { d.NumUnits = 1 }, "", "without units"},
		{"an ID with no hash", "", func(d *Deployment) { d.Origin.ID = "x" }, BadRequest, "ID nor Hash"},
		{"an unknown space", "", func(d *Deployment) { d.Bindings = map[string]string{"": "x"} }, NotFound, `space "x"`},
		{"a block device from rootfs", "storage: {s: {type: block}}", func(d *Deployment) {
			d.Storage = map[string]value.Storage{"s": {Pool: "rootfs"}}
		}, "", `does not support "block" storage`},
	} {
		t.Run(test.name, func(t *testing.T) {
			f := newFixture(t, Machines)
			d := f.deployment("a", test.metadata)
			if test.change != nil {
				test.change(&d)
			}
			f.refused(f.model.Deploy(d), test.code, test.words)
			f.equal(len(f.Applications), 0)
		})
	}
}

func TestOneBadPlacementRefusesADeployment(t *testing.T) {
	for _, test := range []struct {
		placement Placement
		code      Code
		words     string
	}{
		{Placement{MachineScope, "0"}, "", "cannot deploy to machine 0: base does not match"},
		{Placement{MachineScope, "1"}, NotSupported, "does not support dynamic storage"},
		{Placement{"uuid", "zone=nowhere"}, NotValid, "availability zone"},
		{Placement{"lxc", "1"}, "", "invalid model UUID"},
	} {
		f := newFixture(t, MAAS)
		f.machine(MachineTemplate{Base: value.Ubuntu("22.04")})
		f.machine(MachineTemplate{})
		d := f.deployment("a", "storage: {spare: {type: block, multiple: {range: 0-1}}}")
		d.Storage = map[string]value.Storage{"spare": {Pool: "maas"}}
		d.NumUnits, d.Placements = 2, []Placement{{"lxd", "1"}, test.placement}
		f.refused(f.model.Deploy(d), test.code, test.words)
		f.equal([]int{len(f.Applications), len(f.Machines)}, []int{0, 2})
	}
}

func TestSetCharmRefuses(t *testing.T) {
	const data = "storage: {data: {type: filesystem}}, "
	for _, test := range []struct {
		name, metadata string
		code           Code
		words          string
	}{
		{"a broken relation", data, "", `would break relation "web:db db:sql"`},
		{"changed subordinacy", data + subordinate, "", "subordinacy"},
		{"another base", data + providesSQL + ", series: [jammy]", NotSupported, "not supported by charm"},
		{"required storage that is dropped", providesSQL, "", `required storage "data" removed`},
		{"storage of another type", "storage: {data: {type: block}}, " + providesSQL, "", "type changed"},
		{"storage that is too small", "storage: {data: {type: filesystem, minimum-size: 2G}}, " + providesSQL, "", "minimum storage size"},
	} {
		t.Run(test.name, func(t *testing.T) {
			f := newFixture(t, Machines)
			db := f.app("db", data+providesSQL)
			f.app("web", requiresSQL)
			f.relate("web", "db")
			f.refused(f.SetCharm(db, Refresh{CharmURL: f.upload("db", test.metadata), Origin: local}), test.code, test.words)
			f.equal(db.Charm.URL.Revision, 0)
		})
	}
}

func TestARefreshReplacesPeersAndAddsStorage(t *testing.T) {
	f := newFixture(t, Machines)
	app := f.app("a", "peers: {old: ring}")
	unit := f.unit(app, nil)
	f.ok(f.SetCharm(app, Refresh{CharmURL: f.upload("a", "peers: {new: ring}, storage: {data: {type: block}}"), Origin: local}))
	f.equal(len(f.Relations), 1)
	f.equal([]string{f.Relations[0].Key(), unit.Storage[0].Volume, unit.Charm.URL.String()}, []string{"a:new", "0/0", "local:a-0"})
}

var toolsResource = Resource{Resource: charm.Resource{Name: "tools", Type: charm.FileResource, Path: "tools.tgz"}, Origin: UploadOrigin}

func TestAFailedDeployDropsItsPendingResources(t *testing.T) {
	f := newFixture(t, Machines)
	d := f.deployment("a", "")
	d.Resources = map[string]string{"tools": f.AddPendingResource("a", toolsResource)}
	d.Settings.Strings = map[string]string{"port": "eighty"}
	f.refused(f.model.Deploy(d), "", "expected int")
	d.Settings.Strings = nil
	f.refused(f.model.Deploy(d), NotFound, "pending resource")
}

func TestAnUploadSurvivesARefresh(t *testing.T) {
	f := newFixture(t, Machines)
	upload := Upload{Application: "a", Name: "tools", PendingID: f.AddPendingResource("a", toolsResource), Filename: "x.zip", Fingerprint: []byte{1}}
	f.refused(errorOf(f.UploadResource(upload)), "", "incorrect extension")
	upload.Filename = "x.tgz"
	f.ok(errorOf(f.UploadResource(upload)))
	d := f.deployment("a", "")
	d.Resources = map[string]string{"tools": upload.PendingID}
	app := f.deployed(d)
	f.ok(f.SetCharm(app, Refresh{CharmURL: f.upload("a", ""), Origin: local}))
	f.equal(app.Resources["tools"].Fingerprint, []byte{1})
}
