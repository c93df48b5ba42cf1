package state

import (
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
)

var imageResource = Resource{Resource: charm.Resource{Name: "img", Type: charm.ImageResource}, Origin: UploadOrigin}

// withResource deploys the application a, whose resource has no content yet.
func (f fixture) withResource(r Resource) *Application {
	f.Helper()
	d := f.deployment("a", "resources: {"+r.Name+": {type: "+r.Type+", filename: tools.tgz}}")
	ids, err := f.AddResources("a", d.CharmURL, []Resource{r})
	f.ok(err)
	d.Resources = map[string]string{r.Name: ids[0]}
	return f.deployed(d)
}

func (f fixture) attach(name, pendingID, content string) error {
	return errorOf(f.UploadResource(Upload{Application: "a", Name: name, PendingID: pendingID, Filename: "x.tgz", Size: int64(len(content)), Content: []byte(content)}))
}

func (f fixture) downloaded(name string) string {
	f.Helper()
	content, err := f.DownloadResource("a", name)
	f.ok(err)
	return string(content)
}

func TestAnImageIsWrittenAfresh(t *testing.T) {
	for _, f := range []fixture{newFixture(t, Kubernetes), newApplicationsFixture(t, Kubernetes)} {
		f.withResource(imageResource)
		for upload, want := range map[string]string{
			"registrypath: r/a:1": `{"ImageName":"r/a:1","username":"","password":""}`,
			"{registrypath: a, username: u, password: p&q, email: e}": `{"ImageName":"a","username":"u","password":"p\u0026q"}`,
			`{"Password": "p", "Username": "u", "ImageName": "a"}`:    `{"ImageName":"a","username":"u","password":"p"}`,
			`{"registrypath": "a"}`:                                   `{"ImageName":"","username":"","password":""}`,
		} {
			f.ok(f.attach("img", "", upload))
			f.refused(f.attach("img", "", "r/a:2"), "", "neither valid json or yaml")
			f.equal(f.downloaded("img"), want)
		}
	}
}

func TestJuju3ServesAPendingImageAndRecordsItsSize(t *testing.T) {
	f := newFixture(t, Kubernetes)
	app := f.withResource(imageResource)
	f.ok(f.attach("img", "", "registrypath: old"))
	f.ok(f.attach("img", f.AddPendingResource("a", imageResource), "registrypath: new"))
	const want = `{"ImageName":"new","username":"","password":""}`
	f.equal(f.downloaded("img"), want)
	f.equal(app.Resources["img"].Size, int64(len(want)))

	app.Life = Dying
	f.refused(errorOf(f.DownloadResource("a", "img")), "", "setting the resource failed")
	f.refused(errorOf(f.DownloadResource("a", "other")), NotFound, "dying or dead")
}

func TestJuju3KeepsAFileUntilAPendingOneIsTaken(t *testing.T) {
	f := newFixture(t, Machines)
	app := f.withResource(toolsResource)
	f.refused(errorOf(f.DownloadResource("a", "tools")), NotFound, `resource "tools" not found`)
	f.ok(f.attach("tools", "", "old"))
	id := f.AddPendingResource("a", toolsResource)
	f.ok(f.attach("tools", id, "new"))
	f.equal(f.downloaded("tools"), "old")
	f.ok(f.SetCharm(app, Refresh{CharmURL: f.upload("a", ""), Origin: local, Resources: map[string]string{"tools": id}}))
	f.equal(f.downloaded("tools"), "new")
}

func TestJuju4HasNoImageUntilItsUploadComes(t *testing.T) {
	f := newApplicationsFixture(t, Kubernetes)
	f.withResource(imageResource)
	f.ok(f.attach("img", "", "registrypath: old"))
	id, err := f.addResource("a", "", "img", UploadOrigin)
	f.ok(err)
	f.refused(f.attach("img", id, ""), "", `putting resource "img" in store: reading container image resource: zero bytes read`)
	f.refused(errorOf(f.DownloadResource("a", "img")), NotFound, "has no blob")
}

func TestOnlyASmallFileIsKept(t *testing.T) {
	f := newFixture(t, Machines)
	f.withResource(toolsResource)
	for _, size := range []int{0, MaxKeptFile} {
		f.ok(f.attach("tools", "", string(make([]byte, size))))
		f.equal(len(f.downloaded("tools")), size)
	}
	f.ok(f.attach("tools", "", string(make([]byte, MaxKeptFile+1))))
	f.refused(errorOf(f.DownloadResource("a", "tools")), "", "the sandbox does not keep")
}

func TestASwitchOfSourceChangesOnlyTheResourcesNamed(t *testing.T) {
	for _, f := range []fixture{newFixture(t, Machines), newApplicationsFixture(t, Machines)} {
		stored := toolsResource
		stored.Origin, stored.Revision = StoreOrigin, 3
		app := f.withResource(stored)
		fromHub := Refresh{CharmURL: app.Charm.URL.String(), Origin: app.Origin}
		fromHub.Origin.Source, fromHub.Origin.Architecture, fromHub.Origin.Revision = Charmhub, "amd64", new(7)
		f.ok(f.SetCharm(app, fromHub))

		f.ok(f.SetCharm(app, Refresh{CharmURL: f.upload("a", "resources: {tools: {filename: tools.tgz}}"), Origin: local}))
		f.equal(app.Origin, local)
		f.equal(app.Resources["tools"].Origin, StoreOrigin)

		f.ok(f.attach("tools", "", "mine"))
		f.ok(f.SetCharm(app, fromHub))
		f.equal(f.downloaded("tools"), "mine")

		ids, err := f.AddResources("a", fromHub.CharmURL, []Resource{stored})
		f.ok(err)
		fromHub.Resources = map[string]string{"tools": ids[0]}
		f.ok(f.SetCharm(app, fromHub))
		f.equal(app.Resources["tools"].Revision, 3)
	}
}
