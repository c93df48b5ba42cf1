package main

import "testing"

func TestTheStandInWorksOnJuju4(t *testing.T) {
	sh := newShellOf(t, "4.0", map[string]string{
		"db/metadata.yaml": "{name: db, provides: {sql: sql}, storage: {data: {type: filesystem}}}",
	})
	sh.run("sandbox publish-charm db", "juju deploy db", "juju offer db:sql", "juju add-secret s key=1", "juju grant-secret s db")
	sh.run("sandbox publish-charm db", "juju refresh db", "juju show-offer "+sh.model+".db", "juju show-secret s", "juju status")
	sh.expect("juju status --format json", "4.0.12", `"charm-rev":2`)
	sh.expect("juju models --format json", `"name":"admin/`+sh.model+`"`)
	sh.expectFailure("juju export-bundle", "doesn't support exporting bundles (not implemented)")
	sh.expect("sandbox export", "charm: db")
}
