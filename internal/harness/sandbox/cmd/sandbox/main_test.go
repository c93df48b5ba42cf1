package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const machineBundle = `
machines: {"0": {}}
applications:
  web: {charm: web, num_units: 2, to: ["0", "lxd:0"], options: {port: 80}, bindings: {"": oam}}
  db: {charm: db, revision: 7, num_units: 1, constraints: arch=arm64, storage: {data: "fast,1G"}, resources: {tools: 3}}
  log: {charm: log}
relations: [[web, db], [log, web]]
`

var oneApplication = map[string]string{"bundle.yaml": "applications: {a: {charm: a, num_units: 1}}"}

func TestMachineModel(t *testing.T) {
	sh := newShell(t, map[string]string{"site/bundle.yaml": machineBundle})
	sh.run("sandbox publish site", "sandbox prepare site")
	sh.expect("sandbox add-machine --id 4 --tags ssd --zone az1 --mem 2G", "4")
	sh.run("juju deploy web --to 4", "juju add-unit web --to lxd:4", "juju deploy log",
		"juju deploy db --constraints arch=arm64 --storage data=fast,1G", "juju integrate web db", "juju integrate log web")
	sh.expect("juju status", "db latest/stable 7", "web/0* active idle 4 ", "web/1 active idle 4/lxd/0", "log/1")
	sh.expect("juju storage", "db/0 data/0 filesystem fast", "attached")
	sh.expect("juju show-machine 4 5", "hostname: node-4", "hostname: juju-4-lxd-0", "mem=2048M", "tags=ssd", "arch=arm64")
	sh.expect("juju resources db", "tools store 3")
	sh.run("sandbox add-space pub --everywhere", "juju bind db pub", "juju remove-application --no-prompt web db log")
	sh.expect("juju storage", "data/0 filesystem fast 1.0 GiB detached")
	// Juju keeps machine 4, which held a container when its last unit went.
	sh.expect("juju status --format json", `"applications":{}`, `"machines":{"4":`)
}

func TestKubernetesModel(t *testing.T) {
	sh := newShell(t, map[string]string{"bundle.yaml": `
bundle: kubernetes
applications: {a: {charm: a, scale: 2, storage: {data: 1G}, resources: {image: "org/a:1"}}, b: {charm: b, scale: 1}}
relations: [[a, b]]`})
	sh.run("juju switch "+sh.run("sandbox add-model k --kubernetes --unique"), "sandbox publish bundle.yaml")
	sh.run("juju deploy a -n 2 --storage data=1G", "juju deploy b", "juju integrate a b")
	sh.run("sandbox settle", "juju scale-application a 1", "juju scale-application b 2")
	sh.expect("juju status", "a active 1 ", "b/1 active idle")
	sh.run("juju remove-application --no-prompt --destroy-storage a b")
	sh.expect("juju status", "is empty")
}

func TestManualModel(t *testing.T) {
	sh := newShell(t, nil)
	sh.run("juju switch " + sh.run("sandbox add-model metal --manual --unique"))
	sh.expectFailure("juju add-machine node-7", "add-machine ssh:")
	sh.run("sandbox add-machine", "juju add-machine lxd:0")
	sh.expect("juju machines", "0 started 192.0.2.10 manual:192.0.2.10", "0/lxd/0 started")
	sh.expect("juju model-config type", "manual")
	// A machine with no placement is accepted, and can never start.
	sh.run("juju add-machine")
	sh.expect("juju machines", "1 down", "cannot start instances")
}

func TestRefresh(t *testing.T) {
	sh := newShell(t, map[string]string{"src/metadata.yaml": "{name: db, summary: s, description: d}"})
	sh.run("sandbox publish-charm src", "juju deploy db", "sandbox settle", "sandbox publish-charm src", "juju refresh db")
	sh.expect("juju status", "db latest/stable 2")
	sh.run("sandbox charmhub --fail 1 --retry-now")
	sh.expectFailure("juju deploy db other", "/v2/charms/refresh")
	sh.expectFailure("juju deploy absent", "not found")
}

