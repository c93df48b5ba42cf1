package main

import (
	"strings"
	"testing"
)

// These tests hold the simulation to behaviour of real clouds and agents that is
// inconvenient, and that a client must cope with.

func (sh *shell) expectNow(line, want, unwanted string) {
	sh.Helper()
	if output := sh.run(line); !strings.Contains(output, want) || strings.Contains(output, unwanted) {
		sh.Errorf("%s: want %q and no %q in: %s", line, want, unwanted, output)
	}
}

func TestMachineHasNoNameUntilItStarts(t *testing.T) {
	sh := newShell(t, nil)
	sh.run("sandbox lag 1h", "juju add-machine rack-7", "juju add-machine zone=zone1", "juju add-machine rack-7")
	sh.expectNow("juju show-machine 0", "pending", "rack-7")
	sh.expect("juju machines", "0 started 192.0.2.10 rack-7", "i-1 ubuntu@24.04 zone1", "2 down")
	sh.expectNow("juju show-machine 0", "cores=4", "root-disk")
}

func TestUnitKeepsItsCharmForAWhile(t *testing.T) {
	sh := newShell(t, map[string]string{"src/metadata.yaml": "{name: db, summary: s, description: d}"})
	sh.run("sandbox publish-charm src", "juju deploy db", "sandbox settle")
	sh.run("sandbox lag 1h", "sandbox publish-charm src", "juju refresh db")
	sh.expectNow("juju status --format yaml", "upgrading-from", "charm-rev: 1")
	sh.run("sandbox settle")
	sh.expectNow("juju status --format yaml", "charm-rev: 2", "upgrading-from")
}

func TestDyingUnitStaysUntilItsErrorIsResolved(t *testing.T) {
	sh := newShell(t, oneApplication)
	sh.run("sandbox publish .", "juju deploy a", "sandbox set-status a --agent error", "juju remove-unit --no-prompt a/0")
	sh.expectDying("unit-a-0")
	sh.resolve("unit-a-0")
	sh.expect("juju status", "a unknown 0")
}

func TestMachineIsOnlyInItsOwnSpaces(t *testing.T) {
	sh := newShell(t, oneApplication)
	sh.run("sandbox publish .", "sandbox add-space oam pub", "sandbox add-machine --spaces oam", "sandbox add-machine")
	sh.run("juju deploy a metal --to 0", "juju deploy a boxed --to lxd:1", "sandbox settle", "juju bind metal oam")
	sh.expectFailure("juju bind metal pub", "lack an address")
	sh.expectFailure("juju bind boxed pub", "lack an address")
}

func TestCloudGivesOnlyTheSpacesAskedFor(t *testing.T) {
	sh := newShell(t, oneApplication)
	sh.run("sandbox publish .", "sandbox add-space oam pub data", "sandbox add-machine", "juju deploy a given --to 0")
	sh.run("juju deploy a asked --constraints spaces=oam", "juju model-config default-space=data", "sandbox pause")
	sh.run("juju deploy a bound", "juju bind bound pub --force", "sandbox resume", "sandbox settle")
	sh.expect("juju show-machine 0", "space: alpha")
	sh.expectFailure("juju bind given oam", "lack an address")
	sh.expect("juju show-machine 1", "space: alpha", "space: oam")
	sh.expectFailure("juju bind asked pub", "lack an address")
	sh.expect("juju show-machine 2", "space: data", "space: pub")
	sh.expectFailure("juju bind bound oam", "lack an address")
}

func TestContainerNeedsItsSpacesOnItsHost(t *testing.T) {
	sh := newShell(t, oneApplication)
	sh.run("sandbox publish .", "sandbox add-space oam pub", "sandbox add-machine --spaces oam")
	sh.run("juju deploy a --to lxd:0 --constraints spaces=oam,pub", "sandbox settle")
	sh.expect("juju show-machine 0", `host machine "0" has no available device in space(s) "pub"`)
}

func TestStandInIsBuiltOnlyForTheArchitecturesNamed(t *testing.T) {
	sh := newShell(t, map[string]string{"bundle.yaml": `
machines: {"0": {constraints: arch=s390x}}
applications: {a: {charm: a, num_units: 1}}`})
	sh.run("sandbox publish . --arch ppc64el", "juju deploy a")
	sh.run("juju deploy a named --constraints arch=s390x", "juju deploy a flagged --constraints arch=ppc64el")
	sh.expectFailure("juju deploy a other --constraints arch=arm64", "arm64")
}

func TestKubernetesChecksAsTheRealProviderDoes(t *testing.T) {
	sh := newShell(t, map[string]string{"src/metadata.yaml": `
{name: a, summary: s, description: d, assumes: [k8s-api],
 containers: {main: {resource: image}}, resources: {image: {type: oci-image}}}`})
	sh.run("juju switch "+sh.run("sandbox add-model k --kubernetes --unique"), "sandbox publish-charm src")
	sh.expectFailure("juju deploy a --constraints cores=2", "cores not supported")
	sh.expectFailure("juju deploy a --constraints tags=ssd", "invalid node affinity")
	sh.run("juju deploy a --constraints tags=node.disk=ssd")
}

func TestServerFinishesACallThatWasCut(t *testing.T) {
	sh := newShell(t, nil)
	sh.run("sandbox link --slow 10ms --cut MachineManager.AddMachines")
	sh.expectFailure("juju add-machine -n 4", "shut down")
	sh.run("sandbox link --drain")
	sh.expect("juju machines", "0 started", "3 started")
}

func TestTheControllerStillReachesCharmhub(t *testing.T) {
	sh := newShell(t, oneApplication)
	sh.run("sandbox publish .", "sandbox charmhub --controller-only", "juju deploy a")
}
