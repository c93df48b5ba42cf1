package main

import "testing"

func charmWithStorage() map[string]string {
	files := localCharm()
	files["app/metadata.yaml"] = "{name: app, summary: s, description: d, storage: {data: {type: filesystem}}}"
	return files
}

func TestOnlyLaterUnitsGetUpdatedStorage(t *testing.T) {
	const (
		call   = "Application 22 UpdateApplicationStorage"
		params = `{"storage-updates":[{"application-tag":"application-app","storage-constraints":{"data":{"pool":"tmpfs","size":3072,"count":1}}}]}`
		done   = `"results":[{}]`
	)
	sh := newShell(t, charmWithStorage())
	c := sh.connect(sh.model)
	sh.run("juju deploy ./app --storage data=persistent,2G", "sandbox link --ignore Application.UpdateApplicationStorage")
	c.expect(call, params, done)
	sh.run("juju add-unit app", "sandbox link --drop Application.UpdateApplicationStorage --field size")
	c.expect(call, params, done)
	sh.run("juju add-unit app")
	c.expect(call, params, done)
	sh.run("juju add-unit app")
	sh.expect("juju storage",
		"app/0 data/0 filesystem persistent 2.0 GiB", "app/1 data/1 filesystem persistent 2.0 GiB",
		"app/2 data/2 filesystem tmpfs 1.0 GiB", "app/3 data/3 filesystem tmpfs 3.0 GiB")
}

func TestOnlyLaterUnitsGetStorageFromARefresh(t *testing.T) {
	sh := newShell(t, charmWithStorage())
	sh.run("juju deploy ./app --storage data=persistent,2G", "juju deploy ./app next")
	sh.connect(sh.model).expect("Application 22 SetCharm", `{"application":"app","generation":"master","charm-url":"local:app-1","channel":"",
		"charm-origin":{"source":"local","type":"charm","id":"","architecture":"amd64","base":{"name":"ubuntu","channel":"22.04"}},
		"force":false,"force-base":false,"force-units":false,"storage-constraints":{"data":{"pool":"tmpfs","size":3072}}}`, `"response":{}`)
	sh.run("juju add-unit app")
	sh.expect("juju storage", "app/0 data/0 filesystem persistent 2.0 GiB", "app/1 data/2 filesystem tmpfs 3.0 GiB")
}

func TestAllZonesHasThoseOfMachines(t *testing.T) {
	sh := newShell(t, nil)
	sh.run("sandbox add-machine --zone rack-a")
	sh.connect(sh.model).expect("Subnets 5 AllZones", "{}", `{"name":"rack-a","available":true}`)
}
