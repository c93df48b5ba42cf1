package facades_test

import (
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/controller"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

// machinesParams makes the params of AddMachines from each entry's fields.
func machinesParams(entries ...string) string {
	params := `{"params":[`
	for i, fields := range entries {
		if i > 0 {
			params += ","
		}
		params += `{"jobs":["JobHostUnits"],` + fields + `}`
	}
	return params + `]}`
}

func TestJuju4AddsMachinesAroundABadEntry(t *testing.T) {
	c, _ := newSiteOf(t, "4.0", state.Machines).as(state.Write)
	c.expect("MachineManager.AddMachines", machinesParams(
		`"placement":{"scope":"UUID","directive":"zone=a"}`, `"placement":{"scope":"model-uuid","directive":"zone=a"}`, `"constraints":{}`,
	), `"invalid placement: invalid container type \"`+c.model.UUID, `invalid model id \"model-uuid\"`, `{"machine":"0"}]}`)
}

func TestJuju4ShowsLessOfAMachine(t *testing.T) {
	c, _ := newSiteOf(t, "4.0", state.Machines).as(state.Write)
	c.expect("MachineManager.AddMachines", machinesParams(
		`"constraints":{"mem":1024,"tags":["ssd"],"spaces":["alpha"],"zones":["a"]}`, `"container-type":"lxd","parent-id":"0"`,
	), `"0/lxd/0"`)
	c.expect("Client.FullStatus", `{}`, `"constraints":"mem=1024M"`,
		`"instance-status":{"status":"pending","info":"","since":null`, `"modification-status":{"status":""`)
	c.expect("MachineManager.AddMachines", machinesParams(`"container-type":"lxd","parent-id":"0/lxd/0"`), `"0/lxd/0/lxd/0"`)
	c.expect("Client.FullStatus", `{}`, "no code: could not load machines")
}

func TestJuju4RefusesWhatHasGone(t *testing.T) {
	c, ctl := newSiteOf(t, "4.0", state.Machines).as(state.Admin)
	c.expect("MachineManager.DestroyMachineWithParams", `{"machine-tags":["machine-7"]}`, `"getting machine UUID: machine not found","code":""`)
	c.expect("Annotations.Get", `{"entities":[{"tag":"machine-7"}]}`,
		`"while getting annotations to \"machine-7\": unable to find UUID for ID: \"7\" not found","code":""`)
	c.expect("Application.DestroyUnit", `{"units":[{"unit-tag":"unit-db-0"}]}`, `"code":"not found"`)
	c.expect("Application.UnitsInfo", `{"entities":[{"tag":"unit-db-0"},{"tag":"application-db"},{"tag":"machine-0"}]}`,
		"unit db/0 not found", "application db not found", `"code":"not valid"`)
	ctl.expect("ApplicationOffers.DestroyOffers", `{"offer-urls":["admin/test.pg"]}`, `"\"pg\": offer not found","code":""`)
}

func TestJuju4ListsNoStorageInARemoval(t *testing.T) {
	c, _ := newSiteOf(t, "4.0", state.Machines).as(state.Write)
	c.deployDB()
	const onlyUnits = `"destroyed-units":[{"tag":"unit-db-0"}]}}]}`
	c.expect("Application.DestroyApplication", `{"applications":[{"application-tag":"application-db","dry-run":true}]}`, onlyUnits)
	c.expect("MachineManager.DestroyMachineWithParams", `{"machine-tags":["machine-0"],"dry-run":true}`, onlyUnits)
	c.expect("Application.DestroyUnit", `{"units":[{"unit-tag":"unit-db-0"}]}`, `{"results":[{"info":{}}]}`)
}

func TestJuju4Offers(t *testing.T) {
	s := newSiteOf(t, "4.0", state.Machines)
	c, ctl := s.as(state.Admin)
	c.deployDB()
	ctl.expect("ApplicationOffers.Offer", dbOffer, succeeded)
	ctl.expect("ApplicationOffers.ListApplicationOffers", `{"Filters":[{"model-qualifier":"admin","model-name":"test"}]}`,
		`"users":[{"user":"may-admin","display-name":"","access":"admin"}]`)
	ctl.expect("ApplicationOffers.ModifyOfferAccess",
		`{"changes":[{"offer-url":"admin/test.pg","user-tag":"user-everyone@external","action":"grant","access":"read"}]}`,
		`user \"everyone@external\" already has \"read\" access or greater","code":""`)
	s.ok(s.model.Do(func(st *state.State) error {
		st.SetConsumers(st.Offers["pg"], "other", []state.Consumer{{ModelUUID: "other", OfferEndpoint: "sql"}}, false)
		return nil
	}))
	c.expect("Application.UnitsInfo", dbTag, `"cross-model":false`)
}

func TestJuju4DescribesAModel(t *testing.T) {
	s := newSiteOf(t, "4.0", state.Manual)
	c, ctl := s.as(state.Admin)
	c.expect("ModelConfig.ModelGet", `{}`, `"type":{"value":"unmanaged"`, `::/0","source":"default"},"snap-http-proxy"`)
	c.expect("Subnets.AllZones", `{}`, `{"results":null}`)
	c.expect("Spaces.ListSpaces", `{}`, `"id":"`+s.model.UUIDOf("space-alpha"))
	c.expect("Block.SwitchBlockOn", `{"type":"BlockRemove","message":"first"}`, `{}`)
	c.expect("Block.SwitchBlockOn", `{"type":"BlockRemove","message":"second"}`, `{}`)
	c.expect("Block.List", `{}`, `"message":"first"`)
	ctl.expect("ModelManager.ListModels", `{"tag":"user-may-admin"}`, `"qualifier":"admin"`)
	ctl.expect("ModelManager.ModelInfo", modelTag, `"provider-type":"unmanaged"`, `"users":[{"model-tag":"model-`+s.model.UUID+`","user":"may-admin"`)

	superuser := s.dial("")
	superuser.expect("Admin.Login", login(controller.AdminUser, controller.AdminPassword), `"server-version":"4.0.12"`)
	superuser.expect("ModelManager.ModelInfo", modelTag, `"user":"may-admin"`)
	s.controller.RemoveModel(s.model.UUID)
	superuser.expect("ModelManager.ModelInfo", modelTag, `"code":"not found"`)
}