func TestOffers(t *testing.T) {
	sh := newShell(t, map[string]string{"bundle.yaml": `
applications: {web: {charm: web, num_units: 1}, db: {charm: db, num_units: 1}}
relations: [["web:data", "db:sql"]]`})
	other := sh.run("sandbox add-model other --unique")
	offer := "admin/" + sh.model + ".db"
	sh.run("sandbox publish bundle.yaml", "juju deploy db", "juju offer db:sql")
	sh.consume(other, offer)
	sh.run("juju deploy web -m "+other, "juju integrate web db -m "+other, "sandbox settle -m "+other)
	sh.expect("juju status --format json", `"active-connected-count":1`)
	removal := `{"offer-urls":["` + offer + `"]}`
	sh.connect("").expect("ApplicationOffers 5 DestroyOffers", removal, "has 1 relation")
	sh.connect(other).expect("Application 22 DestroyConsumedApplications", `{"applications":[{"application-tag":"application-db"}]}`, succeeded)
	sh.run("sandbox settle -m " + other)
	sh.connect("").expect("ApplicationOffers 5 DestroyOffers", removal, succeeded)
}

func TestFailingUnit(t *testing.T) {
	sh := newShell(t, oneApplication)
	sh.run("sandbox publish .", "sandbox skip-units a 3", "sandbox set-status a --agent error --times 2 --message broke", "juju deploy a")
	for range 2 {
		sh.expect("juju status", "a/3* error idle", "broke")
		sh.resolve("unit-a-3")
	}
	sh.expect("juju status", "a/3* active idle")
	sh.run("sandbox set-status a/3 --workload blocked --age 87600h")
	sh.expect("juju status --format yaml", "current: blocked", time.Now().UTC().Add(-87600*time.Hour).Format("Jan 2006"))
}

func TestFailingMachines(t *testing.T) {
	sh := newShell(t, oneApplication)
	sh.run("sandbox publish .", "sandbox fail-machine next --message full", "juju deploy a -n 2")
	sh.expect("juju status", "0 down pending", "full", "a/0 waiting allocating", "a/1* active")
	sh.run("sandbox lose-machine 0", "sandbox lose-machine 1")
	sh.expect("sandbox strand a", "a/2")
	sh.expect("juju status", "a waiting 0/1")
}

func TestPause(t *testing.T) {
	sh := newShell(t, oneApplication)
	sh.run("sandbox publish .", "juju deploy a", "sandbox pause", "juju remove-unit --no-prompt a/0")
	sh.expectDying("unit-a-0")
	sh.run("sandbox resume")
	sh.expect("juju status", "a unknown 0")
}

func TestLostReplyStillWrites(t *testing.T) {
	sh := newShell(t, nil)
	sh.run("sandbox link --lose-reply MachineManager.AddMachines")
	sh.expectFailure("juju add-machine", "shut down")
	sh.expect("juju machines", "0 started")
	if got := sh.run("sandbox calls --writes"); got != "MachineManager.AddMachines" {
		t.Errorf("got writes %q", got)
	}
}

func TestReaderWithOnlyAMacaroon(t *testing.T) {
	sh := newShell(t, nil)
	sh.run("sandbox add-user reader second --access read --no-password")
	if accounts, err := os.ReadFile(filepath.Join(sh.dir, "second", "accounts.yaml")); err != nil || strings.Contains(string(accounts), "password") {
		t.Errorf("got error %v and accounts:\n%s", err, accounts)
	}
	sh.store = "second"
	sh.expect("juju status", sh.model)
	sh.expectFailure("juju add-machine", "permission")
}

func TestOpenSparesOtherStores(t *testing.T) {
	sh := newShell(t, map[string]string{"mine/controllers.yaml": "controllers: {}"})
	sh.expectFailure("sandbox open "+shared.server.dir+" mine", "not a sandbox's")
}

func TestDirectoryHasOneServerAtATime(t *testing.T) {
	sh := newShell(t, nil)
	s, err := startServer(filepath.Join(sh.dir, "own"))
	if err != nil {
		t.Fatal(err)
	}
	sh.expectFailure("sandbox serve own", "another server is using it")
	if err := errors.Join(s.stdin.Close(), s.cmd.Wait()); err != nil {
		t.Fatal(err)
	}
	sh.expectFailure("sandbox open own second", "cannot find a server")
}

func TestOnlyKnownJujuIsServed(t *testing.T) {
	sh := newShell(t, nil)
	sh.expectFailure("sandbox serve own --juju 5.0", "has only 2.9, 3.1")
}

func TestUnknownFlagIsNamed(t *testing.T) {
	newShell(t, nil).expectFailure("sandbox link --bogus", "not defined: --bogus")
}
