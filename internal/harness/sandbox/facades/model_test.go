package facades_test

import (
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

func TestWhoMayChangeSettingsAndPools(t *testing.T) {
	const pool = `{"pools":[{"name":"fast","provider":"loop","attrs":{}}]}`
	for release, want := range map[string]struct{ create, trace string }{
		"3.1": {succeeded, "only controller admins"},
		"3.6": {succeeded, "only controller admins"},
		"4.0": {"permission denied", "{}"},
	} {
		t.Run(release, func(t *testing.T) {
			s := newSiteOf(t, release, state.Machines)
			reader, _ := s.as(state.Read)
			writer, _ := s.as(state.Write)
			reader.expect("ModelConfig.ModelSet", `{"config":{}}`, "permission denied")
			reader.expect("Storage.UpdatePool", pool, "permission denied")
			reader.expect("Storage.CreatePool", pool, want.create)
			writer.expect("ModelConfig.ModelSet", `{"config":{"logging-config":"unit=TRACE"}}`, want.trace)

			writer.expect("Block.SwitchBlockOn", `{"type":"BlockChange"}`, "{}")
			writer.expect("ModelConfig.ModelSet", `{"config":{}}`, "operation is blocked")
			writer.expect("ModelConfig.SetModelConstraints", `{"constraints":{}}`, "operation is blocked")
			writer.expect("Storage.CreatePool", `{"pools":[{"name":"slow","provider":"loop","attrs":{}}]}`, succeeded)
		})
	}
}

func TestAPoolWithNullAttributesFailsTheCallOnJuju3(t *testing.T) {
	for release, want := range map[string]string{"3.6": "assignment to entry in nil map", "4.0": `"results":[{},{}]`} {
		t.Run(release, func(t *testing.T) {
			c, _ := newSiteOf(t, release, state.Machines).as(state.Write)
			c.expect("Storage.CreatePool", `{"pools":[{"name":"a","provider":"loop","attrs":{}},{"name":"b","provider":"loop"}]}`, want)
			c.expect("Storage.ListPools", `{"filters":[{"names":["a"]},{"names":["_"]}]}`, `"name":"a"`, `"code":"not valid"`)
		})
	}
}
