package facades_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/facades"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/schema"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

func TestEachReleaseOffersTheFacadesOfItsSchema(t *testing.T) {
	dir := os.Getenv(schema.Variable)
	if dir == "" {
		t.Skipf("%s is not set", schema.Variable)
	}
	s := site{T: t}
	for _, name := range facades.ReleaseNames() {
		release, err := facades.FindRelease(name)
		s.ok(err)
		if release.Schema == "" {
			continue
		}
		data, err := os.ReadFile(filepath.Join(dir, "juju-"+release.Schema+".json"))
		s.ok(err)
		var described []struct {
			Name    string
			Version int
		}
		s.ok(json.Unmarshal(data, &described))
		for _, facade := range described {
			if got := release.Facades[facade.Name]; got != facade.Version {
				t.Errorf("%s offers %s %d, want %d", name, facade.Name, got, facade.Version)
			}
		}
	}
}

func TestReleasesDiffer(t *testing.T) {
	const (
		absent    = "not implemented: no such request"
		bases     = `"supported-bases":[{"name":"ubuntu","channel":"24.04"}]`
		bare      = `"url":"ch:amd64/db-90"`
		withNoble = `"url":"ch:amd64/noble/db-90"`
		noRev     = `"charm-channel":"stable","base"`
		rev       = `"charm-rev":90`
		noSpaces  = `}],"application-name"`
		spaces    = `"bindings":{"sql":"alpha"}`
		image     = `{"image-id":"i"}`
	)
	for release, want := range map[string]struct{ url, supported, status, storage, offer, constraints, base, secret string }{
		"3.1":   {withNoble, `"supported-series":["noble"]`, noRev, absent, spaces, `"constraints":{}`, "22.04", `{"results":null}`},
		"3.3":   {withNoble, bases, noRev, absent, spaces, image, "22.04", `"latest-revision":2,"create-time"`},
		"3.5":   {withNoble, bases, rev, absent, noSpaces, image, "22.04", `"latest-revision":2,"create-time"`},
		"3.6.0": {bare, bases, rev, absent, noSpaces, image, "24.04", `"latest-revision":1,"latest-revision-checksum"`},
		"4.0":   {bare, bases, rev, `"Error":null`, noSpaces, image, "24.04", `"latest-revision":1,"latest-revision-checksum"`},
		"3.6":   {bare, bases, rev, `"Error":null`, noSpaces, image, "24.04", `"latest-revision":1,"latest-revision-checksum"`},
	} {
		t.Run(release, func(t *testing.T) {
			c, ctl := newSiteOf(t, release, state.Machines).as(state.Admin)
			resolve := `{"resolve":[{"reference":"ch:db",` + dbOrigin + `}]}`
			c.expect("Charms.ResolveCharms", resolve, want.url, want.supported)
			c.expect("Charms.ResolveCharms", strings.Replace(resolve, "ch:db", "ch:absent", 1), `"error":{`)
			c.expect("MachineManager.AddMachines", `{"params":[{"jobs":["JobHostUnits"]}]}`, `"machine":"0"`)
			c.expect("Client.FullStatus", `{}`, `"channel":"`+want.base+`/stable"`)
			c.deployDB()
			c.expect("Client.FullStatus", `{"include-storage":true}`, want.status)
			c.expect("Application.GetApplicationStorage", dbTag, want.storage)
			ctl.expect("ApplicationOffers.Offer", dbOffer, succeeded)
			ctl.expect("ApplicationOffers.ApplicationOffers", `{"offer-urls":["admin/test.pg"]}`, want.offer)
			c.expect("ModelConfig.SetModelConstraints", `{"constraints":`+image+`}`, `{}`)
			c.expect("ModelConfig.GetModelConstraints", `{}`, want.constraints)
			c.expect("Secrets.CreateSecrets", `{"args":[{"label":"s","content":{"data":{"key":"MQ=="}}}]}`)
			c.expect("Secrets.UpdateSecrets", `{"args":[{"existing-label":"s","content":{"data":{"key":"MQ=="}}}]}`)
			c.expect("Secrets.ListSecrets", `{}`, want.secret)
		})
	}
}

func TestJuju2OnlyLogsIn(t *testing.T) {
	c, _ := newSiteOf(t, "2.9", state.Machines).as(state.Admin)
	c.expect("Client.FullStatus", `{}`, "not implemented: ")
	c.expect("Application.DestroyApplication", `{}`, "Application(15).DestroyApplication is not implemented")
}
