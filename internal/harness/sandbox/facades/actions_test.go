package facades_test

import (
	"fmt"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

const dbActions = "backup: {parallel: true, params: {to: {type: string, default: disk}}}"

func enqueuing(receiver, name, parameters string) string {
	return fmt.Sprintf(`{"actions":[{"tag":"","receiver":%q,"name":%q,"parameters":%s}]}`, receiver, name, parameters)
}

func tagged(tag string) string { return `{"entities":[{"tag":"` + tag + `"}]}` }

func TestActionsOnJuju3(t *testing.T) {
	s := newSite(t, state.Machines)
	c, _ := s.as(state.Write)
	c.deployDB()
	const spec = `{"backup":{"description":"No description","params":{"description":"No description","properties":{"to":`
	c.expect("Charms.CharmInfo", `{"url":"ch:amd64/db-90"}`, `"actions":{"specs":`+spec)
	c.expect("Action.ApplicationsCharmsActions", dbTag, spec)
	c.expect("Block.SwitchBlockOn", `{"type":"BlockChange"}`)

	c.expect("Action.EnqueueOperation", enqueuing("unit-db-0", "backup", `{"x":1}`),
		`"operation":"operation-1"`, `"tag":"action-2"`, `"parameters":{"to":"disk","x":1}`, `"status":"pending"`)
	for params, want := range map[string]string{
		enqueuing("unit-db-0", "dance", "{}"):        `action \"dance\" not defined on unit \"db/0\"`,
		enqueuing("unit-db-0", "backup", `{"to":1}`): `validation failed: (root).to : must be of type string, given 1`,
		enqueuing("unit-db-9", "backup", "{}"):       `unit-db-9 not found","code":"not found"`,
		enqueuing("db/0", "backup", "{}"):            `db/0 not valid`,
		enqueuing("db/leader", "backup", "{}"):       `could not determine leader for \"db\"`,
	} {
		c.expect("Action.EnqueueOperation", params, `"actions":[{"error":`, want)
	}
	c.expect("Action.ListOperations", `{"units":["db/0"],"status":["pending"]}`, `[{"operation":"operation-1","summary":"backup run on unit-db-0"`)
	c.expect("Action.ListOperations", `{"applications":["db"],"actions":["dance"]}`, `"status":"error"`, `"fail":"error(s) enqueueing`)
	c.expect("Action.ListOperations", `{"limit":1}`, `"truncated":true`)
	c.expect("Action.ListOperations", `{"applications":["web"]}`, `not found: application "web"`)
	c.expect("Action.Cancel", tagged("action-2"), `"status":"cancelled","message":"action cancelled via the API"`)
	c.expect("Action.Actions", tagged("action-99"), `"message":"id not found"`)

	reader, _ := s.as(state.Read)
	reader.expect("Action.Actions", tagged("action-2"), "cancelled")
	reader.expect("Action.ListOperations", `{"status":["cancelled"]}`, "action-2")
	for _, method := range []string{"ApplicationsCharmsActions", "Cancel", "EnqueueOperation"} {
		reader.expect("Action."+method, "{}", denied)
	}
}

func TestActionsOnJuju4(t *testing.T) {
	c, _ := newSiteOf(t, "4.0", state.Machines).as(state.Write)
	c.deployDB()
	c.expect("Charms.CharmInfo", `{"url":"ch:amd64/db-90"}`, `"additionalProperties":false`, `"parallel":true`)
	c.expect("Action.EnqueueOperation", enqueuing("unit-db-0", "backup", `{"to":1}`), `"tag":"action-1"`, `"status":"pending"`)
	c.expect("Action.EnqueueOperation", enqueuing("unit-db-0", "dance", "{}"), "no code: adding action operation")
	c.expect("Action.EnqueueOperation", enqueuing("unit-db-9", "backup", "{}"), `"actions":[{"error":{"message":"linking task to unit`)
	c.expect("Action.EnqueueOperation", `{"actions":[{"receiver":"db/leader"},{"receiver":"unit-web-0"}]}`, "from the same application")
	c.expect("Action.EnqueueOperation", `{"actions":[{"name":"a"},{"name":"b"}]}`, "action name mismatch")
	c.expect("Action.ListOperations", `{"applications":["db"],"status":["pending"]}`, `"name":"backup","parameters":{"to":1}`)
	c.ok(c.model.Do(func(s *state.State) error {
		s.RemoveUnit(s.Applications["db"].Units[0])
		return nil
	}))
	c.expect("Action.Actions", tagged("action-1"), `"message":"id not found"`)
}
