package apiserver_test

import (
	"encoding/base64"
	"encoding/json"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"gopkg.in/macaroon.v2"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/apiserver"
)

func TestOnlyAWholeLoginOfTheUserIsValid(t *testing.T) {
	bakery := apiserver.NewBakery()
	login, err := bakery.Mint("ann")
	must(t, err)
	foreign, err := apiserver.NewBakery().Mint("ann")
	must(t, err)
	data, err := bakery.DischargeRequired("ann", "127.0.0.1:17070")
	must(t, err)
	var demand struct{ M *macaroon.Macaroon }
	must(t, json.Unmarshal(data, &demand))

	invalid := []macaroon.Slice{nil, {nil}, login[:1], foreign, {demand.M}}
	if bakery.Verify("ann", invalid) || bakery.Verify("bob", []macaroon.Slice{login}) {
		t.Error("an invalid login was accepted")
	}
	if !bakery.Verify("ann", append(invalid, login)) {
		t.Error("the valid login was refused")
	}
}

func TestLoginInACookieIsValidUntilItExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		bakery := apiserver.NewBakery()
		login, err := bakery.Mint("ann")
		must(t, err)
		data, err := json.Marshal(login)
		must(t, err)
		req := &http.Request{Header: http.Header{"Cookie": {"macaroon-x=" + base64.StdEncoding.EncodeToString(data)}}}
		if !bakery.Verify("ann", apiserver.RequestMacaroons(req)) {
			t.Error("a fresh login was refused")
		}
		time.Sleep(apiserver.LoginLifetime)
		if bakery.Verify("ann", apiserver.RequestMacaroons(req)) {
			t.Error("an expired login was accepted")
		}
	})
}
