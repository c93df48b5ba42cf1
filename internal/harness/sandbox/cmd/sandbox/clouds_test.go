package main

import "testing"

const diskBundle = `
applications:
  a: {charm: a, num_units: 1}
  osd: {charm: osd, num_units: 1, storage: {data: "ssd,1G"}}`

func TestMAASModelOnEachRelease(t *testing.T) {
	for _, release := range []string{"3.1", "3.3", "3.5", "3.6.0", "3.6"} {
		t.Run(release, func(t *testing.T) {
			sh := newShellOf(t, release, map[string]string{"bundle.yaml": diskBundle})
			sh.run("sandbox add-model metal --maas", "juju switch metal", "sandbox publish .", "sandbox prepare .")
			sh.expect("juju model-config type", "maas")
			sh.run("sandbox add-machine --hostname rack-1", "juju deploy osd --storage data=ssd,1G --constraints root-disk=16G")
			sh.expect("juju status --format json", `"cloud":"maas"`, `"instance-id":"sys000"`, `"display-name":"rack-1"`, `"display-name":"node-1"`)
			sh.expectNow("juju show-machine 1", "mem=8192M availability-zone", "mem=8192M root-disk")
			sh.expect("juju storage", "osd/0 data/0 filesystem ssd", "attached")
			sh.expectFailure("juju add-unit osd --to 0", "does not support dynamic storage")

			sh.run("juju deploy a --to 1", "sandbox settle", "juju remove-application --no-prompt osd", "sandbox settle")
			sh.expectNow("juju storage", "data/0 filesystem ssd 1.0 GiB attached", "osd/0")
			sh.run("juju remove-application --no-prompt a", "sandbox settle")
			sh.expectNow("juju storage", "", "data/0")
		})
	}
}

func TestMAASPlacements(t *testing.T) {
	sh := newShell(t, nil)
	sh.run("juju switch " + sh.run("sandbox add-model maas --maas --unique"))
	sh.run("juju add-machine system-id=abc123", "juju add-machine rack-7", "juju add-machine zone=zone1", "juju add-machine system-id=abc123")
	sh.expect("juju machines", "1 started 192.0.2.11 rack-7", "node-2 ubuntu@24.04 zone1", "3 down")
	sh.expect("juju show-machine 0", "instance-id: abc123")
	sh.expectFailure("juju add-machine zone=moon", `availability zone "moon" not valid`)
	sh.connect(sh.run("juju model-config name")).expect("Storage 7 ListPools", `{"filters":[{}]}`,
		`[{"name":"loop","provider":"loop","attrs":null},{"name":"maas","provider":"maas","attrs":null},{"name":"rootfs"`)
	sh.expectFailure("sandbox add-model both --maas --manual", "exclude each other")
}

func TestManualMachineGoesWithItsLastUnit(t *testing.T) {
	sh := newShell(t, oneApplication)
	sh.run("juju switch " + sh.run("sandbox add-model manual --manual --unique"))
	sh.run("sandbox publish .", "sandbox add-machine", "juju deploy a --to 0", "juju add-unit a --to 0")
	sh.expect("juju status", "a/0* active idle 0 ", "a/1 active idle 0 ")
	sh.run("juju remove-unit --no-prompt a/0")
	sh.expect("juju machines", "0 started")
	sh.run("juju remove-unit --no-prompt a/1")
	sh.expect("juju status --format json", `"machines":{}`)
}
