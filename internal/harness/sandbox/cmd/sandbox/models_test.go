package main

import (
	"strings"
	"testing"
)

func TestTheStandInAddsAndDestroysModels(t *testing.T) {
	sh := newShell(t, map[string]string{"db/metadata.yaml": "{name: db, storage: {data: {type: filesystem}}}"})
	aside, current := sh.model+"-aside", sh.model+"-current"
	sh.run("juju add-model " + aside + " -c sandbox --no-switch --config default-base=ubuntu@20.04 --config logging-config=a=DEBUG")
	sh.expect("juju models -c sandbox --format json", `"name":"admin/`+aside+`"`, `"current-model":"`+sh.model+`"`)
	sh.expectFailure("juju add-model "+aside, "already exists")
	sh.run("juju add-machine -m sandbox:"+aside+" -n 2", "sandbox settle -m "+aside)
	sh.expect("juju status -m sandbox:"+aside+" --format json", `"hostname":"node-1"`, `"channel":"20.04"`)

	sh.run("juju add-model "+current, "sandbox publish-charm db", "juju deploy db --storage data=persistent")
	sh.expect("juju status", current, "db/0")
	sh.expectFailure("juju destroy-model "+current+" --no-prompt", "persistent storage")
	sh.expectFailure("juju destroy-model "+current+" --no-prompt --timeout 1m", "only be used with --force")
	sh.run("juju destroy-model sandbox:" + current + " --no-prompt --destroy-storage --force --no-wait --timeout 1m")
	sh.expectFailure("juju status", "no model is selected")
	sh.expectFailure("juju destroy-model "+current+" --no-prompt", "not found")

	sh.run("juju switch "+aside, "juju disable-command remove-object frozen")
	sh.expectFailure("juju destroy-model "+aside+" --no-prompt", "frozen")
	sh.run("juju enable-command remove-object", "sandbox destroy-model "+aside)
	if listed := sh.run("juju models --format json"); strings.Count(listed, `"short-name"`) != 1 {
		t.Errorf("want only the first model in: %s", listed)
	}
	sh.run("juju add-model " + aside)
}
