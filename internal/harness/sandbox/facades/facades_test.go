package facades_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/apiserver"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charmhub"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/controller"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/facades"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/schema"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// A site is a controller with one model, whose Charmhub has the charm "db" at
// revision 80 for Ubuntu 22.04, and at 90 for 24.04.
type site struct {
	*testing.T
	controller *controller.Controller
	release    facades.Release
	schema     *schema.Schema
	model      *state.Model
}

const dbMetadata = `
name: db
provides: {sql: mysql}
storage: {data: {type: filesystem}}
resources: {seed: {filename: seed.sql}}
assumes: [{any-of: [juju >= 3, k8s-api]}]`

func newSite(t *testing.T, cloud state.Cloud) site {
	return newSiteOf(t, facades.DefaultRelease, cloud)
}

func newSiteOf(t *testing.T, release string, cloud state.Cloud) site {
	t.Parallel()
	s := site{T: t}
	var err error
	s.release, err = facades.FindRelease(release)
	s.ok(err)
	s.schema, err = schema.FromEnvironment(s.release.Schema)
	s.ok(err)
	s.controller, err = controller.Start(controller.Config{Release: release})
	s.ok(err)
	t.Cleanup(func() { s.ok(s.controller.Close()) })

	catalogue := charmhub.NewCatalogue("http://127.0.0.1")
	hub := httptest.NewServer(catalogue.Handler())
	t.Cleanup(hub.Close)
	for track, revision := range map[string]int{"22.04": 80, "24.04": 90} {
		_, err := catalogue.PublishCharm(charmhub.Charm{
			Release: charmhub.Release{Revision: &revision}, Bases: []value.Base{value.Ubuntu(track)}, Architectures: []string{"amd64"},
			Metadata: dbMetadata, Actions: dbActions, Config: "options: {port: {type: int, default: 1}, motd: {type: string}}",
		})
		s.ok(err)
	}
	s.model, err = s.controller.AddModel("test", cloud, map[string]string{"charmhub-url": hub.URL})
	s.ok(err)
	return s
}

