package main

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/jaas"
)

const tokenLogin = "Admin 4 LoginWithSessionToken"

func tokenParams(token string) string { return fmt.Sprintf(`{"session-token":%q}`, token) }

func TestJAASRelaysASession(t *testing.T) {
	p := newShell(t, nil).addPerson("jane", "--jaas --access write")
	if !p.controller.OIDCLogin || !strings.HasSuffix(p.controller.APIEndpoints[0], "/jimm") {
		t.Errorf("got controller %+v", p.controller)
	}
	c := p.dialModel()
	c.expect("Admin 3 Login", loginParams("user-"+p.User, ""), `"error-code":"not supported"`)
	reply := string(c.expect(tokenLogin, tokenParams(p.AccessToken), `"identity":"user-`+p.User+`"`))
	if strings.Contains(reply, `"servers"`) || strings.Contains(reply, p.controller.UUID) {
		t.Errorf("a model's login has servers, or the UUID of JAAS: %s", reply)
	}
	c.expect("Client 8 FullStatus", `{"patterns":null}`, p.model)

	c = p.dialController()
	c.expect("ModelManager 10 ListModels", `{"tag":"user-`+p.User+`"}`, "not implemented")
	c.expect(tokenLogin, tokenParams(p.AccessToken), p.controller.UUID)
	c.expect("ModelManager 10 ListModels", `{"tag":"user-`+p.User+`"}`, p.model)
	c.expect("Bundle 6 ExportBundle", `{}`, "not implemented")

	p.upload(withBasicAuth(http.Header{}, "", p.AccessToken), admitted)
	p.upload(nil, "401 authentication missing")
	p.expectLogins(`macaroon USER refused cli-args="a b"`, "session-token USER ok", "session-token USER ok",
		"upload-session-token USER ok", "upload-session-token USER refused")
	p.expect("sandbox calls", "Admin.Login Client.FullStatus Admin.Login ModelManager.ListModels HTTP.PUT charms")

	p.modelUUID = p.controller.UUID
	p.dialModel().expect(tokenLogin, tokenParams(p.AccessToken), `"error-code":"not found"`)
}

func TestJAASDeviceLogin(t *testing.T) {
	p := newShell(t, nil).addPerson("dave", "--jaas --legacy")
	if p.controller.OIDCLogin || p.Type != "oauth2-device" {
		t.Errorf("got controller %+v and an account of type %q", p.controller, p.Type)
	}
	p.run("sandbox expire")
	p.upload(withBasicAuth(http.Header{}, "", p.AccessToken), "401 error authenticating")
	c := p.dialModel()
	c.expect(tokenLogin, tokenParams(p.AccessToken), `"error-code":"session token invalid"`)
	c.expect("Admin 4 LoginDevice", `{}`, "verification-uri")
	p.background("sandbox visit --deny")
	c.expect("Admin 4 GetDeviceSessionToken", `{}`, "access denied")

	c.expect("Admin 4 LoginDevice", `{}`, "user-code")
	p.dialModel().expect("Admin 4 GetDeviceSessionToken", `{}`, "no device login")
	p.background("sandbox visit")
	var reply struct{ Response map[string]string }
	p.decode(c.expect("Admin 4 GetDeviceSessionToken", `{}`, "session-token"), &reply)
	token := reply.Response["session-token"]
	c.expect(tokenLogin, tokenParams(token), loggedIn)
	p.upload(withBasicAuth(http.Header{}, "", token), "403 no access to the resource")
	p.expectLogins("upload-session-token USER refused", "session-token USER refused", "device USER refused", "device USER refused",
		"device USER ok", "session-token USER ok", "upload-session-token USER refused")
}

func TestJAASServiceAccount(t *testing.T) {
	p := newShell(t, nil).addPerson("sara", "--jaas --access write")
	var id, secret string
	_, err := fmt.Sscanf(string(p.file("client-credentials.env")), "JUJU_CLIENT_ID=%s\nJUJU_CLIENT_SECRET=%s\n", &id, &secret)
	p.ok(err)
	p.User = id + "@serviceaccount"
	p.run("sandbox expire")
	c := p.dialModel()
	const params = `{"client-id":%q,"client-secret":%q}`
	c.expect("Admin 4 LoginWithClientCredentials", fmt.Sprintf(params, id, "wrong"), "unauthorized access")
	c.expect("Admin 4 LoginWithClientCredentials", fmt.Sprintf(params, id, secret), "user-"+p.User)
	p.upload(withBasicAuth(http.Header{}, id, secret), admitted)
	p.expectLogins("client-credentials USER refused", "client-credentials USER ok", "upload-client-credentials USER ok")
}

func TestJAASRefusesAModelNewerThanTheClient(t *testing.T) {
	p := newShell(t, nil).addPerson("nina", "--jaas")
	p.run("sandbox link --juju-version 4.0.12")
	for version, want := range map[string]string{"": "not supported", "3.6.11": "not supported", "4": "not supported", "4.0.13": loggedIn} {
		p.dial(p.modelPath(), http.Header{"X-Juju-Clientversion": {version}}).expect(tokenLogin, tokenParams(p.AccessToken), want)
	}
	p.dialController().expect(tokenLogin, tokenParams(p.AccessToken), `"server-version":"4.0.12"`)
}

func TestJAASRefusesATokenThatIsNotItsOwn(t *testing.T) {
	p := newShell(t, nil).addPerson("tom", "--jaas")
	for token, want := range map[string]string{
		"":            `"no token presented","error-code":"session token invalid"`,
		"not-a-token": `"failed to decode token: illegal base64 data at input byte 3","error-code":"fatal login error"`,
		"b3RoZXI=":    `"could not verify message using any of the signatures or keys","error-code":"fatal login error"`,
	} {
		p.dialModel().expect(tokenLogin, tokenParams(token), want)
		p.dialController().expect(tokenLogin, tokenParams(token), want)
	}
}

// Package jaas tests what keeps a connection open, on a clock of its own.
func TestJAASTakesAnIdleLimit(t *testing.T) {
	p := newShell(t, nil).addPerson("ida", "--jaas --idle 1ms")
	ws := p.dialController().ws
	p.ok(ws.SetReadDeadline(time.Now().Add(jaas.DefaultIdle * 2 / 3)))
	if _, _, err := ws.ReadMessage(); err == nil || os.IsTimeout(err) {
		t.Errorf("a connection with no pings is still open: %v", err)
	}
}
