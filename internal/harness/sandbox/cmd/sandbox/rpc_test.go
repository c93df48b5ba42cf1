package main

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/apiserver"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/schema"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/store"
)

// A connection makes the calls for which the stand-in juju has no command.
type connection struct {
	*testing.T
	ws *websocket.Conn
}

func (sh *shell) loadStore() *store.Client {
	sh.Helper()
	client, err := store.Load(filepath.Join(sh.dir, sh.store))
	if err != nil {
		sh.Fatal(err)
	}
	return client
}

// connect logs in to [CONTROLLER:]MODEL, or to the controller if MODEL is empty.
func (sh *shell) connect(model string) connection {
	sh.Helper()
	controller := store.ControllerName
	if before, after, ok := strings.Cut(model, ":"); ok {
		controller, model = before, after
	}
	c := sh.dial(controller, sh.loadStore().Models[controller].Models["admin/"+model].UUID)
	c.expect("Admin 3 Login", sh.login(controller), `"facades"`)
	return c
}

func (sh *shell) login(controller string) string {
	account := sh.loadStore().Accounts[controller]
	return fmt.Sprintf(`{"auth-tag":"user-%s","credentials":%q,"nonce":"","user-data":"","macaroons":null,"client-version":"3.6.11"}`,
		account.User, account.Password)
}

func (sh *shell) dial(controllerName, modelUUID string) connection {
	sh.Helper()
	controller := sh.loadStore().Controllers[controllerName]
	url := "wss://" + controller.APIEndpoints[0]
	if modelUUID != "" {
		url += "/model/" + modelUUID
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(controller.CACert))
	dialer := websocket.Dialer{TLSClientConfig: &tls.Config{RootCAs: roots, ServerName: apiserver.ServerName}}
	ws, _, err := dialer.Dial(url+"/api", nil) //nolint:bodyclose // The library has already read it.
	if err != nil {
		sh.Fatal(err)
	}
	sh.Cleanup(func() { _ = ws.Close() })
	return connection{sh.T, ws}
}

// try makes a call, given as "FACADE VERSION METHOD", and returns the whole reply.
func (c connection) try(call, params string) ([]byte, error) {
	words := strings.Fields(call)
	request := fmt.Appendf(nil, `{"request-id":1,"type":%q,"version":%s,"request":%q,"params":%s}`, words[0], words[1], words[2], params)
	if err := c.ws.WriteMessage(websocket.TextMessage, request); err != nil {
		return nil, err
	}
	_, reply, err := c.ws.ReadMessage()
	return reply, err
}

func (c connection) expect(call, params, want string) []byte {
	c.Helper()
	reply, err := c.try(call, params)
	if err != nil || !strings.Contains(string(reply), want) {
		c.Fatalf("%s: want %s, got %v: %s", call, want, err, reply)
	}
	return reply
}

// succeeded is the reply to a bulk call of one item that returns nothing.
const succeeded = `"results":[{}]`

func (sh *shell) resolve(unitTag string) {
	sh.Helper()
	sh.connect(sh.model).expect("Application 22 ResolveUnitErrors", fmt.Sprintf(`{"retry":true,"tags":{"entities":[{"tag":%q}]}}`, unitTag), succeeded)
}

func (sh *shell) expectDying(unitTag string) {
	sh.Helper()
	sh.run("sandbox settle")
	sh.connect(sh.model).expect("Application 22 UnitsInfo", fmt.Sprintf(`{"entities":[{"tag":%q}]}`, unitTag), `"life":"dying"`)
}

// consumeArg returns what Consume takes for an offer. Its URL may name a controller.
func (sh *shell) consumeArg(offerURL string) map[string]any {
	sh.Helper()
	source := strings.LastIndex(offerURL, ":") + 1
	reply := sh.connect(offerURL[:source]).expect("ApplicationOffers 5 GetConsumeDetails",
		fmt.Sprintf(`{"offer-urls":{"offer-urls":[%q]}}`, offerURL[source:]), `"offer-uuid"`)
	var details struct {
		Response struct {
			Results []struct {
				Offer      map[string]any
				Controller any `json:"external-controller"`
			}
		}
	}
	if err := json.Unmarshal(reply, &details); err != nil {
		sh.Fatal(err)
	}
	found := details.Response.Results[0]
	found.Offer["offer-url"], found.Offer["external-controller"] = offerURL, found.Controller
	return found.Offer
}

func (sh *shell) consumeWith(model string, arg map[string]any) {
	sh.Helper()
	text, err := json.Marshal(arg)
	if err != nil {
		sh.Fatal(err)
	}
	sh.connect(model).expect("Application 22 Consume", fmt.Sprintf(`{"args":[%s]}`, text), succeeded)
}

func (sh *shell) consume(model, offerURL string) {
	sh.Helper()
	sh.consumeWith(model, sh.consumeArg(offerURL))
}

func TestViolationsFailTheirOwnSession(t *testing.T) {
	if os.Getenv(schema.Variable) == "" {
		t.Skipf("%s is not set", schema.Variable)
	}
	innocent := newShell(t, nil) // Its clean-up demands that it close with no violation.
	sh := &shell{T: t, dir: innocent.dir, store: "guilty"}
	sh.model = sh.run("sandbox open " + shared.server.dir + " guilty")
	if reply, err := sh.connect(sh.model).try("Annotations 2 Get", `{"Entities":[]}`); err == nil {
		t.Errorf("the wrong case was answered: %s", reply)
	}
	if reply, err := sh.connect("").try("ModelManager 9 ListModels", `{"tag":"user-admin"}`); err == nil {
		t.Errorf("the wrong version was answered: %s", reply)
	}
	output, err := sh.try("sandbox close")
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 1 {
		t.Errorf("close: got %v, want exit status 1", err)
	}
	for _, want := range []string{`Annotations(2).Get request: "Entities": wrong case`, "ModelManager(9).ListModels request"} {
		if !strings.Contains(output, want) {
			t.Errorf("close: want %q in: %s", want, output)
		}
	}
	sh.expectFailure("sandbox settle", "it is closed")
}

func TestWhatTheLinkMakesUpIsNoViolation(t *testing.T) {
	sh := newShell(t, nil)
	sh.run("sandbox link --hide-facade MachineManager=99 --juju-version 4.9.0 --fail Client.FullStatus")
	sh.expectFailure("juju status", "injected failure")
	sh.run("juju status")
}
