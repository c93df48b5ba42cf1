package main

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/gorilla/websocket"
	"gopkg.in/macaroon.v2"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/apiserver"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/store"
)

// A person holds a store that add-user made, and logs in step by step.
type person struct {
	*shell
	store.Account
	controller store.Controller
	modelUUID  string
	// login and identity are the jar's cookies for the controller and the provider.
	login, identity string
}

func (sh *shell) addPerson(name, flags string) person {
	sh.Helper()
	printed := sh.run(fmt.Sprintf("sandbox add-user %s %[1]s %s", name, flags))
	client, err := store.Load(filepath.Join(sh.dir, name))
	sh.ok(err)
	p := person{
		shell:      &shell{T: sh.T, dir: sh.dir, store: name, model: sh.model},
		Account:    client.Accounts[store.ControllerName],
		controller: client.Controllers[store.ControllerName],
		modelUUID:  client.Models[store.ControllerName].Models["admin/"+sh.model].UUID,
	}
	if printed != p.User {
		sh.Fatalf("add-user printed %q for %q", printed, p.User)
	}
	// The controller is shared, so a name that is taken gets a number.
	external := strings.Contains(flags, "--external")
	if !strings.HasPrefix(p.User, name) || strings.HasSuffix(p.User, "@external") != external {
		sh.Fatalf("add-user %s %s made the user %q", name, flags, p.User)
	}
	var jar []struct{ Name, Value, Domain string }
	p.decode(p.file("cookies/sandbox.json"), &jar)
	for _, cookie := range jar {
		switch cookie.Domain {
		case p.controller.UUID:
			p.login = cookie.Value
		case "127.0.0.1":
			p.identity = cookie.Value
		}
	}
	return p
}

func (sh *shell) ok(err error) {
	sh.Helper()
	if err != nil {
		sh.Fatal(err)
	}
}

func (sh *shell) decode(data []byte, v any) {
	sh.Helper()
	sh.ok(json.Unmarshal(data, v))
}

func (sh *shell) file(name string) []byte {
	sh.Helper()
	data, err := os.ReadFile(filepath.Join(sh.dir, sh.store, name))
	sh.ok(err)
	return data
}

// background runs a command that must succeed before the test ends.
func (sh *shell) background(line string) {
	done := make(chan error, 1)
	go func() {
		_, err := sh.try(line)
		done <- err
	}()
	sh.Cleanup(func() { sh.ok(<-done) })
}

// expectLogins compares the whole record, with USER for the person's name.
func (p person) expectLogins(lines ...string) {
	p.Helper()
	want := strings.ReplaceAll(strings.Join(lines, " "), "USER", p.User)
	if got := p.run("sandbox logins"); got != want {
		p.Errorf("logins:\n got %s\nwant %s", got, want)
	}
}

func trusting(ca []byte, serverName string) *tls.Config {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(ca)
	return &tls.Config{RootCAs: roots, ServerName: serverName}
}

func (p person) publicTLS() *tls.Config { return trusting(p.file("identity-ca.pem"), "") }

func (p person) controllerTLS() *tls.Config {
	if p.controller.CACert == "" {
		return p.publicTLS()
	}
	return trusting([]byte(p.controller.CACert), apiserver.ServerName)
}

func (p person) dial(path string, header http.Header) connection {
	p.Helper()
	dialer := websocket.Dialer{TLSClientConfig: p.controllerTLS()}
	ws, resp, err := dialer.Dial("wss://"+p.controller.APIEndpoints[0]+path, header)
	p.ok(err)
	p.ok(resp.Body.Close())
	p.Cleanup(func() { _ = ws.Close() })
	return connection{p.T, ws}
}

func (p person) modelPath() string          { return "/model/" + p.modelUUID + "/api" }
func (p person) dialModel() connection      { return p.dial(p.modelPath(), nil) }
func (p person) dialController() connection { return p.dial("/api", nil) }

// loginParams takes each login as the value of a cookie.
func loginParams(tag, password string, logins ...string) string {
	var macaroons []string
	for _, login := range logins {
		data, _ := base64.StdEncoding.DecodeString(login)
		macaroons = append(macaroons, string(data))
	}
	return fmt.Sprintf(`{"auth-tag":%q,"credentials":%q,"nonce":"","user-data":"","macaroons":[%s],"bakery-version":3,"cli-args":"a b"}`,
		tag, password, strings.Join(macaroons, ","))
}

