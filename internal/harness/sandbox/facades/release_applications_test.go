package facades_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/apiserver"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/facades"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

func TestJuju4CharmCalls(t *testing.T) {
	c, _ := newSiteOf(t, "4.0", state.Machines).as(state.Write)
	pinned := strings.Replace(dbOrigin, `"amd64"`, `"arm64","revision":90`, 1)
	const refusal = "not found in available architectures [amd64]"
	c.expect("Charms.ResolveCharms", `{"resolve":[{"reference":"ch:db",`+pinned+`}]}`, refusal)
	c.expect("Charms.AddCharm", `{"url":"ch:arm64/db-90",`+pinned+`}`, refusal)
	c.expect("Resources.ListResources", dbTag, `{"message":"application not found","code":""}`)
	c.deployDB()
	c.expect("Charms.CharmInfo", `{"url":"ch:amd64/db-90"}`, `"provides":{"juju-info":{"name":"juju-info","role":"provider"`)
	c.expect("Application.GetCharmURLOrigin", `{"application":"db"}`, `"source":"charm-hub","type":""`)
}

func TestJuju4HasNoPostOfCharms(t *testing.T) {
	s := newSiteOf(t, "4.0", state.Machines)
	reply := httptest.NewRecorder()
	facades.New(s.controller, s.release, apiserver.NewBakery()).ServeHTTP(reply, httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/model/"+s.model.UUID+"/charms", nil))
	if reply.Code != http.StatusNotFound {
		t.Errorf("got status %d, want %d", reply.Code, http.StatusNotFound)
	}
}

func TestJuju4SetsOptionsOnlyFromText(t *testing.T) {
	c, _ := newSiteOf(t, "4.0", state.Machines).as(state.Write)
	c.deployDB()
	c.expect("Application.SetConfigs", `{"Args":[{"application":"db","config-yaml":"db: {port: 2}"}]}`, "config yaml not supported", `"code":"not implemented"`)
	c.expect("Application.SetConfigs", `{"Args":[{"application":"db","config":{"port":"2"}}]}`, succeeded)
}

func TestJuju4StorageCalls(t *testing.T) {
	c, _ := newSiteOf(t, "4.0", state.Machines).as(state.Write)
	c.deployDB()
	c.expect("Storage.ListVolumes", oneFilter, `"volume-id":"","pool":"persistent","size":0`)
	c.expect("Storage.ListFilesystems", oneFilter, `"filesystem-id":"","pool":"persistent","size":0`)
	c.expect(updateStorage, dbStorage(``), `"code":"not implemented"`)
	c.expect("Storage.UpdatePool", `{"pools":[{"name":"persistent"}]}`, "not yet available; try again later: ")
	c.expect("Storage.RemovePool", `{"pools":[{"name":"persistent"}]}`, "not yet available; try again later: ")

	setCharm := `{"application":"db","charm-url":"ch:amd64/db-90",` + dbOrigin + `,"KEY":{"data":{"size":2048}}}`
	c.expect("Application.SetCharm", strings.Replace(setCharm, "KEY", "storage-constraints", 1), `{}`)
	c.expect("Application.GetApplicationStorage", dbTag, `"size":1024`)
	c.expect("Application.SetCharm", strings.Replace(setCharm, "KEY", "storage-directives", 1), `{}`)
	c.expect("Application.GetApplicationStorage", dbTag, `{"pool":"persistent","size":2048,"count":1}`)
}

func TestJuju4SecretCalls(t *testing.T) {
	c, _ := newSiteOf(t, "4.0", state.Machines).as(state.Write)
	c.expect("Secrets.CreateSecrets", `{"args":[{"label":"s","content":{"data":{"key":"MQ=="}}}]}`, `"result":"secret:`)
	c.expect("Secrets.ListSecrets", `{"filter":{"owner-tag":"model-UUID"}}`, `not valid: secret owner tag kind "model"`)
	c.expect("Secrets.ListSecrets", `{"filter":{"uri":"secret:absent"}}`, "no code: getting secret by URI")
	c.expect("Secrets.ListSecrets", `{"filter":{"label":"absent"}}`, `{"results":null}`)
	c.expect("Secrets.RemoveSecrets", `{"args":[{"label":"absent"}]}`, `"code":"secret not found"`)
	c.expect("Secrets.GrantSecret", `{"label":"s","applications":["absent"]}`, `not found","code":""`)
}
