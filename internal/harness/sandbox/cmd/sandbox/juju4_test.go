package main

import (
	"net/http"
	"strings"
	"testing"
)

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

func TestJuju4CannotBeStagedAsJuju3(t *testing.T) {
	sh := newShellOf(t, "4.0", nil)
	sh.expectFailure("sandbox strand a", "gives each a machine")
	sh.expectFailure("sandbox fail-profile 0 broken", "has no LXD profiles")
}

func TestAnnotationsAreReplacedAndDropped(t *testing.T) {
	sh := newShellOf(t, "4.0", nil, "--replace-annotations")
	sh.run("sandbox add-machine")
	c := sh.connect(sh.model)
	write := func(annotations, want string) {
		t.Helper()
		c.expect("Annotations 2 Set", `{"annotations":[{"entity":"machine-0","annotations":`+annotations+`}]}`, `"results":null`)
		c.expect("Annotations 2 Get", `{"entities":[{"tag":"machine-0"}]}`, `"annotations":`+want)
	}
	write(`{"a":"1"}`, `{"a":"1"}`)
	write(`{"b":"2"}`, `{"b":"2"}`)
	sh.run("sandbox replace-annotations --undo")
	write(`{"c":"3"}`, `{"b":"2","c":"3"}`)
	sh.run("sandbox drop-annotations")
	write(`{"d":"4"}`, `{"d":"4"}`)
	sh.run("sandbox replace-annotations")
	write(`{}`, `null`)
	sh.expectFailure("sandbox serve own --replace-annotations --until-stdin-closes", "Juju 3.6 always merges them")
}

func TestTheLinkPassesForALaterJuju(t *testing.T) {
	sh := newShellOf(t, "4.0", nil)
	sh.run("sandbox link --add-constraint ip-family=dual")
	sh.connect(sh.model).expect("ModelConfig 4 GetModelConstraints", `{}`, `"constraints":{"ip-family":"dual"}`)
	sh.run("sandbox link --reset")
	sh.connect(sh.model).expect("ModelConfig 4 GetModelConstraints", `{}`, `"constraints":{}`)
}

func TestJAASBeforeJuju4(t *testing.T) {
	sh := newShellOf(t, "4.0", map[string]string{"db/metadata.yaml": "{name: db, provides: {sql: sql}}"})
	sh.run("sandbox publish-charm db", "juju deploy db", "juju offer db:sql")
	p := sh.addPerson("nina", "--jaas --access admin")
	login := tokenParams(p.AccessToken)
	p.dialModel().expect(tokenLogin, login, "a Juju 3 client cannot use")
	p.dial(p.modelPath(), http.Header{"X-Juju-Clientversion": {"4.0.13"}}).expect(tokenLogin, login, loggedIn)

	c := p.dialController()
	if reply := c.expect(tokenLogin, login, `{"name":"ApplicationOffers","versions":[6]}`); strings.Contains(string(reply), "[9,10]") {
		t.Errorf("JAAS offers versions that the controller lacks: %s", reply)
	}
	c.expect("ModelManager 11 ListModels", `{"tag":"user-`+p.User+`"}`, `"qualifier":"admin"`)
	c.expect("ApplicationOffers 6 ApplicationOffers", `{"offer-urls":["admin/`+p.model+`.db"]}`, "everyone@external")
}