// fetch makes a request, and checks that "STATUS BODY" holds each of wants.
func (p person) fetch(config *tls.Config, method, target, body string, header http.Header, wants ...string) []byte {
	p.Helper()
	req, err := http.NewRequestWithContext(p.Context(), method, target, strings.NewReader(body))
	p.ok(err)
	maps.Copy(req.Header, header)
	resp, err := (&http.Transport{TLSClientConfig: config, DisableKeepAlives: true}).RoundTrip(req)
	p.ok(err)
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	p.ok(err)
	for _, want := range wants {
		if got := fmt.Sprintf("%d %s", resp.StatusCode, data); !strings.Contains(got, want) {
			p.Fatalf("%s %s: want %s in: %s", method, target, want, got)
		}
	}
	return data
}

func (p person) browse(target string, wants ...string) []byte {
	p.Helper()
	return p.fetch(p.publicTLS(), http.MethodGet, target, "", nil, wants...)
}

// admitted is the reply to an upload that got past authentication.
const admitted = `400 {"error":"cannot upload charm`

// upload sends what is not a charm.
func (p person) upload(header http.Header, wants ...string) {
	p.Helper()
	p.fetch(p.controllerTLS(), http.MethodPut, "https://"+p.controller.APIEndpoints[0]+"/model-"+p.modelUUID+"/charms/a-0000000", "", header, wants...)
}

func withCookie(value string) http.Header {
	return http.Header{"Cookie": {"macaroon-x=" + value}, "Bakery-Protocol-Version": {"3"}}
}

func withBasicAuth(header http.Header, name, password string) http.Header {
	(&http.Request{Header: header}).SetBasicAuth(name, password)
	return header
}

// A demand is a macaroon that wants a discharge.
type demand struct {
	M        *macaroon.Macaroon
	Payloads map[string]string `json:"cdata"`
}

func (p person) demandOf(c connection, logins ...string) demand {
	p.Helper()
	var reply struct {
		Response struct {
			Demand demand `json:"bakery-discharge-required"`
		}
	}
	p.decode(c.expect("Admin 3 Login", loginParams("", "", logins...), `"v":3,"cdata":`), &reply)
	return reply.Response.Demand
}

func (d demand) caveat() macaroon.Caveat { return d.M.Caveats()[len(d.M.Caveats())-1] }

func (d demand) form() url.Values {
	id := base64.RawURLEncoding.EncodeToString(d.caveat().Id)
	return url.Values{"id64": {id}, "caveat64": {d.Payloads[id]}}
}

// An outcome is the provider's reply to a request for a discharge.
type outcome struct {
	Macaroon struct{ M *macaroon.Macaroon }
	Info     struct {
		InteractionMethods struct {
			Browser struct{ VisitURL, WaitTokenURL string } `json:"browser-window"`
		}
	}
}

func (p person) discharge(d demand, form url.Values, header http.Header, wants ...string) (o outcome) {
	p.Helper()
	header.Set("Content-Type", "application/x-www-form-urlencoded")
	p.decode(p.fetch(p.publicTLS(), http.MethodPost, d.caveat().Location+"/discharge", form.Encode(), header, wants...), &o)
	return o
}

// redeem waits for the visit that an outcome asked for, and returns the new login.
func (p person) redeem(d demand, o outcome) string {
	p.Helper()
	var token struct{ Kind, Token64 string }
	p.decode(p.browse(o.Info.InteractionMethods.Browser.WaitTokenURL, "200 "), &token)
	form := d.form()
	form.Set("token-kind", token.Kind)
	form.Set("token64", token.Token64)
	return d.bind(p.discharge(d, form, withCookie(""), "200 "))
}

func (d demand) bind(o outcome) string {
	discharge := o.Macaroon.M.Clone()
	discharge.Bind(d.M.Signature())
	return cookieOf(d.M, discharge)
}

func cookieOf(login ...*macaroon.Macaroon) string {
	data, _ := json.Marshal(login)
	return base64.StdEncoding.EncodeToString(data)
}