func (s site) ok(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// A client is one connection.
type client struct {
	site
	conn    apiserver.Conn
	onModel bool
}

func (s site) dial(modelUUID string) client {
	return client{s, facades.New(s.controller, s.release, apiserver.NewBakery()).Connect(modelUUID), modelUUID != ""}
}

func login(user, password string) string {
	return fmt.Sprintf(`{"auth-tag":"user-%s","credentials":%q}`, user, password)
}

// as logs a new user in, to the model and to the controller.
func (s site) as(access state.Access) (onModel, onController client) {
	s.Helper()
	user, err := s.controller.AddUser("may-"+string(access), "secret")
	s.ok(err)
	s.ok(s.controller.Grant(user, s.model.UUID, access))
	onModel, onController = s.dial(s.model.UUID), s.dial("")
	onModel.expect("Admin.Login", login(user, "secret"), `"model-access":"`+string(access)+`"`, `"servers":[[{"value":"127.0.0.1"`)
	onController.expect("Admin.Login", login(user, "secret"), `{"name":"ApplicationOffers","versions":[`)
	return onModel, onController
}

// expect makes a call, and looks for texts in its reply, or else in its error as
// "CODE: MESSAGE". It checks the reply against Juju's schema, if there is one.
func (c client) expect(call, params string, wants ...string) {
	c.Helper()
	facade, method, _ := strings.Cut(call, ".")
	version := c.release.Facades[facade]
	reply, err := c.conn.Call(facade, version, method, json.RawMessage(strings.ReplaceAll(params, "UUID", c.model.UUID)))
	var got string
	if e := apiserver.WireError(err); e != nil {
		got = cmp.Or(e.Code, "no code") + ": " + e.Message
	} else {
		data, err := json.Marshal(reply)
		c.ok(err)
		c.ok(c.schema.CheckReply(schema.Call{Facade: facade, Version: version, Method: method, OnModel: c.onModel}, data))
		got = string(data)
	}
	for _, want := range wants {
		if !strings.Contains(got, want) {
			c.Errorf("%s: want %s in: %s", call, want, got)
		}
	}
}

const (
	succeeded = `{"results":[{}]}`
	denied    = "unauthorized access: permission denied"
	dbOrigin  = `"charm-origin":{"source":"charm-hub","risk":"stable","architecture":"amd64","base":{"name":"ubuntu","channel":"24.04"}}`
	dbTag     = `{"entities":[{"tag":"application-db"}]}`
	oneFilter = `{"filters":[{}]}`
	dbOffer   = `{"Offers":[{"model-tag":"model-UUID","offer-name":"pg","application-name":"db","endpoints":{"sql":"sql"}}]}`
)

func (c client) deployDB() {
	c.Helper()
	c.expect("Charms.AddCharm", `{"url":"ch:amd64/db-90",`+dbOrigin+`}`, `"revision":90`)
	c.expect("Application.Deploy", `{"applications":[{"application":"db","charm-url":"ch:amd64/db-90","num-units":1,"storage":{"data":{"Pool":"persistent"}},`+c.dbResources()+dbOrigin+`}]}`, succeeded)
}

// dbResources returns the field that gives db its resource, on a release that needs one.
func (c client) dbResources() string {
	if !c.model.Rules.LiveResources {
		return ""
	}
	id, err := state.Get(c.model, func(s *state.State) (string, error) {
		return s.AddPendingResource("db", state.Resource{Resource: charm.Resource{Name: "seed", Type: charm.FileResource}, Origin: state.UploadOrigin}), nil
	})
	c.ok(err)
	return `"resources":{"seed":"` + id + `"},`
}

func TestLoginRefuses(t *testing.T) {
	s := newSite(t, state.Machines)
	stranger, err := s.controller.AddUser("stranger", "secret")
	s.ok(err)
	c := s.dial(s.model.UUID)
	c.expect("Admin.Login", login("admin", "wrong"), "unauthorized access: invalid entity name or password")
	c.expect("Admin.Login", login(stranger, "secret"), denied)
	c.expect("Admin.Login", login("admin", ""), `"bakery-discharge-required"`)
	c.expect("Client.FullStatus", `{}`, "not implemented: ")
	s.dial("gone").expect("Admin.Login", login("admin", controller.AdminPassword), "model not found: ")
}

func TestEachConnectionHasItsOwnFacades(t *testing.T) {
	model, ctl := newSite(t, state.Kubernetes).as(state.Admin)
	model.expect("ModelManager.ListModels", `{}`, "not supported: ")
	ctl.expect("Client.FullStatus", `{}`, "not supported: ")
	model.expect("Spaces.ListSpaces", `{}`, "not supported on container models")
	model.expect("MachineManager.AddMachines", `{}`, "not supported on container models")
	model.expect("Client.WatchAll", `{}`, "not implemented: no such request")
	ctl.expect("Pinger.Ping", `{}`, `{}`)
	ctl.expect("ModelManager.ListModels", `{"tag":"user-may-admin"}`, `"name":"test"`, `"type":"caas"`)
	ctl.expect("UserManager.UserInfo", `{"entities":[{"tag":"user-may-admin"},{"tag":"user-admin"}]}`, `"access":"login"`, "permission denied")
}

func TestAReaderMayNotWrite(t *testing.T) {
	c, _ := newSite(t, state.Machines).as(state.Read)
	c.expect("Client.FullStatus", `{}`, `"machines":null`, `"relations":null`)
	c.expect("Charms.AddCharm", `{}`, denied)
	c.expect("Application.Deploy", `{}`, denied)
	c.expect("Annotations.Set", `{"annotations":[{"entity":"model-UUID"}]}`, `{"results":[{"error":{"message":"permission denied"`)
}

func TestBlocksRefuseAllButAnnotationsAndCharms(t *testing.T) {
	c, _ := newSite(t, state.Machines).as(state.Write)
	c.expect("Block.SwitchBlockOn", `{"type":"BlockChange","message":"freeze"}`, `{}`)
	c.expect("Block.List", `{}`, `"type":"BlockChange","message":"freeze"`)
	c.expect("Application.Deploy", `{}`, "operation is blocked: freeze")
	c.expect("Application.DestroyUnit", `{}`, "operation is blocked: freeze")
	c.expect("Charms.AddCharm", `{"url":"ch:amd64/db-90",`+dbOrigin+`}`, `"revision":90`)
	c.expect("Annotations.Set", `{"annotations":[{"entity":"model-UUID","annotations":{"k":"v"}}]}`, `{"results":null}`)
	c.expect("Annotations.Get", `{"entities":[{"tag":"model-UUID"}]}`, `"annotations":{"k":"v"},"error":{}`)
}

func TestRevisionsDifferByBase(t *testing.T) {
	c, _ := newSite(t, state.Machines).as(state.Read)
	resolve := func(origin string) string { return `{"resolve":[{"reference":"ch:db",` + origin + `}]}` }
	c.expect("Charms.ResolveCharms", resolve(dbOrigin), `"url":"ch:amd64/db-90"`, `"track":"latest"`, `"supported-bases":[{"name":"ubuntu","channel":"24.04"}]`)
	c.expect("Charms.ResolveCharms", resolve(strings.Replace(dbOrigin, "24.04", "22.04", 1)), `"url":"ch:amd64/db-80"`)
	c.expect("Charms.ResolveCharms", resolve(strings.Replace(dbOrigin, "24.04", "20.04", 1)), "selecting releases", "ubuntu@22.04")
	c.expect("Charms.ResolveCharms", resolve(`"charm-origin":{"source":"charm-hub","architecture":"amd64"}`), `"channel":"22.04"}`, `"channel":"24.04"}`)
	c.expect("Charms.ListCharmResources", `{"entities":[{"charm-url":"ch:db",`+dbOrigin+`}]}`, `"name":"seed"`, `"revision":1`)
	c.expect("Charms.GetDownloadInfos", `{"entities":[{"charm-url":"ch:db",`+dbOrigin+`}]}`, `/download/db/90"`, `"hash":"`)
}

func TestCharmInfoNeedsAddCharm(t *testing.T) {
	c, _ := newSite(t, state.Machines).as(state.Write)
	c.expect("Charms.CharmInfo", `{"url":"ch:amd64/db-90"}`, "not found: ")
	c.deployDB()
	c.expect("Charms.CharmInfo", `{"url":"ch:amd64/db-90"}`, `"port":{"type":"int","default":1}`, `"assumes-expr":[{"any-of":[`)
}

func TestAnApplicationIsReadBack(t *testing.T) {
	c, _ := newSite(t, state.Machines).as(state.Write)
	c.deployDB()
	c.expect("Application.SetConfigs", `{"Args":[{"application":"db","config":{"port":"1"},"config-yaml":"db: {trust: true}"}]}`, succeeded)
	c.expect("Application.Get", `{"application":"db"}`, `"source":"unset"`, `"source":"default","default":1,"value":1`, `"source":"user","default":false,"value":true`)
	c.expect("Application.CharmConfig", `{"args":[{"application":"absent"}]}`, `"code":"not found"`, `"config":null`)
	c.expect("Application.GetConstraints", dbTag, `{"arch":"amd64"}`)
	c.expect("Application.ApplicationsInfo", dbTag, `"principal":true`)
	c.expect("Application.GetApplicationStorage", dbTag, `"Error":null`, `{"pool":"persistent","size":1024,"count":1}`)
	c.expect("Application.GetCharmURLOrigin", `{"application":"db"}`, `"url":"ch:amd64/db-90"`, `"revision":90`)
	c.expect("Application.UnitsInfo", `{"entities":[{"tag":"unit-db-0"}]}`, `"machine":"0"`)
	c.expect("Client.FullStatus", `{"include-storage":true}`, `"instance-id":"pending"`, `"hardware":""`, `"filesystem-tag":"filesystem-0"`)
	c.expect("Bundle.ExportBundle", `{}`, `revision: 90\n`, `data: persistent,1,1024M\n`, `trust: true\n`)
}

func TestADryRunSaysWhatWouldGo(t *testing.T) {
	c, _ := newSite(t, state.Machines).as(state.Write)
	c.deployDB()
	c.expect("Application.DestroyApplication", `{"applications":[{"application-tag":"application-db","dry-run":true}]}`, `"detached-storage":[{"tag":"storage-data-0"}]`)
	c.expect("MachineManager.DestroyMachineWithParams", `{"machine-tags":["machine-0"],"dry-run":true}`, `"destroyed-units":[{"tag":"unit-db-0"}]`)
	c.expect("MachineManager.DestroyMachineWithParams", `{"machine-tags":["machine-0"]}`, `"code":"machine has assigned units"`)
}

func TestStorageIsListedOnceForEachFilter(t *testing.T) {
	c, _ := newSite(t, state.Machines).as(state.Write)
	c.deployDB()
	c.expect("Storage.ListStorageDetails", oneFilter, `"owner-tag":"unit-db-0","kind":2`)
	c.expect("Storage.ListVolumes", oneFilter, `"volume-tag":"volume-0"`)
	c.expect("Storage.ListFilesystems", `{"filters":[{"machines":["machine-9"]}]}`, succeeded)
	const fast = `{"pools":[{"name":"fast","provider":"loop","attrs":{"iops":3}}]}`
	c.expect("Storage.CreatePool", fast, succeeded)
	c.expect("Storage.ListPools", oneFilter, `"attrs":{"iops":3}`, `{"name":"rootfs","provider":"rootfs","attrs":null}`)
	c.expect("Storage.RemovePool", fast, succeeded)
	c.expect("Storage.UpdatePool", fast, `"code":"not found"`)
}

func TestOffersNeedAnAdmin(t *testing.T) {
	s := newSite(t, state.Machines)
	admin, adminCtl := s.as(state.Admin)
	writer, writerCtl := s.as(state.Write)
	admin.deployDB()
	writerCtl.expect("ApplicationOffers.Offer", dbOffer, "permission denied")
	adminCtl.expect("ApplicationOffers.Offer", dbOffer, succeeded)
	admin.expect("Client.FullStatus", `{}`, `"offer-name":"pg"`)
	writer.expect("Client.FullStatus", `{}`, `"offers":null`)

	const filters = `{"Filters":[{"owner-name":"admin","model-name":"test"}]}`
	const details = `{"offer-urls":{"offer-urls":["admin/test.pg"]}}`
	adminCtl.expect("ApplicationOffers.ListApplicationOffers", filters, `"application-name":"db"`, `"user":"everyone@external"`)
	writerCtl.expect("ApplicationOffers.ListApplicationOffers", filters, denied)
	writerCtl.expect("ApplicationOffers.GetConsumeDetails", details, `"code":"not found"`)
	adminCtl.expect("ApplicationOffers.ModifyOfferAccess", `{"changes":[{"offer-url":"admin/test.pg","user-tag":"user-may-write","action":"grant","access":"consume"}]}`, succeeded)
	writerCtl.expect("ApplicationOffers.GetConsumeDetails", details, `"macaroon":{`, `"external-controller":{`)
	writerCtl.expect("ApplicationOffers.FindApplicationOffers", filters, `"application-name":""`)
	writerCtl.expect("ApplicationOffers.ApplicationOffers", `{"offer-urls":["admin/absent.pg"]}`, `not found: model "admin/absent" not found`)
}

func TestOnlyAnAdminReadsASecretsValue(t *testing.T) {
	s := newSite(t, state.Machines)
	admin, _ := s.as(state.Admin)
	writer, _ := s.as(state.Write)
	writer.expect("Secrets.CreateSecrets", `{"args":[{"owner-tag":"model-UUID","content":{"data":{"key":"MQ=="}}}]}`, `"code":"not valid"`)
	writer.expect("Secrets.CreateSecrets", `{"args":[{"label":"users","content":{"data":{"key":"MQ=="}}}]}`, `"result":"secret:`)
	writer.expect("Secrets.ListSecrets", `{}`, `"latest-revision-checksum":"7f7d77fe5d4f40fc1306810a34f2a6f268c01276372f7ec80bb423149558ec76"`)
	writer.expect("Secrets.ListSecrets", `{"show-secrets":true}`, denied)
	admin.expect("Secrets.ListSecrets", `{"show-secrets":true}`, `"value":{"data":{"key":"MQ=="}}`)
}
