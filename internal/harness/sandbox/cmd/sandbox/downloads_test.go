package main

import (
	"crypto/sha512"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
)

var charmWithResource = map[string]string{"db/metadata.yaml": "{name: db, resources: {data: {filename: data}}}"}

const dataContent = "\x00some data"

// deployWithResource returns a user who may write to it.
func (sh *shell) deployWithResource() person {
	sh.Helper()
	sh.run("sandbox publish-charm db", "juju deploy db")
	return sh.addPerson("wendy", "--access write")
}

func (p person) resourceURL(application, name string) string {
	return fmt.Sprintf("https://%s/model/%s/applications/%s/resources/%s", p.controller.APIEndpoints[0], p.modelUUID, application, name)
}

func (p person) passwordHeader() http.Header {
	return withBasicAuth(http.Header{}, "user-"+p.User, p.Password)
}

func (p person) attachData() {
	p.Helper()
	p.fetch(p.controllerTLS(), http.MethodPut, p.resourceURL("db", "data"), dataContent, p.uploadHeader("data", dataContent), "200 ")
}

func (p person) uploadHeader(filename, content string) http.Header {
	header := p.passwordHeader()
	header.Set("Content-Type", "application/octet-stream")
	header.Set("Content-Disposition", "form-data; filename="+filename)
	header.Set("Content-Sha384", fmt.Sprintf("%x", sha512.Sum384([]byte(content))))
	return header
}

// download returns "STATUS TYPE LENGTH BODY", for as much as came.
func (p person) download(application, name string, header http.Header) (string, error) {
	p.Helper()
	req, err := http.NewRequestWithContext(p.Context(), http.MethodGet, p.resourceURL(application, name), nil)
	p.ok(err)
	req.Header = header
	resp, err := (&http.Transport{TLSClientConfig: p.controllerTLS(), DisableKeepAlives: true}).RoundTrip(req)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	return fmt.Sprintf("%d %s %d %s", resp.StatusCode, resp.Header.Get("Content-Type"), resp.ContentLength, body), err
}

const dataReply = "200 application/octet-stream 10 " + dataContent

func (p person) expectData(header http.Header, want string) {
	p.Helper()
	if got, err := p.download("db", "data", header); err != nil || !strings.Contains(got, want) {
		p.Errorf("%s: want %q, got %v: %q", p.User, want, err, got)
	}
}

func TestAResourceIsDownloadedOnEachRelease(t *testing.T) {
	juju3 := map[string]string{
		"db data": `resource "data" not found`, "web data": `application "web" not found`,
		"db other": "while getting resource info: resource#db/other not found",
	}
	juju4 := map[string]string{
		"db data":  "resource data of application db has no blob downloaded on controller not found",
		"web data": "application web not found", "db other": "resource other of application db not found",
	}
	for release, refusals := range map[string]map[string]string{"3.1": juju3, "3.6": juju3, "4.0": juju4} {
		t.Run(release, func(t *testing.T) {
			p := newShellOf(t, release, charmWithResource).deployWithResource()
			for target, message := range refusals {
				application, name, _ := strings.Cut(target, " ")
				body := fmt.Sprintf(`{"error":{"message":%q,"code":"not found"}}`, message)
				got, err := p.download(application, name, p.passwordHeader())
				if want := fmt.Sprintf("404 application/json %d %s", len(body), body); err != nil || got != want {
					t.Errorf("%s: want %s, got %v: %s", target, want, err, got)
				}
			}
			p.attachData()
			p.run("sandbox calls --reset")
			p.expectData(p.passwordHeader(), dataReply)
			if all, writes := p.run("sandbox calls"), p.run("sandbox calls --writes"); all != "HTTP.GET resources" || writes != "" {
				t.Errorf("got the calls %q and the writes %q", all, writes)
			}
		})
	}
}

func TestWhoMayDownloadAResource(t *testing.T) {
	sh := newShell(t, charmWithResource)
	writer := sh.deployWithResource()
	writer.attachData()
	writer.expectData(withBasicAuth(http.Header{}, "user-"+writer.User, "wrong"), "authentication failed")

	other := &shell{T: t, dir: sh.dir, store: "other"}
	other.model = other.run("sandbox open " + shared.server.dir + " other")
	defer other.run("sandbox close")
	writer.expectData(other.addPerson("olga", "").passwordHeader(), dataReply)

	local, external := sh.addPerson("rita", "--no-password"), sh.addPerson("ezra", "--external")
	local.expectData(withBasicAuth(withCookie(local.login), "user-"+local.User, ""), dataReply)
	external.expectData(withCookie(external.login), dataReply)

	jaasReader, jaasWriter := sh.addPerson("jo", "--jaas"), sh.addPerson("jim", "--jaas --access write")
	jaasReader.expectData(withBasicAuth(http.Header{}, "", jaasReader.AccessToken), "no access to the resource")
	jaasWriter.expectData(withBasicAuth(http.Header{}, "", jaasWriter.AccessToken), dataReply)

	sh.run("sandbox expire")
	external.expectData(withCookie(external.login), staleUpload)
}

func TestFaultsStrikeADownload(t *testing.T) {
	sh := newShell(t, charmWithResource)
	direct, jaas := sh.deployWithResource(), sh.addPerson("jill", "--jaas --access write")
	direct.attachData()
	for p, header := range map[*person]http.Header{&direct: direct.passwordHeader(), &jaas: withBasicAuth(http.Header{}, "", jaas.AccessToken)} {
		sh.run("sandbox link --fail HTTP.GET")
		p.expectData(header, `{"error":{"message":"injected failure"`)
		sh.run("sandbox link --lose-reply HTTP.GET")
		if got, err := p.download("db", "data", header); err == nil || got != "" {
			t.Errorf("%s: a lost reply gave %v: %q", p.User, err, got)
		}
		sh.run("sandbox link --cut HTTP.GET")
		if got, err := p.download("db", "data", header); !errors.Is(err, io.ErrUnexpectedEOF) || got != strings.TrimSuffix(dataReply, " data") {
			t.Errorf("%s: a cut reply gave %v: %q", p.User, err, got)
		}
		p.expectData(header, dataReply)
	}
}
