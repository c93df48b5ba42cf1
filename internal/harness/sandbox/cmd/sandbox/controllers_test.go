package main

import (
	"testing"
)

// addSite gives a session two more controllers. Parallel tests share the names.
func (sh *shell) addSite() {
	sh.Helper()
	sh.run("sandbox add-controller prod", "sandbox add-model openstack --controller prod",
		"sandbox add-controller k8s", "sandbox add-model cos --controller k8s --kubernetes")
}

func TestAControllerKnowsOnlyItsOwnModels(t *testing.T) {
	sh := newShell(t, map[string]string{"db/metadata.yaml": "{name: db, provides: {sql: mysql}}"})
	sh.addSite()
	sh.expectFailure("sandbox add-controller prod", "already exists")
	sh.expectFailure("sandbox add-controller sandbox", "already exists")
	sh.expectFailure("sandbox add-controller a:b", "not a valid name")
	sh.expectFailure("sandbox add-model a --controller absent", `cannot find controller "absent"`)
	sh.expectFailure("sandbox settle -m openstack", "cannot find model")
	sh.expectFailure("sandbox settle -m k8s:openstack", "cannot find model")

	sh.run("sandbox publish-charm db", "juju deploy db -m prod:openstack", "juju offer db:sql -m prod:openstack", "sandbox settle -m prod:admin/openstack")
	sh.expect("juju status -m prod:openstack", "openstack prod", "db/0* active")
	sh.expect("juju status", sh.model+" sandbox")
	sh.run("juju show-offer openstack.db -m prod:openstack")
	sh.expectFailure("juju show-offer openstack.db -m k8s:cos", `model "admin/openstack" not found`)
	foreign := sh.loadStore().Models["prod"].Models["admin/openstack"].UUID
	sh.dial("k8s", foreign).expect("Admin 3 Login", sh.login("k8s"), "unknown model")

	sh.run("juju add-model openstack -c k8s --no-switch")
	sh.expectNow("juju status -m k8s:openstack", "openstack k8s", "db/0")
	sh.run("juju destroy-model k8s:openstack --no-prompt", "sandbox destroy-model k8s:cos", "juju status -m prod:openstack")
	sh.expectNow("juju models -c k8s --format json", `"models":[]`, "cos")

	sh.run("sandbox add-user reader other -m prod:openstack")
	reader := &shell{T: t, dir: sh.dir, store: "other"}
	reader.expectNow("juju status", "openstack prod", "sandbox-")
}

func TestAnAddedControllerHasItsOwnReleaseAndGoesWithItsSession(t *testing.T) {
	sh := &shell{T: t, dir: newShell(t, nil).dir, store: "brief"}
	sh.run("sandbox open "+shared.server.dir+" brief", "sandbox add-controller next --juju 4.0", "sandbox add-model m --controller next")
	sh.expect("juju status -m next:m", "4.0.12")
	sh.expectFailure("sandbox add-controller old --juju 1.0", "1.0")
	sh.run("sandbox close")
	sh.expectFailure("juju status -m next:m", "cannot connect")
}

func TestOneLinkLeadsToEveryController(t *testing.T) {
	sh := newShell(t, nil)
	sh.addSite()
	sh.run("sandbox link --fail 4")
	sh.run("juju models -c prod --format json")
	sh.expectFailure("juju status -m k8s:cos", "injected failure")
	sh.run("juju disable-command all")
	last := "sandbox:" + sh.model + " Block.SwitchBlockOn"
	sh.expect("sandbox calls --models", "prod Admin.Login prod ModelManager.ListModels k8s:cos Admin.Login k8s:cos Client.FullStatus", last)
	if writes := sh.run("sandbox calls --models --writes"); writes != last {
		t.Errorf("got writes %s", writes)
	}

	sh.run("sandbox link --controller k8s --refuse", "juju status", "juju status -m prod:openstack")
	sh.expectFailure("juju status -m k8s:cos", "cannot connect")
	sh.run("sandbox link --reset --controller sandbox --silent", "juju status -m k8s:cos", "sandbox link --reset --refuse")
	sh.expectFailure("juju status -m prod:openstack", "cannot connect")
	sh.expectFailure("sandbox link --controller k8s --fail 1", "--controller needs")
	sh.expectFailure("sandbox link --controller absent --refuse", "cannot find controller")
}

