package state

import (
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

func newApplicationsFixture(t *testing.T, cloud Cloud) fixture {
	t.Helper()
	m, err := NewModel(Identity{UUID: "uuid", Name: "test", Owner: "admin", Cloud: cloud, Rules: Juju4Rules()}, nil)
	if err != nil {
		t.Fatal(err)
	}
	f := fixture{t, m.state, m}
	f.ok(f.CreatePool(Pool{Name: "persistent", Provider: m.CloudProvider()}))
	return f
}

func (f fixture) refreshTo(app *Application, metadata string) Refresh {
	f.Helper()
	return Refresh{CharmURL: f.upload(app.Name, metadata), Origin: app.Origin}
}

func TestJuju4AcceptsOnlyUbuntuManifests(t *testing.T) {
	f := newApplicationsFixture(t, Machines)
	ubuntu, centos := charm.Platform{Base: value.Ubuntu("24.04")}, charm.Platform{Base: value.Base{OS: "centos", Track: "7"}}
	ch := &charm.Charm{Meta: &charm.Meta{Series: []string{"noble"}}, LXDProfile: &charm.LXDProfile{}}
	f.refused(errorOf(f.Accept(ch)), "", "manifest not found")
	ch.Manifest = &charm.Manifest{}
	f.refused(errorOf(f.Accept(ch)), "", "manifest not valid")
	ch.Manifest.Bases = []charm.Platform{ubuntu, centos}
	f.refused(errorOf(f.Accept(ch)), "", "base name not supported")
	ch.Manifest.Bases = []charm.Platform{ubuntu}
	kept, err := f.Accept(ch)
	f.ok(err)
	f.equal(kept, &charm.Charm{Meta: &charm.Meta{}, Manifest: ch.Manifest})
}

func TestJuju4KeepsACharmOnlyWhileItIsUsed(t *testing.T) {
	f := newApplicationsFixture(t, Machines)
	ch := &charm.Charm{Meta: &charm.Meta{Name: "a"}}
	url := f.AddLocalCharm(value.CharmURL{Schema: value.LocalSchema, Series: "noble", Name: "a", Revision: 7}, ch).String()
	f.equal(url, "local:amd64/a-0")
	a, b := f.deployed(Deployment{Name: "a", CharmURL: url, Origin: local}), f.deployed(Deployment{Name: "b", CharmURL: url, Origin: local})
	f.ok(f.DestroyApplication(a, Removal{}))
	f.RemoveApplication(a)
	f.ok(errorOf(f.Charm(url)))
	f.ok(f.DestroyApplication(b, Removal{}))
	f.RemoveApplication(b)
	f.refused(errorOf(f.Charm(url)), NotFound, "not found")
}

func TestJuju4RefusesDeployments(t *testing.T) {
	for _, test := range []struct {
		name, metadata string
		change         func(*Deployment)
		code           Code
		words          string
	}{
		{"a float as text", "", func(d *Deployment) { d.Settings.Strings = map[string]string{"ratio": "0.5"} }, "", "expected float"},
		{"a float as text in YAML", "", func(d *Deployment) { d.Settings.YAML = Settings{"ratio": "0.5"} }, "", "expected float"},
		{"a null", "", func(d *Deployment) { d.Settings.YAML = Settings{"title": nil} }, "", "got <nil>"},
		{"a name that is taken", "", func(d *Deployment) { d.Name = "taken" }, "", "application already exists"},
		{"another architecture", "", func(d *Deployment) { d.Constraints.Arch = new("arm64") }, "", "do not match"},
		{"an unknown space", "", func(d *Deployment) { d.Constraints.Spaces = &[]string{"^x"} }, "", "invalid application constraints"},
		{"no pending resource", "resources: {seed: {filename: seed}}", func(*Deployment) {}, "", "not all pending resources"},
	} {
		t.Run(test.name, func(t *testing.T) {
			f := newApplicationsFixture(t, Machines)
			f.app("taken", "")
			d := f.deployment("a", test.metadata)
			test.change(&d)
			f.refused(f.model.Deploy(d), test.code, test.words)
		})
	}
}

func TestJuju4DeployKeepsAnEmptyStringBesideYAML(t *testing.T) {
	f := newApplicationsFixture(t, Machines)
	d := f.deployment("a", "")
	d.Settings = Input{Strings: map[string]string{"title": "", "port": "80", "trust": "true"}, YAML: Settings{"ratio": 3, "port": 1}}
	app := f.deployed(d)
	f.equal(app.Options, Settings{"title": "", "port": int64(80), "ratio": 3.0})
	f.equal(app.Config, Settings{"trust": true})
	f.ok(f.Unconfigure(app, []string{"port", "unknown"}))
	f.equal(app.Options["port"], nil)
}

func TestJuju4DeploysAllUnitsOrNothing(t *testing.T) {
	f := newApplicationsFixture(t, Machines)
	older := f.machine(MachineTemplate{Base: value.Ubuntu("22.04")})
	d := f.deployment("a", "peers: {ring: ring}")
	d.NumUnits, d.Placements = 2, []Placement{{MachineScope, older.ID}, {"lxd", "9"}}
	f.refused(f.model.Deploy(d), "", `machine "9" not found`)
	f.equal([]int{len(f.Applications), len(f.Relations), len(older.Units)}, []int{0, 0, 0})
	d.NumUnits, d.Placements = 1, on(older.ID)
	f.equal(f.deployed(d).Units[0].Name, "a/0")
}

func TestJuju4ConstraintsTakeInTheModels(t *testing.T) {
	f := newApplicationsFixture(t, Machines)
	f.ok(f.SetModelConstraints(f.constraints("cores=2 mem=1G")))
	d := f.deployment("a", "")
	d.Constraints = f.constraints("mem=2G")
	app := f.deployed(d)
	f.equal(app.Constraints.String(), "arch=amd64 cores=2 mem=2048M")
	f.ok(f.SetConstraints(app, f.constraints("arch=arm64")))
	f.refused(f.SetConstraints(app, f.constraints("spaces=x")), "", "invalid application constraints")
}

func TestJuju4OnKubernetes(t *testing.T) {
	f := newApplicationsFixture(t, Kubernetes)
	f.ok(f.SetConfig(Settings{workloadStorage: ""}))
	d := f.deployment("a", "storage: {data: {type: filesystem}}")
	d.Constraints, d.Storage, d.NumUnits = f.constraints("cores=2"), map[string]value.Storage{"data": {Size: 1}}, 1
	f.refused(f.model.Deploy(d), "", "constraints cores not supported")
	d.NumUnits = 0
	app := f.deployed(d)
	f.ok(f.Expose(app, nil))
	f.refused(f.Configure(app, Input{Strings: map[string]string{"kubernetes-service-type": "omit"}}), "", "unknown option")
	f.refused(f.SetCharm(app, f.refreshTo(app, "storage: {data: {type: filesystem, description: new}}")), NotSupported, "StatefulSet")
	f.ok(f.SetCharm(app, f.refreshTo(app, "storage: {data: {type: filesystem}}, devices: {card: {type: gpu}}")))
}

func TestJuju4EndpointsFollowTheDefaultUntilNamed(t *testing.T) {
	f := newApplicationsFixture(t, Machines)
	f.ok(f.AddSpace("data", ""))
	d := f.deployment("a", providesSQL+", extra-bindings: {admin: null}")
	d.Bindings = map[string]string{"admin": AlphaSpace}
	app := f.deployed(d)
	f.ok(f.MergeBindings(app, map[string]string{"": "data"}, false))
	f.equal(app.Bindings, map[string]string{"": "data", "admin": AlphaSpace, "juju-info": "data", "sql": "data"})
	f.ok(f.MergeBindings(app, map[string]string{"admin": ""}, false))
	f.equal(app.Bindings["admin"], "data")

	f.unit(app, nil)
	f.refused(f.MergeBindings(app, map[string]string{"sql": "data"}, false), "", `unit "a/0" not in space "data"`)
	f.refused(f.MergeBindings(app, map[string]string{"sql": "x"}, true), "", `space(s) "x" not found`)
	f.refused(f.MergeBindings(app, map[string]string{"x": "data"}, true), "", "do not exist")
	f.ok(f.SetCharm(app, f.refreshTo(app, requiresSQL)))
	f.equal(app.Bindings, map[string]string{"": "data", "db": "data", "juju-info": "data"})
}

func TestJuju4RefreshResetsFloatsAndSetsNothing(t *testing.T) {
	f := newApplicationsFixture(t, Machines)
	app := f.app("a", "")
	f.ok(f.Configure(app, Input{Strings: map[string]string{"ratio": "0.5", "port": "9007199254740993", "debug": "true", "trust": "true"}}))
	f.ok(f.SetCharm(app, Refresh{
		CharmURL: app.Charm.URL.String(), Origin: app.Origin,
		Settings: Input{YAML: Settings{"ratio": 0.5, "title": "new"}}, Resources: map[string]string{"seed": "unknown"},
	}))
	f.equal(app.Options, Settings{"port": int64(9007199254740993), "debug": true})
	f.equal(app.Config, Settings{"trust": true})
}

func TestJuju4RefusesRefreshes(t *testing.T) {
	const (
		peers = "peers: {ring: ring}, "
		cache = "storage: {cache: {type: filesystem, multiple: {range: 0-4}}}, "
	)
	for _, test := range []struct {
		metadata string
		code     Code
		words    string
	}{
		{peers + providesSQL, NotSupported, `"cache" removed`},
		{peers + providesSQL + ", storage: {cache: {type: filesystem, minimum-size: 1M, multiple: {range: 0-4}}}", NotSupported, "new minimum size"},
		{peers + providesSQL + ", storage: {cache: {type: filesystem, multiple: {range: 1-4}}}", NotSupported, "new minimum count"},
		{peers + providesSQL + ", storage: {cache: {type: block, multiple: {range: 0-4}}}", NotSupported, "type changed"},
		{cache + providesSQL, "", `no corresponding peer relation "ring"`},
		{cache + peers, "", `no corresponding relation "sql"`},
		{cache + peers + "requires: {sql: mysql}", "", "cannot change role"},
		{cache + peers + "provides: {sql: pgsql}", "", "cannot change interface"},
		{cache + peers + "provides: {sql: {interface: mysql, scope: container}}", "", "cannot change scope"},
		{cache + peers + "provides: {sql: {interface: mysql, limit: 1}}", "", "maximum relation limit"},
	} {
		t.Run(test.words, func(t *testing.T) {
			f := newApplicationsFixture(t, Machines)
			app := f.app("db", cache+peers+providesSQL)
			f.relate("db", f.app("web", requiresSQL).Name)
			f.relate("db", f.app("blog", requiresSQL).Name)
			r := f.refreshTo(app, test.metadata)
			r.Force, r.ForceBase = true, true
			f.refused(f.SetCharm(app, r), test.code, test.words)
		})
	}
}

func TestJuju4ChangesABaseOnlyByForce(t *testing.T) {
	f := newApplicationsFixture(t, Machines)
	app := f.app("a", "")
	r := f.refreshTo(app, "")
	r.Origin.Base = value.Ubuntu("22.04")
	f.refused(f.SetCharm(app, r), IncompatibleBase, "incompatible base for charm")
	r.ForceBase = true
	f.ok(f.SetCharm(app, r))
	f.equal(app.Origin.Base, r.Origin.Base)
}

func (f fixture) addResource(application, charmURL, name, origin string) (string, error) {
	ids, err := f.AddResources(application, charmURL, []Resource{{Resource: charm.Resource{Name: name}, Origin: origin}})
	if err != nil {
		return "", err
	}
	return ids[0], nil
}

func TestJuju4ChangesALiveResourceAtOnce(t *testing.T) {
	f := newApplicationsFixture(t, Machines)
	d := f.deployment("a", "resources: {seed: {filename: seed}}")
	f.refused(errorOf(f.addResource("a", "local:amd64/a-9", "seed", StoreOrigin)), "", "charm resource not found")
	id, err := f.addResource("a", d.CharmURL, "seed", StoreOrigin)
	f.ok(err)
	f.refused(errorOf(f.UploadResource(Upload{Application: "a", Name: "seed", PendingID: id})), "", "not of type upload")
	d.Resources = map[string]string{"seed": id}
	app := f.deployed(d)

	id, err = f.addResource("a", d.CharmURL, "seed", UploadOrigin)
	f.ok(err)
	f.equal(app.Resources["seed"].Origin, UploadOrigin)
	upload := Upload{Application: "a", Name: "seed", PendingID: id, Fingerprint: []byte{1}}
	f.ok(errorOf(f.UploadResource(upload)))
	f.equal(app.Resources["seed"].Fingerprint, []byte{1})
	upload.Fingerprint = []byte{2}
	f.refused(errorOf(f.UploadResource(upload)), "", "stored resource already exists")

	r := f.refreshTo(app, "resources: {seed: {filename: seed}, fresh: {filename: fresh}}")
	f.ok(f.SetCharm(app, r))
	f.refused(errorOf(f.addResource("a", r.CharmURL, "fresh", StoreOrigin)), "", `resource "fresh": resource not found`)
}

func TestJuju4TakesAFileBesideAnImageForOne(t *testing.T) {
	f := newApplicationsFixture(t, Kubernetes)
	url := f.upload("a", "resources: {seed: {filename: seed}, img: {type: oci-image}}")
	upload := func(name string) error {
		id, err := f.addResource("a", url, name, UploadOrigin)
		f.ok(err)
		return errorOf(f.UploadResource(Upload{Application: "a", Name: name, PendingID: id, Content: []byte("registrypath: a")}))
	}
	f.ok(upload("img"))
	f.refused(upload("seed"), "", "container image")
}
