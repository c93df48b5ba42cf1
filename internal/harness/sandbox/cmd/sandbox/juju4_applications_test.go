package main

import "testing"

func TestCloudStorageKeepsAUnitInAContainerWaitingOnJuju4(t *testing.T) {
	sh := newShellOf(t, "4.0", map[string]string{"db/metadata.yaml": "{name: db, storage: {data: {type: block}}}"})
	sh.run("juju switch "+sh.run("sandbox add-model stack --openstack --unique"), "sandbox publish-charm db")
	sh.run("juju deploy db", "juju add-unit db --to lxd:0")
	sh.expect("juju storage", "db/0 data/0 block cinder 1.0 GiB attached", "db/1 data/1 block cinder pending")
	sh.expect("juju status", "db/0* active idle 0 ", "db/1 waiting allocating 0/lxd/0 ")
	sh.connect(sh.run("juju model-config name")).expect("Storage 7 ListStorageDetails", `{"filters":[{}]}`, `"persistent":false,"attachments":{"unit-db-0"`)
}

func TestLocalCharmsOnJuju4(t *testing.T) {
	sh := newShellOf(t, "4.0", map[string]string{
		"bare/metadata.yaml": "{name: bare, series: [noble]}",
		"app/metadata.yaml":  "{name: app, resources: {seed: {filename: seed}}}",
		"app/manifest.yaml":  `bases: [{name: ubuntu, channel: "24.04", architectures: [amd64]}]`,
		"app/config.yaml":    "options: {ratio: {type: float}, port: {type: int}}",
	})
	sh.expectFailure("juju deploy ./bare", "charm manifest not found")
	sh.run("juju deploy ./app --config ratio=0.25 --config port=80", "juju refresh app --switch ./app")
	sh.expect("juju status --format json", "local:amd64/app-1")
	sh.expect("juju config app port", "80")
	sh.expectNow("juju config app ratio", "", "0.25")
}