// newSiteShell has two models that are each to consume the other's offer. The endpoint
// that cos offers is related inside that model too.
func newSiteShell(t *testing.T) *shell {
	sh := newShell(t, map[string]string{"cos.yaml": `
bundle: kubernetes
saas: {ceph: {url: "prod:admin/openstack.ceph"}}
applications:
  grafana: {charm: grafana, scale: 1, offers: {dashboards: {endpoints: [dashboard]}}}
  loki: {charm: loki, scale: 1}
relations: [["loki:dashboard", "grafana:dashboard"], ["loki:store", "ceph:s3"]]`, "openstack.yaml": `
saas: {dashboards: {url: "k8s:admin/cos.dashboards"}}
applications: {ceph: {charm: ceph, num_units: 1, offers: {ceph: {endpoints: [s3]}}}}
relations: [["ceph:graphs", "dashboards:dashboard"]]`})
	sh.addSite()
	sh.run("sandbox publish openstack.yaml", "sandbox publish cos.yaml",
		"juju deploy ceph -m prod:openstack", "juju offer ceph:s3 -m prod:openstack",
		"juju deploy grafana -m k8s:cos", "juju deploy loki -m k8s:cos", "juju integrate loki grafana -m k8s:cos",
		"juju offer grafana:dashboard dashboards -m k8s:cos")
	return sh
}

func (sh *shell) settleSite() {
	sh.Helper()
	sh.run("sandbox settle -m prod:openstack", "sandbox settle -m k8s:cos", "sandbox settle -m prod:openstack")
}

func TestModelsOfTwoControllersConsumeEachOther(t *testing.T) {
	sh := newSiteShell(t)
	sh.consume("prod:openstack", "k8s:admin/cos.dashboards")
	sh.consume("k8s:cos", "prod:admin/openstack.ceph")
	sh.run("juju integrate ceph:graphs dashboards:dashboard -m prod:openstack", "juju integrate loki:store ceph:s3 -m k8s:cos")
	sh.settleSite()
	sh.expect("juju status -m prod:openstack", "dashboards active k8s admin/cos.dashboards", "1/1")
	sh.expect("juju status -m k8s:cos", "ceph active prod admin/openstack.ceph", "1/1")

	sh.run("sandbox lag 1h -m prod:openstack")
	sh.connect("k8s:cos").expect("Application 22 DestroyConsumedApplications", `{"applications":[{"application-tag":"application-ceph"}]}`, succeeded)
	sh.run("sandbox settle -m k8s:cos")
	sh.expectNow("juju status -m k8s:cos", "loki", "openstack.ceph")
	sh.expectFailure("juju remove-offer openstack.ceph -m prod:openstack", "offer has 1 relation")
	sh.expectFailure("juju remove-application ceph --no-prompt -m prod:openstack", "is used by")
	sh.run("sandbox settle -m prod:openstack", "juju remove-offer openstack.ceph -m prod:openstack")
}

func TestAnOfferOfAnotherControllerNeedsItsDetails(t *testing.T) {
	sh := newSiteShell(t)
	const url, status = "prod:admin/openstack.ceph", "juju status -m k8s:cos --format json"
	arg := sh.consumeArg(url)
	external := arg["external-controller"].(map[string]any)
	delete(arg, "external-controller")
	sh.consumeWith("k8s:cos", arg)
	sh.run("juju integrate loki:store ceph:s3 -m k8s:cos")
	sh.settleSite()
	sh.expect(status, "cannot connect to external controller: cannot get controller api info")

	arg["external-controller"], external["ca-cert"] = external, sh.loadStore().Controllers["k8s"].CACert
	sh.consumeWith("k8s:cos", arg)
	sh.settleSite()
	sh.expect(status, "unable to connect to API")
	sh.expect("juju status -m prod:openstack", "0/0")

	sh.consume("k8s:cos", url)
	sh.settleSite()
	sh.expect("juju status -m prod:openstack", "1/1")
}
