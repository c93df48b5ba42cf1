package main

import (
	"strings"
	"testing"
)

const (
	dbUnit   = `{"entities":[{"tag":"unit-db-0"}]}`
	proxyEnd = `"relation-id":2,"endpoint":"sql","related-endpoint":"data","cross-model":true`
)

// newConsumedShell offers db, which has a peer relation and a local one, to the
// application web of the model that it names.
func newConsumedShell(t *testing.T) (sh *shell, consumer string) {
	sh = newShell(t, map[string]string{
		"db/metadata.yaml":  "{name: db, provides: {sql: mysql}, peers: {ring: ring}}",
		"web/metadata.yaml": "{name: web, requires: {data: mysql}}",
	})
	consumer = sh.run("sandbox add-model consumer --unique")
	sh.run("sandbox publish-charm db", "sandbox publish-charm web", "juju deploy db", "juju deploy web", "juju integrate web db", "juju offer db:sql")
	sh.consume(consumer, "admin/"+sh.model+".db")
	sh.run("juju deploy web -m "+consumer, "juju integrate web db -m "+consumer, "sandbox settle", "sandbox settle -m "+consumer)
	return sh, consumer
}

func (sh *shell) listOffers(want string) string {
	sh.Helper()
	return string(sh.connect("").expect("ApplicationOffers 5 ListApplicationOffers", `{"Filters":[{"owner-name":"admin","model-name":"`+sh.model+`",
		"offer-name":"","application-name":"","application-description":"","application-user":"",
		"endpoints":null,"connected-users":null,"allowed-users":null}]}`, want))
}

func TestRelationIDsAgree(t *testing.T) {
	sh, consumer := newConsumedShell(t)
	sh.run("sandbox calls --reset")
	c := sh.connect(sh.model)
	for _, want := range []string{
		`"relation-id":0,"endpoint":"ring","related-endpoint":"ring","cross-model":false`, `"db/0":{"InScope":true`,
		`"relation-id":1,"endpoint":"sql","related-endpoint":"data","cross-model":false`, `"web/0":{"InScope":true`,
		proxyEnd, `"unit-relation-data":{"remote-`,
	} {
		c.expect("Application 22 UnitsInfo", dbUnit, want)
	}
	sh.listOffers(`"relation-id":2`)
	status := string(c.expect("Client 8 FullStatus", `{"patterns":null}`, `"id":1,"key":"web:data db:sql"`))
	if strings.Contains(status, `"id":2`) || strings.Contains(strings.ReplaceAll(status, "remote-applications", ""), "remote-") {
		t.Errorf("status shows the proxy: %s", status)
	}

	c = sh.connect(consumer)
	c.expect("Client 8 FullStatus", `{"patterns":null}`, `"id":0,"key":"web:data db:sql"`)
	c.expect("Application 22 UnitsInfo", `{"entities":[{"tag":"unit-web-0"}]}`,
		`"relation-id":0,"endpoint":"data","related-endpoint":"sql","cross-model":true,`+
			`"ApplicationData":{"password":"relation-secret"},"unit-relation-data":{"db/0"`)
	if writes := sh.run("sandbox calls --writes"); writes != "" {
		t.Errorf("got writes %q", writes)
	}
}

func TestForgottenConsumerLosesItsOffer(t *testing.T) {
	sh, consumer := newConsumedShell(t)
	sh.run("sandbox forget-connections", "sandbox settle -m "+consumer)
	sh.expectNow("juju status --format json", `"offers":{"db"`, `connected-count":1`)
	if listed := sh.listOffers(`"offer-name":"db"`); strings.Contains(listed, "connections") {
		t.Errorf("a connection is listed: %s", listed)
	}
	sh.expect("juju export-bundle", "saas: remote-", ": {}", ":data - db:sql")
	sh.expectNow("sandbox export", "db:sql", "remote-")

	sh.connect("").expect("ApplicationOffers 5 DestroyOffers", `{"offer-urls":["admin/`+sh.model+`.db"]}`, succeeded)
	sh.run("sandbox settle -m " + consumer)
	sh.expectNow("juju status --relations -m "+consumer, "db terminated", "db:sql")
	sh.connect(sh.model).expect("Application 22 UnitsInfo", dbUnit, proxyEnd)
	sh.run("juju remove-application --no-prompt db web")
	sh.expect("juju status", "is empty")
}
