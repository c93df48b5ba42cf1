package main

import (
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"
)

const (
	loggedIn    = `"facades"`
	stale       = `"bakery-discharge-required"`
	staleUpload = `"code":"macaroon discharge required"`
	interaction = `401 {"Code":"interaction required"`
)

func TestLocalMacaroonExpires(t *testing.T) {
	sh := newShell(t, nil)
	p := sh.addPerson("lena", "--access write --no-password --password sesame")
	other := &shell{T: t, dir: sh.dir, store: "other"}
	other.model = other.run("sandbox open " + shared.server.dir + " other")
	defer other.run("sandbox close")
	bystander := other.addPerson("otto", "--no-password")

	tag, open := "user-"+p.User, p.dialModel()
	open.expect("Admin 3 Login", loginParams(tag, "", p.login), loggedIn)
	p.upload(withBasicAuth(withCookie(p.login), tag, ""), admitted)
	sh.run("sandbox expire")
	open.expect("Client 8 FullStatus", `{"patterns":null}`, sh.model)
	p.upload(withBasicAuth(withCookie(p.login), tag, ""), "401 ", staleUpload, `"bakery-macaroon":{"m":`)
	c := p.dialModel()
	c.expect("Admin 3 Login", loginParams(tag, "", p.login), `"discharge-required":`)
	c.expect("Admin 3 Login", loginParams(tag, "wrong"), "invalid entity name or password")
	c.expect("Admin 3 Login", loginParams(tag, "sesame"), loggedIn)
	bystander.dialModel().expect("Admin 3 Login", loginParams("user-"+bystander.User, "", bystander.login), loggedIn)
	sh.run("juju status")
	p.expectLogins(`macaroon USER ok cli-args="a b"`, "upload-macaroon USER ok", "upload-macaroon USER refused",
		`macaroon USER refused cli-args="a b"`, `password USER refused cli-args="a b"`, `password USER ok cli-args="a b"`)
}

func TestExternalUserWithAFreshStore(t *testing.T) {
	sh := newShell(t, oneApplication)
	p := sh.addPerson("erin", "--external --access admin")
	sh.run("sandbox publish .", "juju deploy a")
	p.dialModel().expect("Admin 3 Login", loginParams("", "", p.login), `"identity":"user-`+p.User+`"`)
	p.upload(withCookie(p.login), admitted)
	p.upload(withBasicAuth(withCookie(p.login), "", ""), `401 authentication failed: "" is not a valid tag`)
	c := p.dialController()
	c.expect("Admin 3 Login", loginParams("user-"+p.User, "", p.login), loggedIn)
	c.expect("ModelManager 10 ListModels", `{"tag":"user-`+p.User+`"}`, sh.model)
	c.expect("ApplicationOffers 5 Offer", fmt.Sprintf(`{"Offers":[{"model-tag":"model-%s","offer-name":"a","application-name":"a",
		"application-description":"","endpoints":{"juju-info":"juju-info"}}]}`, p.modelUUID), succeeded)
}

func TestIdentityCookieRenewsALogin(t *testing.T) {
	p := newShell(t, nil).addPerson("iris", "--external --access write")
	p.run("sandbox expire")
	p.upload(withCookie(p.login), "401 ", staleUpload, `"bakery-macaroon":{"caveats":`)
	c := p.dialModel()
	d := p.demandOf(c, p.login)
	bare := d.form()
	bare.Del("caveat64")
	p.discharge(d, bare, withCookie(p.identity), "500 ", "payload not provided")
	p.discharge(d, d.form(), http.Header{}, `407 {"Code":"interaction required"`)
	o := p.discharge(d, d.form(), withCookie(p.identity), "200 ")
	c.expect("Admin 3 Login", loginParams("", "", cookieOf(d.M, o.Macaroon.M)), stale)
	c.expect("Admin 3 Login", loginParams("", "", d.bind(o)), loggedIn)
	p.upload(withCookie(d.bind(o)), admitted)
	p.expectLogins("upload-macaroon USER refused", `macaroon USER refused cli-args="a b"`, `macaroon USER refused cli-args="a b"`,
		`macaroon USER ok cli-args="a b"`, "upload-macaroon USER ok")
}

func TestLapsedIdentityTakesAVisit(t *testing.T) {
	p := newShell(t, nil).addPerson("vera", "--external")
	p.run("sandbox expire --identity")
	identity := `"identity":"user-` + p.User + `"`

	// With no cookie at all, the model tells who is expected.
	c := p.dialModel()
	d := p.demandOf(c)
	o := p.discharge(d, d.form(), withCookie(""), interaction)
	p.browse(o.Info.InteractionMethods.Browser.VisitURL, "200 ")
	c.expect("Admin 3 Login", loginParams("", "", p.redeem(d, o)), identity)

	c = p.dialController()
	d = p.demandOf(c)
	o = p.discharge(d, d.form(), withCookie(p.identity), interaction)
	p.background("sandbox visit --deny")
	p.browse(o.Info.InteractionMethods.Browser.WaitTokenURL, "403 ", "login failed")

	o = p.discharge(d, d.form(), withCookie(p.identity), interaction)
	p.background("sandbox visit")
	c.expect("Admin 3 Login", loginParams("", "", p.redeem(d, o)), identity)
}

func TestMigratedModelRedirects(t *testing.T) {
	p := newShell(t, nil).addPerson("mona", "")
	uuid, addr, _ := strings.Cut(p.run("sandbox migrate --alias away"), " ")
	params := loginParams("user-"+p.User, p.Password)
	c := p.dialModel()
	for _, want := range []string{
		`"error-code":"redirection required"`, `"ca-cert":"-----BEGIN`, `"port":` + strings.TrimPrefix(addr, "127.0.0.1:"),
		`"controller-alias":"away","controller-tag":"controller-` + uuid,
	} {
		c.expect("Admin 3 Login", params, want)
	}
	if conn, err := net.Dial("tcp", addr); err == nil {
		t.Errorf("%s is served, and closing gave %v", addr, conn.Close())
	}
	c = p.dialController()
	c.expect("Admin 3 Login", params, loggedIn)
	c.expect("ModelManager 10 ListModels", `{"tag":"user-`+p.User+`"}`, `"user-models":null`)
}

func TestOldJAASRedirects(t *testing.T) {
	p := newShell(t, nil).addPerson("rosa", "--external --redirect")
	params := loginParams("", "", p.login)
	p.dialController().expect("Admin 3 Login", params, p.controller.UUID)
	c := p.dialModel()
	c.expect("Admin 3 Login", params, `"error-code":"redirection required","response"`)
	var reply struct {
		Response struct {
			Servers [][]struct {
				Value string
				Port  int
			}
			CACert string `json:"ca-cert"`
		}
	}
	p.decode(c.expect("Admin 3 RedirectInfo", `{}`, "servers"), &reply)
	server := reply.Response.Servers[0][0]
	p.controller.APIEndpoints, p.controller.CACert = []string{fmt.Sprintf("%s:%d", server.Value, server.Port)}, reply.Response.CACert
	p.dialModel().expect("Admin 3 Login", params, loggedIn)
}

func TestAddUserRefusesFlagsOfAnotherKind(t *testing.T) {
	sh := newShell(t, nil)
	for _, flags := range []string{"--jaas --external", "--redirect", "--legacy", "--external --idle 1s", "--jaas --password x"} {
		sh.expectFailure("sandbox add-user nobody second "+flags, "cannot add user")
	}
}
